package engine

import (
	"bytes"

	"scansh/engine/dict"
)

// Model returns the server whose tables the engine imitates.
func (e *Engine) Model() dict.Model { return e.store.Model }

// SetModel resizes every table as if its elements had been added to that server. The hash key stays,
// so to a walk in progress this is a resize like any other.
func (e *Engine) SetModel(model dict.Model) {
	if model == e.store.Model {
		return
	}
	e.store.Model = model
	for i := range Databases {
		for _, name := range e.dbs[i].packedHashesWithDeadlines() {
			k := e.dbs[i].Stored(name)
			k.Collection(Hash).encoder().tabulateIfValkey()
		}
	}
	for table := range e.tables() {
		table.Regrow()
	}
	e.unsettled = true
	e.End()
}

// tabulateIfValkey is for a hash in which a field has a deadline. Valkey keeps those only in a table.
func (c encoder) tabulateIfValkey() {
	if c.db.engine.Model() == dict.Valkey && !c.HasTable() {
		c.boxing().box(Hash, c.tabulate(0))
	}
}

func (db *DB) packedHashesWithDeadlines() (names [][]byte) {
	for k := range db.Keys() {
		if !k.isTimed() || k.table() != nil {
			continue
		}
		// The fields lie in the order of their deadlines.
		if first := k.packing().spanAt(0); stampOf(first.value) != NoDeadline {
			names = append(names, bytes.Clone(k.name))
		}
	}
	return names
}

// GrowToFit gives the keyspace at least the size that a server would reserve for n keys. In Valkey
// that can be more than adding them one by one gives.
func (db *DB) GrowToFit(n int) { db.keys.GrowToFit(n) }
