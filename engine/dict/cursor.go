package dict

import (
	"math"
	"math/bits"
)

// An Order is the sequence in which a walk visits buckets.
type Order uint8

const (
	// Reversed is Redis's order, 0 4 2 6 1 5 3 7 for eight buckets: counting with the bits mirrored.
	//
	// Mirror a hash's bits and read them as a fraction between 0 and 1. A bucket then holds one
	// unbroken stretch of fractions, whatever the table's size: doubling cuts each stretch in two, and
	// halving joins neighbours. A mirrored cursor is a point on the same line, and each step returns
	// the whole stretch around that point and moves to its end. So the walk sweeps from 0 to 1 and
	// leaves no gap, however the table is resized between calls. After a shrink the stretch may begin
	// before the point, which is why an element can come twice.
	Reversed Order = iota

	// Plain counts 0 1 2 3. It loses elements when the table shrinks, and exists to show that.
	Plain
)

func (o Order) String() string { return [...]string{"reversed", "plain"}[o] }

// Place returns how many buckets of a table of this size come before the one that a cursor or a
// hash points at. It is its own inverse: the bucket at place n is Place(n, size).
func (o Order) Place(cursor uint64, size int) uint64 {
	if o == Plain {
		return cursor & uint64(size-1)
	}
	return bits.Reverse64(cursor) >> bits.LeadingZeros64(uint64(size-1))
}

// Next returns the cursor after this one in a table of this size. After the last comes 0.
func (o Order) Next(cursor uint64, size int) uint64 { return o.Place(o.Place(cursor, size)+1, size) }

// stepsPerCount bounds a call's effort in a sparse table: it gives up after this many steps for
// each element asked for, and one more.
const stepsPerCount = 10

// Scan is one call of a walk. It appends whole buckets to found, from cursor on, until it has taken
// count elements or made too many steps. It returns the cursor to go on from, which is 0 at the end.
func (t *Table) Scan(cursor uint64, count int64, found []Ref) (next uint64, _ []Ref) {
	return t.ScanIgnoring(nil, cursor, count, found)
}

// ScanIgnoring is Scan, except that the elements for which ignore holds do not go toward count. They are still appended.
func (t *Table) ScanIgnoring(ignore func(Ref) bool, cursor uint64, count int64, found []Ref) (next uint64, _ []Ref) {
	if t.count == 0 {
		return 0, found
	}
	stepsLeft := min(count, math.MaxInt64/stepsPerCount)*stepsPerCount + 1
	for warm := int64(0); ; warm-- {
		if warm == 0 {
			warm = min(count, TouchBatch/2) * 2
			t.touchAhead(cursor, int(warm))
		}
		before := len(found)
		cursor, found = t.step(cursor, found)
		for _, ref := range found[before:] {
			if ignore == nil || !ignore(ref) {
				count--
			}
		}
		stepsLeft--
		if cursor == 0 || stepsLeft == 0 || count <= 0 {
			return cursor, found
		}
	}
}

// step visits one bucket. During a resize, that is a bucket of the smaller array together with
// those of the larger that cover the same hashes.
func (t *Table) step(cursor uint64, found []Ref) (next uint64, _ []Ref) {
	order := t.store.Order
	visit := func(buckets []Ref, cursor uint64) {
		for ref := range t.store.Chain(*bucketOf(buckets, uint32(cursor))) {
			found = append(found, ref)
		}
	}
	if t.old == nil {
		visit(t.buckets, cursor)
		return order.Next(cursor, len(t.buckets)), found
	}
	small, large := t.old, t.buckets
	if len(small) > len(large) {
		small, large = large, small
	}
	visit(small, cursor)
	mask := uint64(len(small) - 1)
	part := cursor
	if order == Plain {
		part &= mask
	}
	for part&mask == cursor&mask {
		visit(large, part)
		part = Reversed.Next(part, len(large))
		if part == 0 { // The mask cannot show this end if the smaller array has one bucket.
			break
		}
	}
	return order.Next(cursor, len(small)), found
}

// touchAhead brings the next n buckets of a walk into the cache.
func (t *Table) touchAhead(cursor uint64, n int) {
	var heads [TouchBatch]Ref
	order, size := t.store.Order, len(t.buckets)
	place := order.Place(cursor, size)
	for i := range n {
		heads[i] = Ref(order.Place(place+uint64(i), size))
	}
	for i, bucket := range heads[:n] { // apart from the arithmetic, so that the reads overlap
		heads[i] = t.buckets[bucket]
	}
	t.store.touch(heads[:n], contents)
}

// Mirrored reads the bits of a cursor or a hash, lowest first, as a fraction. That is the share of
// a table of any size that comes before it.
func Mirrored(n uint64) float64 { return math.Ldexp(float64(bits.Reverse64(n)), -64) }
