package view

import (
	"cmp"
	"slices"

	"scansh/engine"
	"scansh/repl/session/walk"
)

const (
	slots     = 256  // the line is counted in this many stretches, which is more than a screen draws
	smallSize = 4096 // a table with up to this many elements is counted afresh after each step
	mostKeys  = 1024 // past this many, a census lists only samples
	samples   = 64
)

// A tally counts elements by their mark.
type tally [walk.Marks]int

func (t *tally) add(other *tally) {
	for mark, n := range other {
		t[mark] += n
	}
}

// A key is one element of the table, be it a key, a field or a member.
type key struct {
	name     string
	hash     uint64
	position float64
	mark     walk.Mark
	isNew    bool
}

// A census is all that is drawn of one table and its walk at one moment. Its size does not grow with
// the table's, so neither does the time to draw it. A copy of it stays as it was.
type census struct {
	table    walk.Table
	count    int
	cursor   uint64
	calls    int
	finished bool

	tallies [slots]tally
	listed  []key // all that pass the filter, in their order on the line; nil if there are too many
	sampled [samples]key
}

// takeCensus counts a whole table. w is the walk over it, if there is one.
func takeCensus(e *engine.Engine, scope engine.Scope, w *walk.Walk) census {
	c := census{listed: []key{}}
	c.noteState(e, scope, w)
	view, marker := e.View(scope), walk.NewMarker(e, scope, w)
	for element := range view.All() {
		k := c.enter(marker, element)
		switch {
		case k.mark == walk.MarkFiltered || c.listed == nil:
		case len(c.listed) == mostKeys:
			c.listed = nil
		default:
			k.name = string(element.Name)
			c.listed = append(c.listed, k)
		}
	}
	slices.SortFunc(c.listed, byPosition)
	return c
}

func byPosition(a, b key) int {
	return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.name, b.name))
}

func (c *census) noteState(e *engine.Engine, scope engine.Scope, w *walk.Walk) {
	view := e.View(scope)
	c.table, c.count = walk.TableOf(e, scope), view.Len()
	if w != nil {
		c.cursor, c.calls, c.finished = w.Cursor.Number(), w.Calls, w.Finished
	}
}

// keyOf describes an element, but for its name, which is not worth copying for most.
func keyOf(marker *walk.Marker, element engine.Element) key {
	hash := marker.Table.Seed.Sum(element.Name)
	mark, isNew := marker.Mark(element)
	return key{hash: hash, position: marker.Table.Position(hash), mark: mark, isNew: isNew}
}

// enter counts an element in.
func (c *census) enter(marker *walk.Marker, element engine.Element) key {
	k := keyOf(marker, element)
	c.tallies[int(k.position*slots)][k.mark]++
	sample := &c.sampled[int(k.position*samples)]
	if k.mark != walk.MarkFiltered && (sample.name == "" || k.mark.IsSurprise() && !sample.mark.IsSurprise()) {
		*sample = k
		sample.name = string(element.Name)
	}
	return k
}

// leave counts an element out.
func (c *census) leave(marker *walk.Marker, element engine.Element) {
	k := keyOf(marker, element)
	c.tallies[int(k.position*slots)][k.mark]--
}

// updateMarks brings the marks of the listed and sampled keys up to date.
func (c *census) updateMarks(view *engine.View, marker *walk.Marker) {
	c.listed = slices.Clone(c.listed)
	for _, keys := range [][]key{c.listed, c.sampled[:]} {
		for i := range keys {
			if element, found := view.Find([]byte(keys[i].name)); found {
				keys[i].mark, _ = marker.Mark(element)
			}
		}
	}
}

// keys returns those that can be picked, in their order on the line.
func (c *census) keys() []key {
	if c.listed != nil {
		return c.listed
	}
	return slices.DeleteFunc(slices.Clone(c.sampled[:]), func(k key) bool { return k.name == "" })
}

// total sums the whole table.
func (c *census) total() (sum tally) {
	for i := range c.tallies {
		sum.add(&c.tallies[i])
	}
	return sum
}

// cursorPosition returns where the cursor is on the line.
func (c *census) cursorPosition() float64 {
	if c.finished {
		return 1
	}
	return c.table.Share(c.cursor)
}
