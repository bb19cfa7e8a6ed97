package engine

import "iter"

// A Collection is a hash, set or sorted set. All three map names to values: a set's values are
// empty, and a sorted set's are scores.
//
// A missing key is an empty collection, and the first Put creates it. It starts out packed, and gets
// a table for good once it passes a limit. Names and values passed in must not be slices of it.
type Collection struct {
	Key
	kind                    Type
	expected, expectedBytes int
	index                   index
}

// Collection returns the key as a collection. The key must be missing or of that type.
func (k *Key) Collection(t Type) *Collection { return &Collection{Key: *k, kind: t} }

// Open is Key.Open for a collection of this type. The key may turn out to be of another.
func (c *Collection) Open(db *DB, name []byte, t Type) {
	c.kind = t
	c.Key.Open(db, name)
}

// Len returns the number of elements, including any that have expired and were not yet removed.
func (c *Collection) Len() int {
	if !c.Exists() {
		return 0
	}
	if o := c.object(); o != nil {
		return o.table.Len()
	}
	return c.packing().count()
}

// Get returns the value of a name. If it is a field whose time has passed, it is removed first.
func (c *Collection) Get(name []byte) (value []byte, found bool) {
	if c.isTimed() {
		return c.getTimed(name)
	}
	return c.stored(name)
}

// stored returns the value of a name as it is stored, with any deadline at its end.
func (c *Collection) stored(name []byte) (value []byte, found bool) {
	if c.index != nil {
		if start := *c.slot(name); start != 0 {
			return c.packing().spanFrom(int(start)).value, true
		}
		return nil, false
	}
	o, store := c.object(), c.db.engine.store
	if o == nil {
		s, found := c.packing().find(name)
		return s.value, found
	}
	ref := o.table.Find(name, store.Hash(name))
	if ref != 0 {
		_, value = store.Record(ref).Fields()
	}
	return value, ref != 0
}

// Has reports whether a name is in the collection.
func (c *Collection) Has(name []byte) bool {
	_, found := c.Get(name)
	return found
}

// All yields each name and value: in stored order while packed, and then in no order.
// It skips expired fields. The collection must not change meanwhile.
func (c *Collection) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) { c.each(yield) }
}

// each stands apart from All so that All is inlined, and a loop over it allocates nothing.
func (c *Collection) each(yield func(name, value []byte) bool) {
	if !c.isTimed() {
		c.eachStored(yield)
		return
	}
	c.eachStored(func(name, stored []byte) bool { return c.hasLapsed(stored) || yield(name, c.unstamped(stored)) })
}

func (c *Collection) eachStored(yield func(name, stored []byte) bool) {
	if o := c.object(); o != nil {
		store := c.db.engine.store
		for ref := range o.table.All() {
			if !yield(store.Record(ref).Fields()) {
				return
			}
		}
		return
	}
	for s := range c.packing().spans() {
		if !yield(s.name, s.value) {
			return
		}
	}
}

// Expect announces that a command is about to put n elements. If that is more than the collection
// could pack, it gets a table of that size at once, even if many of them turn out to be repeats.
func (c *Collection) Expect(n int) {
	c.expected = n
	if c.Exists() && c.object() == nil && int64(n) > c.encoder().entryLimit(c.tag.encoding()) {
		c.boxing().box(c.kind, c.encoder().tabulate(n))
	}
}

// StartPacked creates a missing set in a form that keeps members as they come, even if they are integers.
func (c *Collection) StartPacked() {
	clear(c.record().reset(newTag(c.kind, packed), packedHeader, NoDeadline))
}

// StartTable creates a missing collection with a table for n elements.
func (c *Collection) StartTable(n int) { c.boxing().box(c.kind, c.encoder().tabulate(n)) }

// HasTable reports whether the collection has outgrown its compact form.
func (c *Collection) HasTable() bool { return c.object() != nil }

// ExpectBytes follows Expect with the total length of the names and values, so that a new packed
// collection need not move to a larger block for each.
func (c *Collection) ExpectBytes(total int) { c.expectedBytes = total }

// Put sets the value of a name, and reports whether the name is new. A field keeps its deadline.
func (c *Collection) Put(name, value []byte) (added bool) {
	if !c.Exists() {
		c.encoder().create(name)
	}
	if c.isTimed() {
		deadline, _ := c.FieldExpiry().Of(name)
		value = appendStamped(make([]byte, 0, 128), value, deadline)
	}
	var result outcome
	if o := c.object(); o != nil {
		result = c.encoder().putBoxed(o, name, value)
	} else {
		result = c.encoder().putCompact(name, value)
	}
	if result == inserted {
		c.report(Added, name)
	}
	if result != unchanged {
		c.Touch()
	}
	return result == inserted
}

// Append is a quicker Put for a draft. The name must be new and, in a sorted set, rank last.
func (c *Collection) Append(name, value []byte) {
	if !c.Exists() {
		c.encoder().create(name)
	}
	switch o := c.object(); {
	case o != nil:
		c.encoder().appendBoxed(o, name, c.db.engine.store.Hash(name), value)
	case c.tag.encoding() == packed && c.encoder().encodingWith(name, value, false) == packed:
		c.packing().put(span{start: len(c.value), end: len(c.value)}, name, c.encoder().packable(value))
	default:
		c.encoder().putCompact(name, value)
	}
}

// An outcome is what putting an element did.
type outcome uint8

const (
	unchanged outcome = iota
	replaced
	inserted
)

// outcomeOf says what putting a value will do. To WATCH, rewriting a field is a change even if the
// value is the same, and rewriting a score is not.
func (c encoder) outcomeOf(found bool, old, value []byte) outcome {
	switch {
	case !found:
		return inserted
	case c.kind == Set || c.kind == SortedSet && ScoreOf(old) == ScoreOf(value):
		return unchanged
	}
	return replaced
}

// Remove deletes a name and reports whether it was there. Call Trim after the last removal.
func (c *Collection) Remove(name []byte) bool {
	if o := c.object(); o != nil {
		ref := o.table.Find(name, c.db.engine.store.Hash(name))
		if ref == 0 {
			return false
		}
		c.report(Removed, name)
		if c.kind == SortedSet {
			o.order.remove(c.db.engine.store, ref)
		}
		o.table.Remove(ref)
	} else {
		s, found := c.packing().find(name)
		if !found {
			return false
		}
		c.report(Removed, name)
		c.packing().cut(s, 1)
	}
	c.Touch()
	return true
}

// Trim deletes the key if it is now empty, and shrinks its table if that is sparse. How often a
// command trims decides which size the table ends on.
func (c *Collection) Trim() {
	if c.Len() == 0 {
		c.Delete()
	} else if o := c.object(); o != nil {
		o.table.Shrink()
	}
}
