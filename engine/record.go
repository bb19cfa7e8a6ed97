package engine

import "encoding/binary"

// A record changes the bytes in which a key is stored, and keeps the key's handle up to date.
type record struct{ *Key }

func (k *Key) record() record { return record{k} }

// reset gives the key a tag, a deadline and a value of size bytes, which it returns for the caller to
// fill. It creates the key if need be. Any object that the key had must be dealt with first.
func (k record) reset(t tag, size int, deadline int64) []byte {
	k.Touch()
	return k.rewrite(t, size, deadline)
}

// recode is reset for a change of encoding, which keeps the deadline and is no change to WATCH.
func (k record) recode(t tag, size int) []byte { return k.rewrite(t, size, k.Deadline()) }

func (k record) rewrite(t tag, size int, deadline int64) []byte {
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
func (k record) splice(start, end, n int) []byte {
	ref, stored := k.db.keys.Splice(k.ref, start, end, n)
	k.ref, k.value = ref, stored[:len(stored)-k.tag.deadlineSize()]
	return stored[start : start+n]
}

// setEncoding relabels a value whose bytes stay as they are.
func (k record) setEncoding(enc encoding) { k.setTag(newTag(k.Type(), enc) | k.tag&volatile) }

func (k record) setTag(t tag) {
	k.db.engine.store.Record(k.ref).SetTag(byte(t))
	k.load(k.ref)
}

// remove takes the key's record out of its database. The caller decides when to shrink.
func (k record) remove() {
	db, deadline := k.db, k.Deadline()
	db.report(Removed, k.name)
	k.Touch()
	db.keys.Remove(k.ref)
	k.load(0)
	if deadline != NoDeadline {
		db.retime(k.hash, deadline, NoDeadline)
	}
}
