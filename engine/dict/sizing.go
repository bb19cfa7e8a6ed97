package dict

import (
	"errors"
	"math/bits"
	"strings"
)

// A Model is the server whose rule sizes the tables. The hash and the cursor are the same in both.
type Model uint8

const (
	// Redis keeps about one element to a bucket.
	Redis Model = iota
	// Valkey keeps up to seven elements to a bucket, so its tables are smaller and its pages longer.
	Valkey
)

// ParseModel reads a model's name in any letter case.
func ParseModel(name string) (Model, error) {
	for _, model := range [...]Model{Redis, Valkey} {
		if strings.EqualFold(name, model.String()) {
			return model, nil
		}
	}
	return Redis, errors.New("a model is redis or valkey")
}

// String returns the name that ParseModel reads.
func (m Model) String() string { return strings.ToLower(m.Title()) }

// Title returns the server's name as it stands in a sentence.
func (m Model) Title() string { return [...]string{"Redis", "Valkey"}[m] }

// BucketRoom returns how many elements to a bucket make a table full. Any one bucket may hold more.
func (m Model) BucketRoom() int {
	if m == Valkey {
		return 7
	}
	return 1
}

// redisMinSize is the size of Redis's smallest table. Valkey's has one bucket.
const redisMinSize = 4

// fit returns the size that a table gets when it is made or resized for n elements.
func (m Model) fit(n int) int {
	if m == Valkey {
		return powerOfTwo((5*n + 31) / 32) // 6.4 to a bucket, which leaves a little room
	}
	return powerOfTwo(max(n, redisMinSize))
}

// grownSize returns the size that an empty table reaches as n elements are added one by one.
func (m Model) grownSize(n int) int {
	return max(m.fit(0), powerOfTwo((n+m.BucketRoom()-1)/m.BucketRoom()))
}

// isSparse reports whether a table has so few elements that it shrinks.
func (m Model) isSparse(count, size int) bool {
	if m == Valkey {
		return count*100 <= size*m.BucketRoom()*13 // at most 13% full
	}
	return count*8 <= size
}

// growsWhenIdle reports whether a full keyspace of this size grows without waiting for another key.
func (m Model) growsWhenIdle(size int) bool { return m == Valkey || size > redisMinSize }

// powerOfTwo returns the smallest power of two that is at least n.
func powerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }
