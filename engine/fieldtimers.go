package engine

import "scansh/engine/dict"

// This file removes fields when their time has passed. Each deadline has a timer in its database.

// fieldFor returns the name of the field that a timer stands for, unless the timer is stale.
func (c *Collection) fieldFor(t timer) (name []byte, found bool) {
	store := c.db.engine.store
	if table := c.table(); table != nil {
		for ref := range table.WithHash(t.field) {
			if name, stored := store.Record(ref).Fields(); stampOf(stored) == t.deadline {
				return name, true
			}
		}
		return nil, false
	}
	for s := range c.spans() { // Any field with this deadline will do, since each of them has a timer.
		if stampOf(s.value) == t.deadline {
			return s.name, true
		}
	}
	return nil, false
}

// findField returns the hash and the field that a timer stands for, unless the timer is stale.
func (db *DB) findField(t timer) (hash Collection, name []byte, found bool) {
	for ref := range db.keys.WithHash(t.hash) {
		hash = Collection{Key: db.keyAt(ref), kind: Hash}
		if !hash.isTimed() {
			continue
		}
		if name, found = hash.fieldFor(t); found {
			break
		}
	}
	return hash, name, found
}

func (db *DB) expireField(t timer) {
	if hash, name, found := db.findField(t); found {
		e := db.engine
		e.moving = append(e.moving[:0], hash.name...) // The record that holds it may move.
		hash.name = e.moving
		hash.Remove(name) // It has read the name before it frees it.
		hash.Trim()
	}
}

// TimedHashes returns the number of hashes in which some field has a deadline.
func (db *DB) TimedHashes() int {
	hashes := map[dict.Ref]bool{}
	for _, t := range db.fieldTimers {
		if hash, _, found := db.findField(t); found {
			hashes[hash.ref] = true
		}
	}
	return len(hashes)
}

// weedFieldTimers follows the adding of timers, and keeps stale ones from piling up.
func (db *DB) weedFieldTimers() {
	if len(db.fieldTimers) > db.fieldTimerRoom {
		db.resetFieldTimers()
	}
}

// resetFieldTimers leaves exactly one timer for each field with a deadline. It reads every key and
// every timed field, so the next reset waits until as many new timers have paid for that.
func (db *DB) resetFieldTimers() {
	db.fieldTimers, db.fieldTimerRoom = db.fieldTimers[:0], db.Len()+fewTimers
	for k := range db.Keys() {
		if k.isTimed() {
			db.fieldTimerRoom += 2 * k.scheduleFields()
		}
	}
}

func (k *Key) scheduleField(name []byte, deadline int64) {
	k.db.schedule(&k.db.fieldTimers, timer{deadline, k.hash, k.db.engine.store.Hash(name)})
}

// scheduleFields adds a timer for each field of a timed hash that has a deadline. It returns the
// number of all its fields.
func (k *Key) scheduleFields() int {
	hash := Collection{Key: *k, kind: Hash}
	hash.eachStored(func(name, stored []byte) bool {
		if deadline := stampOf(stored); deadline != NoDeadline {
			k.scheduleField(name, deadline)
		}
		return true
	})
	return hash.Len()
}
