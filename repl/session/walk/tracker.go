package walk

import (
	"slices"

	"scansh/engine"
	"scansh/engine/dict"
)

// kept is how many walks a tracker holds.
const kept = 8

// A Tracker sorts calls into walks, one for each scope.
type Tracker struct {
	MaxMemory int64 // for its ledgers, if there is no engine to set a limit; 0 for none

	engine *engine.Engine
	store  *dict.Store // shared by the walks' ledgers
	peak   int64       // the most that the store has held
	walks  []*Walk     // the most recently used is last
}

// NewTracker returns a tracker for the calls made on e, which is nil for a real server.
func NewTracker(e *engine.Engine) *Tracker {
	return &Tracker{engine: e, store: newStore()}
}

func (t *Tracker) newLedger() ledger {
	return ledger{tracker: t, store: t.store, table: t.store.NewTable(0)}
}

// Engine returns the engine that the calls are made on, or nil.
func (t *Tracker) Engine() *engine.Engine { return t.engine }

// Record takes in the page that words have just returned, and completes it. A cursor of 0 starts a
// new walk, unless the call resumes one: then it begins the next node of a cluster.
func (t *Tracker) Record(page *Page, words [][]byte, resumes bool) {
	if e := t.engine; e != nil {
		page.Table = Table{e.LastScan.Shape, e.Seed(), e.Order()}
		page.Examined, page.Expired = e.LastScan.Examined, e.LastScan.Expired
	}
	w := t.Over(page.Scope)
	switch {
	case page.Given == Zero && !resumes:
		t.makeRoom(w)
		w = &Walk{Scope: page.Scope, engine: t.engine, ledger: t.newLedger()}
	case w != nil && !w.Finished && w.Cursor == page.Given:
		t.unlist(w)
	default:
		page.Doubt = "" // It is about a walk that this call is no part of.
		for range page.Items() {
			page.Len++
		}
		return
	}
	t.walks = append(t.walks, w)
	w.add(page, words)
}

// Latest returns the walk that was last called, or nil.
func (t *Tracker) Latest() *Walk { return t.last(func(*Walk) bool { return true }) }

// Over returns the walk over a scope, or nil.
func (t *Tracker) Over(scope engine.Scope) *Walk {
	return t.last(func(w *Walk) bool { return w.Scope == scope })
}

// Open returns the latest unfinished walk in a database, or nil. So when a walk over one key ends,
// the walk over the keyspace that it interrupted is next.
func (t *Tracker) Open(db int) *Walk {
	return t.last(func(w *Walk) bool { return !w.Finished && w.Scope.DB == db })
}

// CloneOnto returns an independent copy that follows e, a clone of this tracker's engine.
func (t *Tracker) CloneOnto(e *engine.Engine) *Tracker {
	clone := NewTracker(e)
	clone.store, clone.peak = t.store.Clone(), t.peak
	clone.declareLoan()
	for _, original := range t.walks {
		w := *original
		w.engine = e
		w.phases, w.cursors, w.phantoms = slices.Clone(w.phases), slices.Clone(w.cursors), slices.Clone(w.phantoms)
		w.ledger.tracker, w.ledger.store, w.ledger.table = clone, clone.store, w.ledger.table.CloneInto(clone.store)
		if w.observer != nil {
			w.observe()
		}
		clone.walks = append(clone.walks, &w)
	}
	return clone
}

func (t *Tracker) last(suits func(*Walk) bool) *Walk {
	for _, w := range slices.Backward(t.walks) {
		if suits(w) {
			return w
		}
	}
	return nil
}

// makeRoom drops the walk being replaced, if any. Failing that, a full tracker drops its oldest
// finished walk, or else its oldest.
func (t *Tracker) makeRoom(w *Walk) {
	if w == nil {
		if len(t.walks) < kept {
			return
		}
		w = t.walks[max(0, slices.IndexFunc(t.walks, func(w *Walk) bool { return w.Finished }))]
	}
	t.unlist(w)
	w.stopObserving()
	w.ledger.table.Release()
}

func (t *Tracker) unlist(w *Walk) {
	t.walks = slices.DeleteFunc(t.walks, func(other *Walk) bool { return other == w })
}
