package engine

import (
	"iter"
	"math/rand/v2"
	"slices"

	"scansh/engine/dict"
)

// A pick from a table costs about as much as passing over this many elements.
const pickCost = 8

// The methods here count on a hash having no expired fields: call RemoveLapsed first.

// elementAt returns the name and value in a record of the collection's table.
func (c *Collection) elementAt(ref dict.Ref) (name, value []byte) {
	name, stored := c.db.engine.store.Record(ref).Fields()
	return name, c.unstamped(stored)
}

// Random picks an element of a collection that is not empty.
func (c *Collection) Random() (name, value []byte) {
	e := c.db.engine
	if o := c.object(); o != nil {
		return c.elementAt(o.table.Random(e.Random))
	}
	s := c.spanAt(e.Random.IntN(c.Len()))
	return s.name, c.unstamped(s.value)
}

// Sample yields n different elements, picked by chance. The collection must have that many.
func (c *Collection) Sample(n int) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) { c.sample(n, yield) }
}

func (c *Collection) sample(n int, yield func(name, value []byte) bool) {
	e, left := c.db.engine, c.Len()
	if table := c.table(); table != nil && n*pickCost < left {
		for seen := make(map[dict.Ref]bool, n); len(seen) < n; {
			if ref := table.Random(e.Random); !seen[ref] {
				seen[ref] = true
				if !yield(c.elementAt(ref)) {
					return
				}
			}
		}
		return
	}
	for name, value := range c.All() {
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
func (c *Collection) Picks(n int) iter.Seq2[[]byte, []byte] {
	seed := c.db.engine.Random.Uint64()
	return func(yield func(name, value []byte) bool) { c.pick(n, rand.New(rand.NewPCG(seed, seed)), yield) }
}

func (c *Collection) pick(n int, random *rand.Rand, yield func(name, value []byte) bool) {
	table := c.table()
	if table == nil {
		starts := c.appendStarts(make([]uint32, 0, 128), c.Len())
		for range n {
			if s := c.spanFrom(int(starts[random.IntN(len(starts))])); !yield(s.name, c.unstamped(s.value)) {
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
		if !yield(c.elementAt(next())) {
			return
		}
	}
}

// Pop removes n elements by chance, at least one, showing each to visit first. It trims.
func (c *Collection) Pop(n int, visit func(name []byte)) {
	if n == 1 || c.HasTable() {
		for range n {
			name, _ := c.Random()
			visit(name)
			c.Remove(name) // It has read the name before it frees it.
			c.Trim()
		}
		return
	}
	c.Touch()
	wanted, left, kept := n, c.Len(), packedHeader
	for s := range c.spans() {
		if wanted == 0 {
			c.cutPacked(span{start: kept, end: s.start}, n)
			return
		}
		if c.db.engine.Random.IntN(left) < wanted {
			visit(s.name)
			c.report(Removed, s.name)
			wanted--
		} else {
			kept += copy(c.value[kept:], c.value[s.start:s.end])
		}
		left--
	}
	c.cutPacked(span{start: kept, end: len(c.value)}, n)
	c.Trim()
}
