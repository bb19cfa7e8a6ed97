package engine

import "scansh/engine/dict"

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
		return k.Str().stringEncoding()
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
	k.record().remove()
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
	t, value, deadline := k.Str().travelTag(), e.moving, k.Deadline()
	k.record().remove()
	copy(target.record().reset(t, len(value), deadline), value)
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
	copy(draft.record().reset(k.Str().travelTag(), len(k.value), k.Deadline()), k.value)
	if k.object() != nil {
		draft.boxing().box(k.Type(), k.boxing().copyObject())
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
	k.boxing().releaseObject()
}
