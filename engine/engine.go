// Package engine is the embedded database: keys, value types and their encodings, expiry and time.
//
// It knows nothing of replies or argument syntax, starts no goroutine, and takes its clock and
// its randomness from the caller, so the same calls always give the same results.
package engine

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"scansh/engine/dict"
)

// Databases is how many databases an engine has.
const Databases = 16

// An Engine holds all the data of one shell.
type Engine struct {
	Limits       Limits
	MaxMemory    int64 // 0 means no limit
	ActiveExpiry bool  // if false, an expired key or field stays until a command meets it
	Looking      bool  // if true, not even that command removes it
	Clock        Clock
	Random       *rand.Rand
	LastScan     ScanTrace

	reserved int64 // counts against MaxMemory, for a copy of the data that is kept elsewhere
	loan     loan

	store       *dict.Store
	dbs         [Databases + 1]DB // the extra one holds results while they are built
	objects     []*object         // values too large to pack into their key's record
	freeObjects []uint32
	entropy     rand.PCG
	nextExpiry  int64      // no key or field expires until after this time
	unsettled   bool       // a keyspace may have to grow
	found       []dict.Ref // reused by each scan
	moving      []byte     // reused for each value that changes its place
	incoming    piece      // reused for the elements on their way into a list
	digits      [20]byte   // the integer last read from a list
	observers   []*Observer
	watched     map[watchedKey]struct{}
	watchedSize int
	watchBroken bool
}

// New returns an empty engine that hashes with seed and tells the time by now.
func New(seed dict.Seed, now func() time.Time) *Engine {
	e := &Engine{
		Limits:       defaultLimits,
		MaxMemory:    DefaultMaxMemory,
		ActiveExpiry: true,
		Clock:        Clock{source: now},
		store:        dict.NewStore(seed),
		nextExpiry:   never,
	}
	e.entropy.Seed(binary.BigEndian.Uint64(seed[:8]), binary.BigEndian.Uint64(seed[8:]))
	e.Random = rand.New(&e.entropy)
	for i := range e.dbs {
		e.dbs[i] = DB{engine: e, index: i, contents: contents{keys: e.store.NewTable(0)}}
	}
	return e
}

// DB returns a database by its number.
func (e *Engine) DB(index int) *DB { return &e.dbs[index] }

// Begin starts a command: it lets time move, and removes the keys and fields whose time has passed.
func (e *Engine) Begin() {
	e.Clock.tick()
	if e.nextExpiry != never && e.ActiveExpiry && e.nextExpiry < e.Clock.Now() {
		e.expireDue()
	}
}

// End finishes a command, with the resizing that Redis does when it is idle.
func (e *Engine) End() {
	if e.unsettled {
		e.unsettled = false
		for i := range Databases {
			e.dbs[i].keys.Settle()
		}
	}
}

// Clone returns an independent copy with the same data, tables and random sequence, and no observers.
func (e *Engine) Clone() *Engine {
	clone := *e
	clone.store = e.store.Clone()
	clone.Random = rand.New(&clone.entropy)
	clone.found, clone.moving, clone.incoming, clone.observers = nil, nil, piece{}, nil
	clone.reserved, clone.loan = 0, loan{}
	clone.watched = maps.Clone(e.watched)
	clone.objects, clone.freeObjects = slices.Clone(e.objects), slices.Clone(e.freeObjects)
	for i, o := range e.objects {
		if o != nil {
			clone.objects[i] = o.cloneInto(clone.store)
		}
	}
	for i := range clone.dbs {
		db := &clone.dbs[i]
		db.engine, db.keys, db.timers = &clone, db.keys.CloneInto(clone.store), slices.Clone(db.timers)
		db.fieldTimers = slices.Clone(db.fieldTimers)
	}
	return &clone
}

// tables yields every hash table: the keyspaces, and the collections that have one.
func (e *Engine) tables() iter.Seq[*dict.Table] {
	return func(yield func(*dict.Table) bool) {
		for i := range e.dbs {
			if !yield(e.dbs[i].keys) {
				return
			}
		}
		for _, o := range e.objects {
			if o != nil && o.table != nil && !yield(o.table) {
				return
			}
		}
	}
}

const never = math.MaxInt64
