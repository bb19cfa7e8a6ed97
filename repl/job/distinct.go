package job

import (
	"scansh/engine/dict"
)

// A distinct passes each name on once, however often it is added, in bounded memory.
//
// It remembers names until it is full. After that, a new name waits on disk in one of 64 parts,
// chosen by its hash, so its repeats wait in the same part. At the end each part goes through a
// distinct of its own.
type distinct struct {
	visit    func(name []byte) error
	repeated func(name []byte) error // if set, it is shown each repeat
	limit    int64                   // bytes of names to remember
	depth    byte                    // gives each level its own hash

	store *dict.Store // The engine's kind of table costs the garbage collector nothing.
	table *dict.Table
	parts [64]queue
	known [64]int // how many of each part's first names were given to know
}

// distinctMemory holds about a million short names.
const distinctMemory = 32 << 20

func newDistinct(limit int64, depth byte, visit func(name []byte) error) *distinct {
	// Under the engine's own seed, names would arrive in bucket order and crowd a growing table.
	seed := dict.Seed([]byte("scansh job names"))
	seed[0] = depth
	store := dict.NewStore(seed)
	return &distinct{visit: visit, limit: limit, depth: depth, store: store, table: store.NewTable(0)}
}

func (d *distinct) add(name []byte) error { return d.take(name, false) }

// know adds a name that is never to be passed on. All such names must come before any other.
func (d *distinct) know(name []byte) error { return d.take(name, true) }

func (d *distinct) take(name []byte, isKnown bool) error {
	hash := d.store.Hash(name)
	switch isRepeat := d.table.Find(name, hash) != 0; {
	case isRepeat && d.repeated != nil:
		return d.repeated(name)
	case isRepeat:
		return nil
	case d.table.Len() > 0 && d.store.Used() > d.limit:
		part := hash >> 26 // The table uses the low bits.
		if isKnown {
			d.known[part]++
		}
		return d.parts[part].add(name)
	}
	d.table.Insert(name, hash, 0, 0)
	if isKnown {
		return nil
	}
	return d.visit(name)
}

// finish passes on the names that have waited. Add none after it.
func (d *distinct) finish() error {
	d.store, d.table = nil, nil
	for i := range d.parts {
		if d.parts[i].records == 0 {
			continue
		}
		if err := d.finishPart(&d.parts[i], d.known[i]); err != nil {
			return err
		}
	}
	return nil
}

func (d *distinct) finishPart(part *queue, known int) error {
	defer func() { *part = queue{} }() // lets go of its buffers
	defer part.Close()
	inner := newDistinct(d.limit, d.depth+1, d.visit)
	inner.repeated = d.repeated
	defer inner.close()
	err := part.each(func(name []byte) error {
		known--
		return inner.take(name, known >= 0)
	})
	if err != nil {
		return err
	}
	return inner.finish()
}

func (d *distinct) close() {
	for i := range d.parts {
		d.parts[i].Close()
	}
}
