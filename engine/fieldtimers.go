package engine

import "scansh/engine/dict"

// This file removes fields when their time has passed. Each field with a deadline has a timer in its
// database, except that packed fields with the same deadline may share one.

// fieldFor returns the name of a field that a timer stands for, unless the timer is stale.
func (f FieldExpiry) fieldFor(t timer) (name []byte, found bool) {
	store := f.db.engine.store
	if table := f.table(); table != nil {
		for ref := range table.WithHash(t.field) {
			if name, stored := store.Record(ref).Fields(); stampOf(stored) == t.deadline {
				return name, true
			}
		}
		return nil, false
	}
	for s := range f.packing().spans() {
		if stampOf(s.value) == t.deadline {
			return s.name, true
		}
	}
	return nil, false
}

// findField returns the hash and a field that a timer stands for, unless the timer is stale.
func (db *DB) findField(t timer) (hash Collection, name []byte, found bool) {
	for ref := range db.keys.WithHash(t.hash) {
		hash = Collection{Key: db.keyAt(ref), kind: Hash}
		if !hash.isTimed() {
			continue
		}
		name, found = hash.FieldExpiry().fieldFor(t)
		if found {
			break
		}
	}
	return hash, name, found
}

func (db *DB) expireFields(t timer) {
	for hash, name, found := db.findField(t); found; hash, name, found = db.findField(t) {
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

// pruneFieldTimers follows the adding of timers, and keeps stale ones from piling up.
func (db *DB) pruneFieldTimers() {
	if len(db.fieldTimers) > db.fieldTimerRoom {
		db.resetFieldTimers()
	}
}

// resetFieldTimers leaves no stale timer. It reads every key and every timed field, so the next reset
// waits until about as many timers have been added.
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

// scheduleFields adds the timers that a timed hash needs. It returns the number of all its fields.
func (k *Key) scheduleFields() int {
	hash, previous := Collection{Key: *k, kind: Hash}, NoDeadline
	hash.eachStored(func(name, stored []byte) bool {
		deadline := stampOf(stored)
		if deadline != NoDeadline && (deadline != previous || hash.HasTable()) {
			k.scheduleField(name, deadline)
		}
		previous = deadline
		return true
	})
	return hash.Len()
}
