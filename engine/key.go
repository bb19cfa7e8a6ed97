package engine

import (
	"encoding/binary"

	"scansh/engine/dict"
)

// A Key is a name in a database and what is stored under it, which may be nothing.
//
// It is a handle for one command's use. A change made through one handle leaves any other handle on
// the same name stale, along with every slice taken from either.
type Key struct {
	db    *DB
	name  []byte
	value []byte // if the key expires, its deadline follows in the record
	hash  uint32
	ref   dict.Ref
	tag   tag
}

// Name returns the key's name.
func (k *Key) Name() []byte { return k.name }

// Exists reports whether anything is stored under the name.
func (k *Key) Exists() bool { return k.ref != 0 }

// Type returns the type of the value, or None.
func (k *Key) Type() Type { return k.tag.valueType() }

// Encoding returns Redis's name for the way that it would store the value.
func (k *Key) Encoding() string {
	switch enc := k.tag.encoding(); {
	case k.Type() == String:
		return k.stringEncoding()
	case enc == packed && k.isTimed():
		return "listpackex"
	case enc == packed:
		return "listpack"
	case enc == intset:
		return "intset"
	}
	return k.Type().Facts().large
}

// Delete removes the key and reports whether it existed.
func (k *Key) Delete() bool {
	if !k.Exists() {
		return false
	}
	k.dropValue(&Key{db: k.db})
	k.remove()
	k.db.shrink()
	return true
}

// MoveTo gives the key's value and deadline to another key, whose own are lost. A table is kept as it is.
// If k is missing, the target is deleted.
func (k *Key) MoveTo(target *Key) {
	if !k.Exists() {
		target.Delete()
		return
	}
	target.dropValue(k)
	k.db.engine.reportReplaced(k, &Key{db: k.db})
	// The old name goes first, or the keyspace might grow for a key that it never had.
	e := k.db.engine
	e.moving = append(e.moving[:0], k.value...)
	t, value, deadline := k.travelTag(), e.moving, k.Deadline()
	k.remove()
	copy(target.reset(t, len(value), deadline), value)
	if target.isTimed() {
		target.scheduleFields()
		target.db.pruneFieldTimers()
	}
	k.db.shrink()
	if k.db == target.db {
		k.db.dip()
	}
}

// CopyTo is MoveTo that leaves k as it is. A copied table is of the size that fits.
func (k *Key) CopyTo(target *Key) {
	draft := k.db.engine.Draft()
	copy(draft.reset(k.travelTag(), len(k.value), k.Deadline()), k.value)
	if k.object() != nil {
		draft.box(k.Type(), k.copyObject())
	}
	replacing := target.Exists()
	draft.MoveTo(target)
	if replacing {
		target.db.dip()
	}
}

// load points the handle at a record, or at none.
func (k *Key) load(ref dict.Ref) {
	k.ref, k.tag, k.value = ref, 0, nil
	if ref != 0 {
		record := k.db.engine.store.Record(ref)
		k.tag = tag(record.Tag())
		_, k.value = record.Fields()
		k.value = k.value[:len(k.value)-k.tag.deadlineSize()]
	}
}

// dropValue frees a value that successor's is about to replace.
func (k *Key) dropValue(successor *Key) {
	k.db.engine.reportReplaced(k, successor)
	k.releaseObject()
}

// reset gives the key a tag, a deadline and a value of size bytes, which it returns for the caller to
// fill. It creates the key if need be. Any object that the key had must be dealt with first.
func (k *Key) reset(t tag, size int, deadline int64) []byte {
	k.Touch()
	return k.rewrite(t, size, deadline)
}

// recode is reset for a change of encoding, which keeps the deadline and is no change to WATCH.
func (k *Key) recode(t tag, size int) []byte { return k.rewrite(t, size, k.Deadline()) }

func (k *Key) rewrite(t tag, size int, deadline int64) []byte {
	db, oldDeadline := k.db, k.Deadline()
	t &^= volatile
	if deadline != NoDeadline {
		t |= volatile
	}
	var stored []byte
	if k.Exists() {
		if k.Type() != t.valueType() {
			db.report(Retyped, k.name)
		}
		k.ref, stored = db.keys.Splice(k.ref, 0, len(k.value)+k.tag.deadlineSize(), size+t.deadlineSize())
		db.engine.store.Record(k.ref).SetTag(byte(t))
	} else {
		k.ref, stored = db.keys.Insert(k.name, k.hash, byte(t), size+t.deadlineSize())
		db.noteIfFull()
		db.report(Added, k.name)
	}
	k.tag, k.value = t, stored[:size]
	if deadline != NoDeadline {
		binary.LittleEndian.PutUint64(stored[size:], uint64(deadline))
	}
	if deadline != oldDeadline {
		db.retime(k.hash, oldDeadline, deadline)
	}
	return k.value
}

// splice replaces bytes start to end of the value with n bytes, which it returns for the caller to fill.
func (k *Key) splice(start, end, n int) []byte {
	ref, stored := k.db.keys.Splice(k.ref, start, end, n)
	k.ref, k.value = ref, stored[:len(stored)-k.tag.deadlineSize()]
	return stored[start : start+n]
}

// setEncoding relabels a value whose bytes stay as they are.
func (k *Key) setEncoding(enc encoding) { k.setTag(newTag(k.Type(), enc) | k.tag&volatile) }

func (k *Key) setTag(t tag) {
	k.db.engine.store.Record(k.ref).SetTag(byte(t))
	k.load(k.ref)
}

// remove takes the key's record out of its database. The caller decides when to shrink.
func (k *Key) remove() {
	db, deadline := k.db, k.Deadline()
	db.report(Removed, k.name)
	k.Touch()
	db.keys.Remove(k.ref)
	k.load(0)
	if deadline != NoDeadline {
		db.retime(k.hash, deadline, NoDeadline)
	}
}
