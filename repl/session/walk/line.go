package walk

import (
	"math"

	"scansh/engine"
	"scansh/engine/dict"
)

// This file lays a table out on a line from 0 to 1, in the order that a walk visits it.

// TableOf returns the table that a call over a scope would meet now.
func TableOf(e *engine.Engine, scope engine.Scope) Table {
	view := e.View(scope)
	return Table{Shape: view.Shape(), Seed: e.Seed(), Order: e.Order()}
}

// Position returns where a hash lies on the line. In Redis's order, the table's size plays no part.
func (t Table) Position(hash uint64) float64 {
	hash &= math.MaxUint32 // No more picks a bucket, and a float64 holds this much exactly.
	small, _ := t.Shape.Sizes()
	if t.Order == dict.Reversed || small == 0 {
		return dict.Mirrored(hash)
	}
	size := uint64(small)
	return (float64(hash%size) + dict.Mirrored(hash/size)) / float64(size)
}

// BucketsAt returns the bucket that has so many before it in the larger array, and the bucket of
// the smaller array that is visited with it. They are the same unless a resize is under way.
func (t Table) BucketsAt(place int) (small, large uint64) {
	smallSize, largeSize := t.Shape.Sizes()
	group := largeSize / smallSize
	small = t.Order.Place(uint64(place/group), smallSize)
	return small, small + dict.Reversed.Place(uint64(place%group), group)*uint64(smallSize)
}

// BucketOf returns the bucket that a hash belongs in, once any resize is done.
func (t Table) BucketOf(hash uint64) uint64 { return hash & uint64(max(t.Shape.Size, 1)-1) }

// IsBehind reports whether a walk from a cursor will skip the bucket of a hash.
func (t Table) IsBehind(hash, cursor uint64) bool {
	small, _ := t.Shape.Sizes()
	if small == 0 {
		return false
	}
	return t.Order.Place(hash, small) < t.Order.Place(cursor, small)
}
