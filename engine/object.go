package engine

import (
	"bytes"
	"encoding/binary"

	"scansh/engine/dict"
	"scansh/engine/ranktree"
)

// An object is a value that has outgrown its key's record, which holds its number instead.
type object struct {
	text  []byte                 // a long string
	table *dict.Table            // of a hash, set or sorted set
	ranks *ranktree.Tree[ranked] // a sorted set's members in order
	list  *chain
}

const (
	objectNumberSize = 4
	objectSize       = 200 // about what an object and its table take besides their contents
)

func (o *object) release(store *dict.Store) {
	if o.table != nil {
		o.table.Release()
	}
	if o.list != nil {
		o.list.release(store)
	}
	if o.ranks != nil {
		store.Charge(-o.ranks.Len() * rankedSize)
	}
	store.Charge(-objectSize - len(o.text))
}

// cloneInto returns the object as it stands in a clone of its store.
func (o *object) cloneInto(store *dict.Store) *object {
	clone := &object{text: bytes.Clone(o.text)}
	if o.ranks != nil {
		clone.ranks = new(o.ranks.Clone())
	}
	if o.table != nil {
		clone.table = o.table.CloneInto(store)
	}
	if o.list != nil {
		clone.list = o.list.clone()
	}
	return clone
}

// copyObject returns a second object with the contents of the key's own, in the same store.
func (k *Key) copyObject() *object {
	switch k.Type() {
	case String:
		return k.db.engine.newText(k.Text())
	case List:
		return &object{list: k.object().list.copy(k.db.engine.store)}
	default:
		return k.Collection(k.Type()).tabulate(0)
	}
}

// box makes o the key's value in place of a packed one, or of none.
func (k *Key) box(t Type, o *object) {
	e := k.db.engine
	e.store.Charge(objectSize)
	number := uint32(len(e.objects))
	if last := len(e.freeObjects) - 1; last >= 0 {
		number, e.freeObjects = e.freeObjects[last], e.freeObjects[:last]
		e.objects[number] = o
	} else {
		e.objects = append(e.objects, o)
	}
	binary.LittleEndian.PutUint32(k.recode(newTag(t, boxed), objectNumberSize), number)
}

// object returns the key's value if it is boxed, and otherwise nil.
func (k *Key) object() *object {
	if k.tag.encoding() != boxed {
		return nil
	}
	return k.db.engine.objects[binary.LittleEndian.Uint32(k.value)]
}

// releaseObject frees the key's value if it is boxed.
func (k *Key) releaseObject() {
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
