package engine

import (
	"math"

	"scansh/engine/dict"
)

// This file holds the controls that a real Redis lacks, for experiments on the cursor.

// Seed returns the hash key.
func (e *Engine) Seed() dict.Seed { return e.store.Seed }

// Reseed rebuilds every table under another hash key, as a restart of Redis does.
func (e *Engine) Reseed(seed dict.Seed) {
	e.store.Seed = seed
	for table := range e.tables() {
		table.Rebuild()
	}
	for i := range Databases {
		e.dbs[i].resetTimers()
		e.dbs[i].resetFieldTimers()
	}
	e.unsettled = true
	e.End()
}

// Order returns the order in which cursors visit buckets.
func (e *Engine) Order() dict.Order { return e.store.Order }

// SetOrder changes the order in which cursors visit buckets.
func (e *Engine) SetOrder(order dict.Order) { e.store.Order = order }

// RehashPaused reports whether resizes are being held.
func (e *Engine) RehashPaused() bool { return e.store.Paused }

// PauseRehash makes each resize from now on stop before it has moved a bucket.
func (e *Engine) PauseRehash() { e.store.Paused = true }

// StepRehash moves up to n occupied buckets in each table that is being resized. It returns the
// buckets moved, and how many tables are still not done.
func (e *Engine) StepRehash(n int) (moved, resizing int) {
	for table := range e.tables() {
		moved += table.Rehash(n)
	}
	e.unsettled = true
	e.End()
	for table := range e.tables() {
		if table.Shape().Resizing() {
			resizing++
		}
	}
	return moved, resizing
}

// ResumeRehash finishes every resize, and lets later ones finish at once.
func (e *Engine) ResumeRehash() {
	e.store.Paused = false
	e.StepRehash(math.MaxInt)
}
