package reply

import (
	"fmt"
	"math"
	"slices"
)

// Limit is the most bytes that one reply may take, from the engine or a server, and so also one value
// that a flag reads. It depends on the memory that the process can have, so main sets it at the start.
var Limit = math.MaxInt

// DescribeLimit names Limit in an error.
func DescribeLimit() string {
	return fmt.Sprintf("the limit of %d MiB, which is set by the memory that scansh can have", Limit>>20)
}

// Bound has the buffer drop what would take it past Limit, until Unbound. It cannot fail at once,
// since a command may be halfway through a change.
func (b *Buffer) Bound() { b.bounded = true }

// Unbound reports whether anything was dropped. If so, truncate the reply, which is malformed.
func (b *Buffer) Unbound() (dropped bool) {
	dropped = b.dropped
	b.bounded, b.dropped = false, false
	return dropped
}

// Shrink lets go of the memory that a reply took before it was truncated.
func (b *Buffer) Shrink() { b.wire = append([]byte(nil), b.wire...) }

// Receive is Raw for a part of a server's reply. It adds nothing and returns false past Limit.
func (b *Buffer) Receive(wire []byte) bool {
	if needed := len(b.wire) + len(wire); needed > cap(b.wire) {
		if needed > Limit {
			return false
		}
		b.Reserve(needed) // which doubles it, so that all earlier copies together are no larger
	}
	b.Raw(wire)
	return true
}

// hasRoom reports whether a value of n bytes may be added, and grows a long reply to take it.
func (b *Buffer) hasRoom(n int) bool {
	needed := len(b.wire) + n + longestFraming
	return needed <= cap(b.wire) || b.grow(needed)
}

func (b *Buffer) grow(needed int) bool {
	if b.bounded && needed > Limit {
		b.dropped = true
		return false
	}
	if needed > longReply {
		b.Reserve(b.forecast(needed) - len(b.wire))
	} else {
		b.wire = slices.Grow(b.wire, needed-len(b.wire))
	}
	return true
}
