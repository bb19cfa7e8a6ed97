package engine

type watchedKey struct {
	db   int
	name string
}

// Watch makes WatchBroken report any later change to the key. If there is no memory for that, it
// breaks the watch and returns false.
func (k *Key) Watch() bool {
	const entrySize = 64 // about what the map takes for a key
	e, key := k.db.engine, watchedKey{k.db.index, string(k.name)}
	if _, watched := e.watched[key]; watched {
		return true
	}
	if !e.MayHold(e.watchedSize) {
		e.watchBroken = true
		return false
	}
	if e.watched == nil {
		e.watched = map[watchedKey]struct{}{}
	}
	e.watched[key] = struct{}{}
	e.watchedSize += entrySize + len(k.name)
	return true
}

// Touch counts the key as changed. Every method that changes it calls this.
func (k *Key) Touch() {
	if e := k.db.engine; e.watched != nil {
		_, watched := e.watched[watchedKey{k.db.index, string(k.name)}]
		e.watchBroken = e.watchBroken || watched
	}
}

// WatchBroken reports whether a watched key has changed or expired.
func (e *Engine) WatchBroken() bool {
	for w := range e.watched {
		e.dbs[w.db].Key([]byte(w.name))
	}
	return e.watchBroken
}

// Unwatch forgets every watched key.
func (e *Engine) Unwatch() { e.watched, e.watchedSize, e.watchBroken = nil, 0, false }

// touchReplaced breaks the watch on any key that either side of a flush or swap holds.
func (e *Engine) touchReplaced(db, successor *DB) {
	for w := range e.watched {
		if w.db == db.index {
			before, after := db.Stored([]byte(w.name)), successor.Stored([]byte(w.name))
			e.watchBroken = e.watchBroken || before.Exists() || after.Exists()
		}
	}
}
