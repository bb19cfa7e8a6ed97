package engine

import (
	"bytes"

	"scansh/engine/dict"
)

// A Prefetch gathers names that commands are about to look up, and fetches their buckets into the
// processor's cache together. It is only a hint: it changes nothing, and a wrong guess is harmless.
type Prefetch struct {
	db      *DB
	buckets []*dict.Ref
	key     []byte
	table   *dict.Table // of key, once it has come twice in a row
}

// worthPrefetching is the size from which data no longer stays in the cache by itself.
const worthPrefetching = 1 << 20

// Start begins a batch in a database, and reports whether it is worth making.
func (p *Prefetch) Start(db *DB) bool {
	*p = Prefetch{db: db, buckets: p.buckets[:0]}
	return db.engine.store.Used() >= worthPrefetching
}

// Add names a key, and words that may be elements under it.
func (p *Prefetch) Add(key []byte, elements [][]byte) {
	store := p.db.engine.store
	if !bytes.Equal(key, p.key) {
		p.key, p.table = key, nil
		p.buckets = append(p.buckets, p.db.keys.Bucket(store.Hash(key)))
		return
	}
	if p.table == nil && len(elements) > 0 {
		k := p.db.Stored(key)
		p.table = k.table()
		if p.table == nil {
			return
		}
	}
	for _, name := range elements {
		p.buckets = append(p.buckets, p.table.Bucket(store.Hash(name)))
	}
}

// Fetch reads all that was named.
func (p *Prefetch) Fetch() {
	p.db.engine.store.TouchBuckets(p.buckets)
	clear(p.buckets) // or they would keep an outgrown table alive
}
