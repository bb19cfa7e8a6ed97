package engine

import "scansh/engine/dict"

// Model returns the server whose tables the engine imitates.
func (e *Engine) Model() dict.Model { return e.store.Model }

// SetModel resizes every table as if its elements had been added to that server. The hash key stays,
// so to a walk in progress this is a resize like any other.
func (e *Engine) SetModel(model dict.Model) {
	if model == e.store.Model {
		return
	}
	e.store.Model = model
	for table := range e.tables() {
		table.Regrow()
	}
	e.unsettled = true
	e.End()
}

// GrowToFit gives the keyspace at least the size that a server would reserve for n keys. In Valkey
// that can be more than adding them one by one gives.
func (db *DB) GrowToFit(n int) { db.keys.GrowToFit(n) }
