package engine

import (
	"iter"
	"math/rand/v2"

	"scansh/engine/dict"
)

// Random picks an element of a collection that is not empty.
func (c *Collection) Random() (name, value []byte) {
	e := c.db.engine
	if o := c.object(); o != nil {
		return e.store.Record(o.table.Random(e.Random)).Fields()
	}
	s := c.spanAt(e.Random.IntN(c.Len()))
	return s.name, s.value
}

// Sample yields n different elements, picked by chance. The collection must have that many.
func (c *Collection) Sample(n int) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) { c.sample(n, yield) }
}

func (c *Collection) sample(n int, yield func(name, value []byte) bool) {
	// A pick from a table costs about as much as passing over this many elements.
	const pickCost = 8
	e, left := c.db.engine, c.Len()
	if table := c.table(); table != nil && n*pickCost < left {
		for seen := make(map[dict.Ref]bool, n); len(seen) < n; {
			if ref := table.Random(e.Random); !seen[ref] {
				if seen[ref] = true; !yield(e.store.Record(ref).Fields()) {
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
			if n--; !yield(name, value) {
				return
			}
		}
		left--
	}
}

// Picks yields n elements of a collection that is not empty, each picked afresh. Every pass over the
// sequence gives the same ones, so a caller can measure them first.
func (c *Collection) Picks(n int) iter.Seq2[[]byte, []byte] {
	e, table := c.db.engine, c.table()
	seed := e.Random.Uint64()
	var listed [][2][]byte
	if table == nil || n > c.Len() {
		listed = make([][2][]byte, 0, c.Len())
		for name, value := range c.All() {
			listed = append(listed, [2][]byte{name, value})
		}
	}
	return func(yield func(name, value []byte) bool) {
		random := rand.New(rand.NewPCG(seed, seed))
		for range n {
			var pick [2][]byte
			if listed != nil {
				pick = listed[random.IntN(len(listed))]
			} else {
				pick[0], pick[1] = e.store.Record(table.Random(random)).Fields()
			}
			if !yield(pick[0], pick[1]) {
				return
			}
		}
	}
}
