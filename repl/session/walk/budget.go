package walk

import (
	"math"

	"scansh/engine/dict"
)

// freeMemory is what the ledgers may always take, so that a small walk is audited however full the data is.
const freeMemory = 1 << 20

func newStore() *dict.Store {
	// Under the engine's own seed, names would arrive in bucket order and crowd a growing ledger.
	return dict.NewStore(dict.Seed([]byte("scansh walk book")))
}

// Memory returns the bytes that the ledgers count against the limit. Their store keeps the memory
// that it frees, so that is the most that they have held.
func (t *Tracker) Memory() int64 { return max(t.peak-freeMemory, 0) }

// borrow asks for memory for a ledger to grow by size. If there is none, every walk forgets its names.
func (t *Tracker) borrow(size int) bool {
	needed := t.store.Used() + int64(size)
	if needed <= t.peak {
		return true
	}
	t.peak = needed
	if t.Memory() > max(t.room(), 0) {
		t.forgetAll()
		return false
	}
	t.declareLoan()
	return true
}

func (t *Tracker) room() int64 {
	switch {
	case t.engine != nil:
		return t.engine.Room()
	case t.MaxMemory > 0:
		return t.MaxMemory
	}
	return math.MaxInt64
}

func (t *Tracker) declareLoan() {
	if t.engine != nil {
		t.engine.Lend(t.Memory(), t.forgetAll)
	}
}

// forgetAll drops every ledger, since only a whole store can go back to the garbage collector.
func (t *Tracker) forgetAll() {
	t.store, t.peak = newStore(), 0
	t.declareLoan()
	for _, w := range t.walks {
		w.forget(OutOfMemory)
	}
}

// forget leaves a walk with no names. The caller deals with the table that held them.
func (w *Walk) forget(why Lapse) {
	w.ledger = w.ledger.tracker.newLedger()
	w.ledger.lapse, w.missed = why, nil
}
