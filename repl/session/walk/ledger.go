package walk

import (
	"encoding/binary"

	"scansh/engine"
	"scansh/engine/dict"
)

// MaxNames is how many names a walk remembers. Past that it goes on, and knows less.
const MaxNames = 2_000_000

// A Lapse is the reason that a walk no longer knows every name that it has met.
type Lapse uint8

// The lapses. After the first, a walk still knows the names that it had room for.
const (
	TooManyNames Lapse = iota + 1
	OutOfMemory
	Replaced // its scope was replaced whole too often
)

// A ledger holds an entry for each name that came or changed during a walk. It uses the engine's
// kind of table because millions of entries there cost the garbage collector nothing.
type ledger struct {
	tracker *Tracker
	store   *dict.Store
	table   *dict.Table
	lapse   Lapse // 0 while it is whole
}

// An entry is a name's history, as call numbers in which 0 means never. A nil entry has no history
// and keeps none.
type entry []byte

const (
	firstCallAt = 4 * iota
	lastCallAt
	addedAfterAt
	removedAfterAt
	retypedAfterAt
	entrySize
)

func (l *ledger) find(name []byte) entry { return l.findHashed(name, l.store.Hash(name)) }

func (l *ledger) findHashed(name []byte, hash uint32) entry {
	if ref := l.table.Find(name, hash); ref != 0 {
		_, value := l.store.Record(ref).Fields()
		return value
	}
	return nil
}

// prefetch brings the entries for up to dict.TouchBatch names into the processor's cache.
func (l *ledger) prefetch(names [][]byte) {
	if l.table.Len() < dict.TouchBatch {
		return
	}
	var buckets [dict.TouchBatch]*dict.Ref
	for i, name := range names {
		buckets[i] = l.table.Bucket(l.store.Hash(name))
	}
	l.store.TouchBuckets(buckets[:len(names)])
}

// entry is find that starts an entry if there is room.
func (l *ledger) entry(name []byte) entry {
	if l.lapse > TooManyNames {
		return nil
	}
	hash := l.store.Hash(name)
	e := l.findHashed(name, hash)
	switch {
	case e != nil:
	case l.table.Len() >= MaxNames:
		l.lapse = TooManyNames
	case l.tracker.borrow(len(name) + entrySize):
		_, e = l.table.Insert(name, hash, 0, entrySize)
		clear(e)
	}
	return e
}

func (e entry) firstCall() int    { return e.get(firstCallAt) }
func (e entry) lastCall() int     { return e.get(lastCallAt) }
func (e entry) addedAfter() int   { return e.get(addedAfterAt) }
func (e entry) removedAfter() int { return e.get(removedAfterAt) }
func (e entry) retypedAfter() int { return e.get(retypedAfterAt) }

// noteReturn records that a call returned the name, and reports whether one had before.
func (e entry) noteReturn(call int) (repeat bool) {
	if e.firstCall() == 0 {
		e.set(firstCallAt, call)
		return false
	}
	e.set(lastCallAt, call)
	return true
}

func (e entry) noteChange(event engine.Event, afterCall int) {
	e.set([...]int{engine.Added: addedAfterAt, engine.Removed: removedAfterAt, engine.Retyped: retypedAfterAt}[event], afterCall)
}

func (e entry) get(at int) int {
	if e == nil {
		return 0
	}
	return int(binary.LittleEndian.Uint32(e[at:]))
}

func (e entry) set(at, call int) {
	if e != nil {
		binary.LittleEndian.PutUint32(e[at:], uint32(call))
	}
}
