// Package dict is a hash table that sizes itself, and is walked by a cursor, exactly as Redis's or Valkey's is.
//
// Glossary:
//
//	element  a name with its value, stored as a Record
//	bucket   the chain of elements whose hashes end in the same bits
//	resize   the move to a bucket array of another size; until it ends, the table has two
//	cursor   the number of the bucket that a walk visits next
//	model    the server whose rule says when to resize, and to what size
package dict

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"scansh/engine/arena"
)

// A Table maps names to values.
type Table struct {
	store   *Store
	buckets []Ref // new elements go here
	old     []Ref // during a resize, the buckets being emptied
	moved   int   // how many of old, from bucket 0 up, are done
	count   int
}

// NewTable returns an empty table of the size that fits n elements.
func (s *Store) NewTable(n int) *Table {
	t := &Table{store: s}
	t.buckets = t.allocate(s.Model.fit(n))
	return t
}

// Len returns the number of elements.
func (t *Table) Len() int { return t.count }

// Head returns the first element of the bucket that hash belongs in.
func (t *Table) Head(hash uint32) Ref { return *bucketOf(t.buckets, hash) }

// Bucket returns where Head would read, without reading it.
func (t *Table) Bucket(hash uint32) *Ref { return bucketOf(t.buckets, hash) }

func bucketOf(buckets []Ref, hash uint32) *Ref { return &buckets[int(hash)&(len(buckets)-1)] }

// Find returns the element with this name and hash, or 0.
func (t *Table) Find(name []byte, hash uint32) Ref {
	ref := t.findIn(t.buckets, name, hash)
	if ref == 0 && t.old != nil {
		return t.findIn(t.old, name, hash)
	}
	return ref
}

func (t *Table) findIn(buckets []Ref, name []byte, hash uint32) Ref {
	ref := *bucketOf(buckets, hash)
	for ref != 0 {
		record := t.store.Record(ref)
		if record.Hash() == hash && bytes.Equal(record.Name(), name) {
			break
		}
		ref = record.next()
	}
	return ref
}

// Insert adds a name that is not in the table, and returns its value for the caller to fill.
func (t *Table) Insert(name []byte, hash uint32, tag byte, valueLen int) (Ref, []byte) {
	if !t.hasRoom() {
		if t.count >= len(t.buckets)*longestHeldChain {
			t.Rehash(math.MaxInt)
		}
		t.resize(t.store.Model.fit(t.count + 1))
	}
	ref, block := t.store.Alloc(nameAt + SizedLen(len(name)) + SizedLen(valueLen))
	record := Record(block)
	record.setHash(hash)
	record.SetTag(tag)
	rest := PutSized(record[nameAt:], name)
	t.link(ref, record)
	t.count++
	return ref, rest[binary.PutUvarint(rest, uint64(valueLen)):][:valueLen]
}

// Remove deletes an element. The caller decides when to Shrink.
func (t *Table) Remove(ref Ref) {
	record := t.store.Record(ref)
	t.redirect(ref, record.Hash(), record.next())
	t.store.Free(ref)
	t.count--
}

// Splice replaces bytes start to end of an element's value with n bytes for the caller to fill, and
// returns the whole value. If its length changes, the element may get a new Ref.
func (t *Table) Splice(ref Ref, start, end, n int) (Ref, []byte) {
	record := t.store.Record(ref)
	name, value := record.Fields()
	if n == end-start {
		return ref, value
	}
	header, length := nameAt+SizedLen(len(name)), len(value)-(end-start)+n
	size := header + SizedLen(length)
	newRef, target := ref, []byte(record)
	switch {
	case size > len(record):
		newRef, target = t.store.Alloc(arena.Roomy(size))
	case size < len(record)/2 && length < len(value):
		newRef, target = t.store.Alloc(size)
	}
	// In place, the two parts may both move; whichever is moving away from the other goes first.
	newValue := target[size-length : size]
	if length > len(value) {
		copy(newValue[start+n:], value[end:])
		copy(newValue, value[:start])
	} else {
		copy(newValue, value[:start])
		copy(newValue[start+n:], value[end:])
	}
	binary.PutUvarint(target[header:], uint64(length))
	if newRef != ref {
		copy(target, record[:header])
		t.replace(ref, newRef)
	}
	return newRef, newValue
}

