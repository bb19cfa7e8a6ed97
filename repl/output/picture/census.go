// Package picture is the one picture of a table and its walk. A Census says what is where, and a Scene
// what has just changed. The rest draws a scene as text.
//
// The buckets lie on a line, in the order that a walk visits them. In Redis's order a key has one
// place on that line whatever the table's size, so a resize only puts up or takes down walls. Counting
// upward, a resize makes keys jump across the cursor.
package picture

import (
	"cmp"
	"slices"

	"scansh/engine"
	"scansh/repl/session/walk"
)

const (
	slots    = 256  // the line is counted in this many stretches, which is more than a screen draws
	mostKeys = 1024 // past this many, a census lists only samples
	samples  = 64
	mostRows = 64 // a census has no rows of a table with more buckets
)

// A Tally counts elements by their mark.
type Tally [walk.Marks]int

func (t *Tally) add(other *Tally) {
	for mark, n := range other {
		t[mark] += n
	}
}

// A Key is one element of the table, be it a key, a field or a member.
type Key struct {
	Name     string
	Hash     uint64
	Position float64 // on the line, from 0 to 1
	Mark     walk.Mark
	IsNew    bool
}

// A Census is all that is drawn of one table and its walk at one moment. Its size does not grow with
// the table's, so neither does the time to draw it. A copy of it stays as it was.
type Census struct {
	Table    walk.Table
	Count    int
	Cursor   uint64
	Calls    int
	Finished bool
	Listed   []Key        // all that pass the filter, in their order on the line; nil if there are too many
	Tallies  [slots]Tally // for each stretch of the line
	Rows     []Row        // every bucket of a small table, in visiting order

	sampled [samples]Key
}

// TakeCensus counts a whole table. w is the walk over it, if there is one.
func TakeCensus(e *engine.Engine, scope engine.Scope, w *walk.Walk) Census {
	c := Census{Listed: []Key{}}
	c.NoteState(e, scope, w)
	view, marker := e.View(scope), walk.NewMarker(e, scope, w)
	for element := range view.All() {
		k := c.Enter(marker, element)
		switch {
		case k.Mark == walk.MarkFiltered || c.Listed == nil:
		case len(c.Listed) == mostKeys:
			c.Listed = nil
		default:
			k.Name = string(element.Name)
			c.Listed = append(c.Listed, k)
		}
	}
	slices.SortFunc(c.Listed, ByPosition)
	if _, size := c.Table.Shape.Sizes(); size <= mostRows && c.Count <= mostKeys {
		c.readRows(&view, marker, span(0, size))
	}
	return c
}

// ByPosition orders keys along the line.
func ByPosition(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.Name, b.Name))
}

// NoteState brings all up to date that takes no counting.
func (c *Census) NoteState(e *engine.Engine, scope engine.Scope, w *walk.Walk) {
	view := e.View(scope)
	c.Table, c.Count = walk.TableOf(e, scope), view.Len()
	if w != nil {
		c.Cursor, c.Calls, c.Finished = w.Cursor.Number(), w.Calls, w.Finished
	}
}

// KeyOf describes an element, but for its name, which is not worth copying for most.
func KeyOf(marker *walk.Marker, element engine.Element) Key {
	hash := marker.Table.Seed.Sum(element.Name)
	mark, isNew := marker.Mark(element)
	return Key{Hash: hash, Position: marker.Table.Position(hash), Mark: mark, IsNew: isNew}
}

// Enter counts an element in.
func (c *Census) Enter(marker *walk.Marker, element engine.Element) Key {
	k := KeyOf(marker, element)
	c.Tallies[int(k.Position*slots)][k.Mark]++
	sample := &c.sampled[int(k.Position*samples)]
	if k.Mark != walk.MarkFiltered && (sample.Name == "" || k.Mark.IsSurprise() && !sample.Mark.IsSurprise()) {
		*sample = k
		sample.Name = string(element.Name)
	}
	return k
}

// Leave counts an element out.
func (c *Census) Leave(marker *walk.Marker, element engine.Element) {
	k := KeyOf(marker, element)
	c.Tallies[int(k.Position*slots)][k.Mark]--
}

// UpdateMarks brings the marks of the listed and sampled keys up to date.
func (c *Census) UpdateMarks(view *engine.View, marker *walk.Marker) {
	c.Listed = slices.Clone(c.Listed)
	for _, keys := range [][]Key{c.Listed, c.sampled[:]} {
		for i := range keys {
			if element, found := view.Find([]byte(keys[i].Name)); found {
				keys[i].Mark, _ = marker.Mark(element)
			}
		}
	}
}

// Keys returns those that can be picked, in their order on the line.
func (c *Census) Keys() []Key {
	if c.Listed != nil {
		return c.Listed
	}
	return slices.DeleteFunc(slices.Clone(c.sampled[:]), func(k Key) bool { return k.Name == "" })
}

// Total sums the whole table.
func (c *Census) Total() (sum Tally) {
	for i := range c.Tallies {
		sum.add(&c.Tallies[i])
	}
	return sum
}

// CursorPosition returns where the cursor is on the line.
func (c *Census) CursorPosition() float64 {
	if c.Finished {
		return 1
	}
	return c.Table.Share(c.Cursor)
}
