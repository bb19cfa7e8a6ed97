package engine

import (
	"encoding/binary"

	"scansh/engine/dict"
)

// An object is a value that has outgrown its key's record, which holds its number instead.
type object struct {
	table *dict.Table // of a hash, set or sorted set
	order *order      // of a sorted set
	body  body        // of any other type
}

// A body is the contents of an object that has no table.
type body interface {
	release(store *dict.Store)
	clone() body                  // the body as it stands in a clone of its store
	copy(store *dict.Store) body  // a second one with the same contents, in the same store
	memory(store *dict.Store) int // the bytes that release would give back
}

const (
	objectNumberSize = 4
	objectSize       = 200 // about what an object and its table take besides their contents
)

func (o *object) release(store *dict.Store) {
	if o.order != nil {
		store.Charge(-o.table.Len() * rankedSize)
	}
	if o.body != nil {
		o.body.release(store)
	} else {
		o.table.Release()
	}
	store.Charge(-objectSize)
}

// cloneInto returns the object as it stands in a clone of its store.
func (o *object) cloneInto(store *dict.Store) *object {
	if o.body != nil {
		return &object{body: o.body.clone()}
	}
	clone := &object{table: o.table.CloneInto(store)}
	if o.order != nil {
		clone.order = o.order.clone()
	}
	return clone
}

// A boxing makes, copies and frees a key's object.
type boxing struct{ *Key }

func (k *Key) boxing() boxing { return boxing{k} }

// copyObject returns a second object with the contents of the key's own, in the same store.
func (k boxing) copyObject() *object {
	if body := k.object().body; body != nil {
		return &object{body: body.copy(k.db.engine.store)}
	}
	return k.Collection(k.Type()).encoder().tabulate(0)
}

// box makes o the key's value in place of a packed one, or of none.
func (k boxing) box(t Type, o *object) {
	e := k.db.engine
	e.store.Charge(objectSize)
	number := uint32(len(e.objects))
	if last := len(e.freeObjects) - 1; last >= 0 {
		number, e.freeObjects = e.freeObjects[last], e.freeObjects[:last]
		e.objects[number] = o
	} else {
		e.objects = append(e.objects, o)
	}
	sharedTimers := k.isTimed() && k.tag.encoding() == packed
	binary.LittleEndian.PutUint32(k.record().recode(newTag(t, boxed)|k.tag&timed, objectNumberSize), number)
	if sharedTimers {
		k.scheduleFields()
	}
}

// object returns the key's value if it is boxed, and otherwise nil.
func (k *Key) object() *object {
	if k.tag.encoding() != boxed {
		return nil
	}
	return k.db.engine.objects[binary.LittleEndian.Uint32(k.value)]
}

// releaseObject frees the key's value if it is boxed.
func (k boxing) releaseObject() {
	if o := k.object(); o != nil {
		e, number := k.db.engine, binary.LittleEndian.Uint32(k.value)
		o.release(e.store)
		e.objects[number] = nil
		e.freeObjects = append(e.freeObjects, number)
	}
}

// table returns the table of the key's value, or nil if it has none.
func (k *Key) table() *dict.Table {
	if o := k.object(); o != nil {
		return o.table
	}
	return nil
}