// Reserve moves an element to where its value can grow by n bytes without moving again.
func (t *Table) Reserve(ref Ref, n int) Ref {
	record := t.store.Record(ref)
	name, value := record.Fields()
	newRef, target := t.store.Alloc(nameAt + SizedLen(len(name)) + SizedLen(len(value)+n))
	copy(target, record)
	t.replace(ref, newRef)
	return newRef
}

// replace frees an element whose copy takes its place.
func (t *Table) replace(ref, copied Ref) {
	t.redirect(ref, t.store.Record(ref).Hash(), copied)
	t.store.Free(ref)
}

// link puts a record at the end of its bucket, so that a bucket lists names in the order they came.
func (t *Table) link(ref Ref, record Record) {
	record.setNext(0)
	head := bucketOf(t.buckets, record.Hash())
	if *head == 0 {
		*head = ref
		return
	}
	last := t.store.Record(*head)
	for last.next() != 0 {
		last = t.store.Record(last.next())
	}
	last.setNext(ref)
}

// redirect makes whatever points at from point at to.
func (t *Table) redirect(from Ref, hash uint32, to Ref) {
	for _, buckets := range [...][]Ref{t.buckets, t.old} {
		head := bucketOf(buckets, hash)
		if *head == from {
			*head = to
			return
		}
		for ref := *head; ref != 0; {
			record := t.store.Record(ref)
			ref = record.next()
			if ref == from {
				record.setNext(to)
				return
			}
		}
	}
}

// Chain yields the elements of the bucket that starts at head. The one in hand may be freed or relinked.
func (s *Store) Chain(head Ref) iter.Seq[Ref] {
	return func(yield func(Ref) bool) { s.yieldChain(head, yield) }
}

// yieldChain reports whether yield took the whole chain. yield may free the record that it is given.
func (s *Store) yieldChain(head Ref, yield func(Ref) bool) bool {
	for ref := head; ref != 0; {
		next := s.Record(ref).next()
		if !yield(ref) {
			return false
		}
		ref = next
	}
	return true
}

// All yields every element once. The table must not change meanwhile.
func (t *Table) All() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, buckets := range [...][]Ref{t.old, t.buckets} {
			for i, head := range buckets {
				t.touchFrom(buckets, i, contents)
				if !t.store.yieldChain(head, yield) { // Ranging over Chain would allocate for each bucket.
					return
				}
			}
		}
	}
}

// touchFrom is called with each i in turn, and keeps the buckets just ahead of it in the cache.
func (t *Table) touchFrom(buckets []Ref, i int, bytes reach) {
	const worthTouching = 16
	if i%TouchBatch == 0 && len(buckets) >= worthTouching {
		var heads [TouchBatch]Ref
		t.store.touch(heads[:copy(heads[:], buckets[i:])], bytes)
	}
}

// Random picks an element of a table that is not empty.
func (t *Table) Random(random *rand.Rand) Ref {
	// Trying a place in a chain that may be shorter makes up for crowded buckets, up to this length.
	fairLength := 4 + 2*t.store.Model.BucketRoom()
	chain := make([]Ref, 0, 32)
	for {
		buckets, i := t.buckets, random.IntN(len(t.buckets)+len(t.old))
		if i >= len(buckets) {
			buckets, i = t.old, i-len(buckets)
		}
		chain = chain[:0]
		for ref := range t.store.Chain(buckets[i]) {
			chain = append(chain, ref)
		}
		if place := random.IntN(max(len(chain), fairLength)); place < len(chain) {
			return chain[place]
		}
	}
}

// Release frees every element. The table must not be used again.
func (t *Table) Release() {
	for ref := range t.All() {
		t.store.Free(ref)
	}
	t.discard(t.buckets)
	t.discard(t.old)
}

// CloneInto returns this table as it stands in a clone of its store.
func (t *Table) CloneInto(store *Store) *Table {
	return &Table{store, slices.Clone(t.buckets), slices.Clone(t.old), t.moved, t.count}
}

// WithHash yields the elements that have this hash.
func (t *Table) WithHash(hash uint32) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, buckets := range [...][]Ref{t.buckets, t.old} {
			if buckets == nil {
				return
			}
			for ref := range t.store.Chain(*bucketOf(buckets, hash)) {
				if t.store.Record(ref).Hash() == hash && !yield(ref) {
					return
				}
			}
		}
	}
}
