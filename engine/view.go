package engine

import (
	"iter"

	"scansh/engine/dict"
)

// A Scope is what a cursor command walks over: the keys of a database, or the elements under one key.
type Scope struct {
	DB   int
	Type Type // of the collection; None for the keyspace
	Key  string
}

// IsKeyspace reports whether the scope is a whole database.
func (s Scope) IsKeyspace() bool { return s.Type == None }

func (s Scope) isAt(k *Key) bool {
	return !s.IsKeyspace() && s.DB == k.db.index && s.Key == string(k.name)
}

// An Element is a key of a keyspace, or a field or member of a collection.
type Element struct {
	Name, Value []byte // a key's Value is left out
	Type        Type   // of a key
	Expired     bool   // its time has passed, or its key's, but nothing has removed it yet
}

// A View reads a scope as it is stored now, and changes nothing. Any change makes it stale.
type View struct {
	collection Collection // for the keyspace, only its database is set
}

// View returns a view of a scope. A key that is missing or of another type is an empty collection.
func (e *Engine) View(scope Scope) View { return e.dbs[scope.DB].view(scope) }

// View returns a view of the keyspace.
func (db *DB) View() View { return db.view(Scope{}) }

// View returns a view of the collection.
func (c *Collection) View() View { return View{*c} }

func (db *DB) view(scope Scope) View {
	if scope.IsKeyspace() {
		return View{Collection{Key: Key{db: db}}}
	}
	k := db.Stored([]byte(scope.Key))
	return k.view(scope.Type)
}

func (k *Key) view(t Type) View {
	v := View{Collection{Key: *k, kind: t}}
	if k.Type() != t {
		v.collection.load(0)
	}
	return v
}

func (v *View) isKeyspace() bool { return v.collection.kind == None }

func (v *View) table() *dict.Table {
	if v.isKeyspace() {
		return v.collection.db.keys
	}
	return v.collection.table()
}

// Len returns the number of elements.
func (v *View) Len() int {
	if v.isKeyspace() {
		return v.collection.db.Len()
	}
	return v.collection.Len()
}

// Shape returns the shape of the table. Its size is 0 if there is none.
func (v *View) Shape() dict.Shape {
	if table := v.table(); table != nil {
		return table.Shape()
	}
	return dict.Shape{}
}

// Find returns the element with a name.
func (v *View) Find(name []byte) (_ Element, found bool) {
	if v.isKeyspace() {
		k := v.collection.db.Stored(name)
		return Element{Name: name, Type: k.Type(), Expired: k.Expired()}, k.Exists()
	}
	stored, found := v.collection.stored(name)
	if !found {
		return Element{Name: name, Expired: v.collection.Expired()}, false
	}
	return v.element(name, stored), true
}

// element describes a field or member, given its value as it is stored.
func (v *View) element(name, stored []byte) Element {
	c := &v.collection
	return Element{Name: name, Value: c.unstamped(stored), Expired: c.Expired() || c.hasLapsed(stored)}
}

// All yields every element.
func (v *View) All() iter.Seq[Element] {
	if table := v.table(); table != nil {
		return v.elements(table.All())
	}
	return func(yield func(Element) bool) {
		for s := range v.collection.packing().spans() {
			if !yield(v.element(s.name, s.value)) {
				return
			}
		}
	}
}

// Bucket yields the elements in one bucket of the table or, if old, of the array that a resize is emptying.
func (v *View) Bucket(number uint64, old bool) iter.Seq[Element] {
	head := v.table().Head
	if old {
		head = v.table().OldHead
	}
	return v.elements(v.collection.db.engine.store.Chain(head(uint32(number))))
}

func (v *View) elements(refs iter.Seq[dict.Ref]) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for ref := range refs {
			if !yield(v.elementAt(ref)) {
				return
			}
		}
	}
}

func (v *View) elementAt(ref dict.Ref) Element {
	db := v.collection.db
	record := db.engine.store.Record(ref)
	if !v.isKeyspace() {
		return v.element(record.Fields())
	}
	t := tag(record.Tag())
	element := Element{Name: record.Name(), Type: t.valueType()}
	if t&volatile != 0 {
		k := db.keyAt(ref)
		element.Expired = k.Expired()
	}
	return element
}
