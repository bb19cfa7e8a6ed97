package engine

import (
	"iter"
	"math/rand/v2"
	"slices"

	"scansh/engine/dict"
)

// A pick from a table costs about as much as passing over this many elements.
const pickCost = 8

// A Picker chooses a collection's elements by chance. A hash must have no expired fields: call
// RemoveLapsed first.
type Picker struct{ *Collection }

// Picker returns the way to choose among the elements.
func (c *Collection) Picker() Picker { return Picker{c} }

// elementAt returns the name and value in a record of the collection's table.
func (p Picker) elementAt(ref dict.Ref) (name, value []byte) {
	name, stored := p.db.engine.store.Record(ref).Fields()
	return name, p.unstamped(stored)
}

// Random picks an element of a collection that is not empty.
func (p Picker) Random() (name, value []byte) {
	e := p.db.engine
	if o := p.object(); o != nil {
		return p.elementAt(o.table.Random(e.Random))
	}
	s := p.packing().spanAt(e.Random.IntN(p.Len()))
	return s.name, p.unstamped(s.value)
}

// Sample yields n different elements, picked by chance. The collection must have that many.
func (p Picker) Sample(n int) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) { p.sample(n, yield) }
}

func (p Picker) sample(n int, yield func(name, value []byte) bool) {
	e, left := p.db.engine, p.Len()
	if table := p.table(); table != nil && n*pickCost < left {
		for seen := make(map[dict.Ref]bool, n); len(seen) < n; {
			if ref := table.Random(e.Random); !seen[ref] {
				seen[ref] = true
				if !yield(p.elementAt(ref)) {
					return
				}
			}
		}
		return
	}
	for name, value := range p.All() {
		if n == 0 {
			return
		}
		if e.Random.IntN(left) < n {
			n--
			if !yield(name, value) {
				return
			}
		}
		left--
	}
}

// Picks yields n elements of a collection that is not empty, each picked afresh. Every pass over the
// sequence gives the same ones, so a caller can measure them first.
func (p Picker) Picks(n int) iter.Seq2[[]byte, []byte] {
	seed := p.db.engine.Random.Uint64()
	return func(yield func(name, value []byte) bool) { p.pick(n, rand.New(rand.NewPCG(seed, seed)), yield) }
}

func (p Picker) pick(n int, random *rand.Rand, yield func(name, value []byte) bool) {
	table := p.table()
	if table == nil {
		starts := p.packing().appendStarts(make([]uint32, 0, 128), p.Len())
		for range n {
			if s := p.packing().spanFrom(int(starts[random.IntN(len(starts))])); !yield(s.name, p.unstamped(s.value)) {
				return
			}
		}
		return
	}
	next := func() dict.Ref { return table.Random(random) }
	if n*pickCost > table.Len() {
		refs := slices.AppendSeq(make([]dict.Ref, 0, table.Len()), table.All())
		next = func() dict.Ref { return refs[random.IntN(len(refs))] }
	}
	for range n {
		if !yield(p.elementAt(next())) {
			return
		}
	}
}

// Pop removes n elements by chance, at least one, showing each to visit first. It trims.
func (p Picker) Pop(n int, visit func(name []byte)) {
	if n == 1 || p.HasTable() {
		for range n {
			name, _ := p.Random()
			visit(name)
			p.Remove(name) // It has read the name before it frees it.
			p.Trim()
		}
		return
	}
	p.Touch()
	wanted, left, kept := n, p.Len(), packedHeader
	for s := range p.packing().spans() {
		if wanted == 0 {
			p.packing().cut(span{start: kept, end: s.start}, n)
			return
		}
		if p.db.engine.Random.IntN(left) < wanted {
			visit(s.name)
			p.report(Removed, s.name)
			wanted--
		} else {
			kept += copy(p.value[kept:], p.value[s.start:s.end])
		}
		left--
	}
	p.packing().cut(span{start: kept, end: len(p.value)}, n)
	p.Trim()
}
