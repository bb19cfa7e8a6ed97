package engine

import (
	"iter"

	"scansh/engine/dict"
)

// A DB is one numbered database.
type DB struct {
	engine *Engine
	index  int
	contents
}

// contents is the part of a database that SWAPDB exchanges.
type contents struct {
	keys      *dict.Table
	timers    timers
	volatile  int   // how many keys expire
	deadlines total // of those keys

	fieldTimers    timers
	fieldTimerRoom int // how many there may be before the stale ones are cleared away
}

// Index returns the database's number.
func (db *DB) Index() int { return db.index }

// Len returns the number of keys, including any that have expired and were not yet removed.
func (db *DB) Len() int { return db.keys.Len() }

// Key looks a name up. If its time has passed, it is removed first.
func (db *DB) Key(name []byte) (k Key) {
	k.Open(db, name)
	return k
}

// Open is DB.Key into a handle that the caller has. Copying one costs as much as the lookup.
func (k *Key) Open(db *DB, name []byte) {
	k.point(db, name)
	switch {
	case !k.Expired():
	case db.engine.Looking:
		k.load(0)
	default:
		k.Delete()
	}
}

// Peek is Key that changes nothing: an expired key reads as missing and stays where it is.
func (db *DB) Peek(name []byte) Key {
	k := db.Stored(name)
	if k.Expired() {
		k.load(0)
	}
	return k
}

// Stored is Peek that finds even a key whose time has passed.
func (db *DB) Stored(name []byte) (k Key) {
	k.point(db, name)
	return k
}

func (k *Key) point(db *DB, name []byte) {
	k.db, k.name, k.hash = db, name, db.engine.store.Hash(name)
	k.load(db.keys.Find(name, k.hash))
}

func (db *DB) keyAt(ref dict.Ref) Key {
	record := db.engine.store.Record(ref)
	k := Key{db: db, name: record.Name(), hash: record.Hash()}
	k.load(ref)
	return k
}

// Keys yields every key, expired or not. The database must not change meanwhile.
func (db *DB) Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for ref := range db.keys.All() {
			if !yield(db.keyAt(ref)) {
				return
			}
		}
	}
}

// RandomKey picks a key, which is missing if the database is empty.
func (db *DB) RandomKey() Key {
	for db.Len() > 0 {
		k := db.keyAt(db.keys.Random(db.engine.Random))
		if !k.Expired() {
			return k
		}
		k.Delete()
	}
	return Key{db: db}
}

// shrink follows a removal. A table that has just shrunk may be full.
func (db *DB) shrink() {
	db.keys.Shrink()
	db.noteIfFull()
}

// dip follows a rename, or a copy over a key. Redis deletes before it adds, and may shrink in between.
func (db *DB) dip() {
	db.keys.Dip()
	db.noteIfFull()
}

// noteIfFull has a full keyspace grow at the end of the command.
func (db *DB) noteIfFull() { db.engine.unsettled = db.engine.unsettled || db.keys.Full() }

// Flush removes every key and resets the table's size.
func (db *DB) Flush() {
	e := db.engine
	emptied := DB{engine: e, index: db.index, contents: contents{keys: e.store.NewTable(0)}}
	e.reportReplacedDB(db, &emptied)
	if len(e.objects) > len(e.freeObjects) {
		for k := range db.Keys() {
			k.boxing().releaseObject()
		}
	}
	db.keys.Release()
	e.store.Charge(-db.volatile * timerCost)
	db.contents = emptied.contents
}

// Swap exchanges the contents of two databases.
func (db *DB) Swap(other *DB) {
	if db != other {
		db.engine.reportReplacedDB(db, other)
		db.engine.reportReplacedDB(other, db)
		db.contents, other.contents = other.contents, db.contents
	}
}

// Draft returns a missing key outside every database. A result built there takes another key's
// place in one step, with MoveTo. There is only one draft, and it must be moved or deleted.
func (e *Engine) Draft() Key { return e.dbs[Databases].Stored(nil) }
