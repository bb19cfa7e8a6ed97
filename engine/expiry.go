package engine

import (
	"container/heap"
	"encoding/binary"
	"math/bits"

	"scansh/engine/arena"
)

// NoDeadline is the deadline of a key or field that does not expire.
const NoDeadline int64 = -1

const deadlineSize = 8

func (t tag) deadlineSize() int { return int(t/volatile) * deadlineSize }

// Deadline returns the last millisecond of the key's life, or NoDeadline.
func (k *Key) Deadline() int64 {
	if k.tag&volatile == 0 {
		return NoDeadline
	}
	return int64(binary.LittleEndian.Uint64(k.value[len(k.value) : len(k.value)+deadlineSize]))
}

// Expired reports whether the key's time has passed.
func (k *Key) Expired() bool { return k.tag&volatile != 0 && k.Deadline() < k.db.engine.Clock.Now() }

// SetDeadline makes an existing key expire, or with NoDeadline stops it from expiring.
func (k *Key) SetDeadline(deadline int64) {
	old, end, t := k.Deadline(), len(k.value), k.tag&^volatile
	if deadline != NoDeadline {
		t |= volatile
	}
	ref, stored := k.db.keys.Splice(k.ref, end, end+k.tag.deadlineSize(), t.deadlineSize())
	if deadline != NoDeadline {
		binary.LittleEndian.PutUint64(stored[end:], uint64(deadline))
	}
	k.ref = ref
	k.record().setTag(t)
	k.Touch()
	if deadline != old {
		k.db.retime(k.hash, old, deadline)
	}
}

// Volatile returns the number of keys that have a deadline.
func (db *DB) Volatile() int { return db.volatile }

// MeanTTL returns the average milliseconds left to the keys that have a deadline.
func (db *DB) MeanTTL() int64 {
	if db.volatile == 0 {
		return 0
	}
	mean, _ := bits.Div64(uint64(db.deadlines.high), db.deadlines.low, uint64(db.volatile))
	return max(0, int64(mean)-db.engine.Clock.Now())
}

// A total is a sum of 128 bits.
type total struct {
	high int64
	low  uint64
}

func (t *total) add(n int64) {
	low, carry := bits.Add64(t.low, uint64(n), 0)
	t.high, t.low = t.high+n>>63+int64(carry), low
}

// A timer says when to look for expired keys in one bucket. It names no key, so keys can move, go or
// change their deadline without finding it; a stale timer just finds nothing to do.
type timer struct {
	deadline int64
	hash     uint32
	field    uint32 // in a field's timer, the hash of the field's name
}

// timerCost is the memory counted for a key that expires: a timer, and as much again for its heap to grow.
const timerCost = 32

// timers is a heap with the earliest first.
type timers []timer

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].deadline < t[j].deadline }
func (t timers) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }

// Push and Pop leave the element to their callers, since passing it as an interface would allocate.
func (t *timers) Push(any) {}
func (t *timers) Pop() any {
	*t = (*t)[:len(*t)-1]
	return nil
}

// fewTimers is a number of stale timers that is never worth clearing away.
const fewTimers = 64

func (t timers) isDue(clock *Clock) bool { return len(t) > 0 && clock.Passed(t[0].deadline) }

func (db *DB) schedule(queue *timers, t timer) {
	*queue = append(arena.Grow(*queue, 1), t)
	heap.Push(queue, nil)
	db.engine.nextExpiry = min(db.engine.nextExpiry, t.deadline)
}

// retime records that a key's deadline has changed.
func (db *DB) retime(hash uint32, old, deadline int64) {
	if old != NoDeadline {
		db.volatile--
		db.engine.store.Charge(-timerCost)
		db.deadlines.add(-old)
	}
	if deadline == NoDeadline {
		if db.volatile == 0 {
			db.timers = db.timers[:0]
		}
		return
	}
	db.volatile++
	db.engine.store.Charge(timerCost)
	db.deadlines.add(deadline)
	db.schedule(&db.timers, timer{deadline: deadline, hash: hash})
	// Resetting reads every key, so it waits until there are about as many stale timers.
	if stale := len(db.timers) - db.volatile; stale > db.Len()+fewTimers {
		db.resetTimers()
	}
}

// resetTimers leaves exactly one timer for each key with a deadline.
func (db *DB) resetTimers() {
	db.timers = db.timers[:0]
	for k := range db.Keys() {
		if deadline := k.Deadline(); deadline != NoDeadline {
			db.timers = append(db.timers, timer{deadline: deadline, hash: k.hash})
		}
	}
	heap.Init(&db.timers)
}

func (e *Engine) expireDue() {
	e.nextExpiry = never
	for i := range Databases {
		db := &e.dbs[i]
		e.runDue(&db.timers, db.expireKey)
		e.runDue(&db.fieldTimers, db.expireFields)
	}
}

// runDue hands expire each timer whose time has passed.
func (e *Engine) runDue(queue *timers, expire func(timer)) {
	for queue.isDue(&e.Clock) {
		t := (*queue)[0]
		heap.Pop(queue)
		expire(t)
	}
	if len(*queue) > 0 {
		e.nextExpiry = min(e.nextExpiry, (*queue)[0].deadline)
	}
}

// expireKey removes an expired key with the timer's hash, if there is one.
func (db *DB) expireKey(t timer) {
	for ref := range db.keys.WithHash(t.hash) {
		if k := db.keyAt(ref); k.Expired() {
			k.Delete()
			return
		}
	}
}
