// Package walk follows iterations: which call comes next, what came so far, and whether SCAN's
// guarantees held. A walk opens with cursor 0 and goes on with the cursor last returned.
package walk

import (
	"bytes"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/repl/backend"
)

// A Walk is one iteration over a keyspace or a collection.
type Walk struct {
	Scope    engine.Scope
	Cursor   Cursor // the one last returned
	Finished bool

	Place backend.Place // where the next call goes
	Doubt string        // why a walk on a real server ended without SCAN's guarantees

	Calls, EmptyPages, Returned int
	Added, Removed              int // changes to the scope since the first call

	engine   *engine.Engine // nil on a real server
	observer *engine.Observer
	words    [][]byte // of the last call
	cursorAt int
	phases   []Phase
	cursors  []uint64 // the cursor that each call was given
	ledger   ledger
	distinct int // too high once the ledger has overflowed
	missed   []string
	phantoms []string
	sample   sample

	lostCount bool // of Added and Removed
}

// A Phase is a run of calls that met the same table with the same filter.
type Phase struct {
	FirstCall int
	Filter    engine.Filter
	Table
}

// A Table is all that decides which buckets a call visits. On a real server it is unknown, and zero.
type Table struct {
	Shape dict.Shape // its size is 0 if the collection had no table
	Seed  dict.Seed
	Order dict.Order
}

// Share returns how much of the table, from 0 to 1, comes before a cursor.
func (t Table) Share(cursor uint64) float64 {
	if size, _ := t.Shape.Sizes(); t.Order == dict.Plain && size > 0 {
		return float64(t.Order.Place(cursor, size)) / float64(size)
	}
	return dict.Mirrored(cursor)
}

// SeesTable reports whether the walk can see inside the table, which it cannot on a real server.
func (w *Walk) SeesTable() bool { return w.engine != nil }

// Phases returns the walk's phases, the first one first.
func (w *Walk) Phases() []Phase { return w.phases }

// NextCall returns the words of the call that continues the walk.
func (w *Walk) NextCall() [][]byte {
	words := slices.Clone(w.words)
	words[w.cursorAt] = []byte(w.Cursor)
	return words
}

// IsBetweenNodes reports whether the next call begins another node of a cluster. Typed out, with its
// cursor of 0, that call would begin another walk.
func (w *Walk) IsBetweenNodes() bool { return w.Place.Done > 0 && w.Cursor == Zero && !w.Finished }

// Title returns the words of the last call, less its cursor.
func (w *Walk) Title() [][]byte {
	return slices.Delete(slices.Clone(w.words), w.cursorAt, w.cursorAt+1)
}

// CallGiven returns the number of the call that was given this cursor, or 0.
func (w *Walk) CallGiven(cursor Cursor) int {
	if !cursor.IsNumber() {
		return 0
	}
	return slices.Index(w.cursors, cursor.Number()) + 1
}

// add makes a page part of the walk, and fills in what the walk knows about it.
func (w *Walk) add(page *Page, words [][]byte) {
	w.Calls++
	page.Walk, page.Before = w, w.Returned
	w.remember(page, words)
	var view engine.View
	if w.SeesTable() {
		view = w.engine.View(w.Scope)
	}
	names := make([][]byte, 0, 16)
	for item := range page.Items() {
		names = append(names, item.Name)
		if len(names) == dict.TouchBatch {
			w.take(page, names, &view)
			names = names[:0]
		}
	}
	w.take(page, names, &view)
	w.Returned += page.Len
	if page.Len == 0 {
		w.EmptyPages++
	}
	w.sample.add(page, w.Returned)
	w.Cursor, w.Place, w.Finished = page.Next, page.Place, page.last
	switch {
	case page.Doubt != "":
		w.Cursor, w.Finished, w.Doubt = Zero, true, page.Doubt
	case !w.SeesTable():
	case w.Finished:
		w.stopObserving()
		w.findMissed(&view)
	case w.observer == nil:
		w.observe()
	}
}

// take enters some of a page's names in the ledger.
func (w *Walk) take(page *Page, names [][]byte, view *engine.View) {
	page.Len += len(names)
	w.ledger.prefetch(names)
	for _, name := range names {
		e := w.ledger.entry(name)
		switch repeat := e.noteReturn(w.Calls); {
		case !repeat:
			w.distinct++
		case page.Repeat == nil:
			page.Repeat = name
		}
		if w.SeesTable() && e.removedAfter() == 0 {
			if _, present := view.Find(name); !present {
				w.phantoms = append(w.phantoms, string(name))
			}
		}
	}
}

// remember keeps the call's words, its cursor and its phase. The caller's slices are about to be reused.
func (w *Walk) remember(page *Page, words [][]byte) {
	w.words, w.cursorAt = argv.Clone(words), page.Scan.CursorAt()
	w.words[0] = bytes.ToUpper(words[0])
	if len(w.cursors) < MaxNames {
		w.cursors = append(w.cursors, page.Given.Number())
	}
	phase := Phase{w.Calls, page.Scan.Filter, page.Table}
	if len(w.phases) > 0 {
		last := w.phases[len(w.phases)-1]
		if last.Table == phase.Table && last.Filter.Equal(&phase.Filter) {
			return
		}
		page.Previous = &last
	}
	phase.Filter.Pattern = bytes.Clone(phase.Filter.Pattern)
	w.phases = append(w.phases, phase)
}

func (w *Walk) observe() {
	w.observer = &engine.Observer{Scope: w.Scope, Notify: w.noteChange}
	w.engine.Observe(w.observer)
}

func (w *Walk) stopObserving() {
	if w.observer != nil {
		w.engine.Forget(w.observer)
		w.observer = nil
	}
}

// ScopeOf returns what a call walks over when it is made in database db.
func ScopeOf(scan *commands.Scan, db int) engine.Scope {
	return engine.Scope{DB: db, Type: scan.Type, Key: string(scan.Key)}
}
