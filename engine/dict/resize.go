package dict

import (
	"math"
	"slices"

	"scansh/engine/arena"
)

const (
	refSize = 4

	// A paused resize is finished anyway at this many elements to a bucket, or filling it would take quadratic time.
	longestHeldChain = 1024
)

// A Shape is the size of a table, and how far a resize has come.
type Shape struct {
	Size    int // during a resize, the size that it is heading for
	OldSize int // 0 unless a resize is under way
	Moved   int // old buckets numbered below this are done
}

// Resizing reports whether there are two bucket arrays.
func (s Shape) Resizing() bool { return s.OldSize != 0 }

// Sizes returns the sizes of the two bucket arrays, which are equal if there is only one.
func (s Shape) Sizes() (small, large int) {
	if !s.Resizing() {
		return s.Size, s.Size
	}
	return min(s.Size, s.OldSize), max(s.Size, s.OldSize)
}

// Shape returns the table's shape.
func (t *Table) Shape() Shape { return Shape{len(t.buckets), len(t.old), t.moved} }

// OldHead is Head for the buckets that a resize is emptying.
func (t *Table) OldHead(hash uint32) Ref { return *bucketOf(t.old, hash) }

// Shrink makes a sparse table fit its elements.
func (t *Table) Shrink() { t.shrinkFor(t.count) }

// Dip shrinks the table as if one element had been taken out and put back. That can leave it overfull.
func (t *Table) Dip() { t.shrinkFor(t.count - 1) }

func (t *Table) shrinkFor(count int) {
	if t.store.Model.isSparse(count, len(t.buckets)) {
		t.resize(t.store.Model.fit(count))
	}
}

// GrowToFit resizes a table that is smaller than one made for n elements would be.
func (t *Table) GrowToFit(n int) { t.resize(max(len(t.buckets), t.store.Model.fit(n))) }

// hasRoom reports whether one more element can be added without a resize.
func (t *Table) hasRoom() bool { return t.count < len(t.buckets)*t.store.Model.BucketRoom() }

// Full reports whether Settle would grow the table.
func (t *Table) Full() bool { return !t.hasRoom() && t.store.Model.growsWhenIdle(len(t.buckets)) }

// Settle does what a server does to its keyspace when idle: it does not wait for the next change to resize.
func (t *Table) Settle() {
	if t.Full() {
		t.resize(t.store.Model.fit(t.count + 1))
	}
	t.Shrink()
}

// resize starts a move to size buckets, unless one is under way.
func (t *Table) resize(size int) {
	if t.old != nil || size == len(t.buckets) {
		return
	}
	t.old, t.buckets = t.buckets, t.allocate(size)
	if !t.store.Paused || t.count == 0 {
		t.Rehash(math.MaxInt)
	}
}

// Rehash moves up to n occupied buckets of a resize, and returns how many it moved.
func (t *Table) Rehash(n int) (done int) {
	for ; t.moved < len(t.old) && done < n; t.moved++ {
		t.touchFrom(t.old, t.moved, headerOnly)
		if head := t.old[t.moved]; head != 0 {
			for ref := range t.store.Chain(head) {
				t.link(ref, t.store.Record(ref))
			}
			t.old[t.moved] = 0
			done++
		}
	}
	if !slices.ContainsFunc(t.old[t.moved:], func(head Ref) bool { return head != 0 }) {
		t.discard(t.old)
		t.old, t.moved = nil, 0
	}
	return done
}

// Rebuild files every element anew in a table that fits, after the store's seed has changed.
func (t *Table) Rebuild() { t.rebuild(t.store.Model.fit(t.count)) }

// Regrow gives the table the size that adding its elements one by one would, after the store's model has changed.
func (t *Table) Regrow() { t.rebuild(t.store.Model.grownSize(t.count)) }

func (t *Table) rebuild(size int) {
	before := *t
	t.buckets, t.old, t.moved = t.allocate(size), nil, 0
	for ref := range before.All() {
		record := t.store.Record(ref)
		record.setHash(t.store.Hash(record.Name()))
		t.link(ref, record)
	}
	t.discard(before.buckets)
	t.discard(before.old)
}

func (t *Table) allocate(size int) []Ref {
	t.store.Charge(size * refSize)
	return arena.Make[Ref](size)
}

func (t *Table) discard(buckets []Ref) {
	t.store.Charge(-len(buckets) * refSize)
	arena.Discard(buckets)
}
