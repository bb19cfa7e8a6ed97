package engine

import "iter"

// A Collection is a hash, set or sorted set. All three map names to values: a set's values are
// empty, and a sorted set's are scores.
//
// A missing key is an empty collection, and the first Put creates it. It starts out packed, and gets
// a table for good once it passes a limit. Names and values passed in must not be slices of it.
type Collection struct {
	Key
	kind     Type
	expected int
}

// Collection returns the key as a collection. The key must be missing or of that type.
func (k *Key) Collection(t Type) *Collection { return &Collection{Key: *k, kind: t} }

// Len returns the number of elements.
func (c *Collection) Len() int {
	if !c.Exists() {
		return 0
	}
	if o := c.object(); o != nil {
		return o.table.Len()
	}
	return c.packedLen()
}

// Get returns the value of a name.
func (c *Collection) Get(name []byte) (value []byte, found bool) {
	o, store := c.object(), c.db.engine.store
	if o == nil {
		s, found := c.findPacked(name)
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
// The collection must not change meanwhile.
func (c *Collection) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) { c.each(yield) }
}

// each stands apart from All so that All is inlined, and a loop over it allocates nothing.
func (c *Collection) each(yield func(name, value []byte) bool) {
	if o := c.object(); o != nil {
		store := c.db.engine.store
		for ref := range o.table.All() {
			if !yield(store.Record(ref).Fields()) {
				return
			}
		}
		return
	}
	for s := range c.spans() {
		if !yield(s.name, s.value) {
			return
		}
	}
}

// Expect announces that a command is about to put n elements. If that is more than the collection
// could pack, it gets a table of that size at once, even if many of them turn out to be repeats.
func (c *Collection) Expect(n int) {
	c.expected = n
	if c.Exists() && c.object() == nil && int64(n) > c.entryLimit(c.tag.encoding()) {
		c.box(c.kind, c.tabulate(n))
	}
}

// StartPacked creates a missing set in a form that keeps members as they come, even if they are integers.
func (c *Collection) StartPacked() { clear(c.reset(newTag(c.kind, packed), packedHeader, NoDeadline)) }

// StartTable creates a missing collection with a table for n elements.
func (c *Collection) StartTable(n int) { c.box(c.kind, c.tabulate(n)) }

// HasTable reports whether the collection has outgrown its compact form.
func (c *Collection) HasTable() bool { return c.object() != nil }

// Put sets the value of a name, and reports whether the name is new.
func (c *Collection) Put(name, value []byte) (added bool) {
	if !c.Exists() {
		c.create(name)
	}
	var result outcome
	if o := c.object(); o != nil {
		result = c.putBoxed(o, name, value)
	} else {
		result = c.putCompact(name, value)
	}
	if result == inserted {
		c.report(Added, name)
	}
	if result != unchanged {
		c.Touch()
	}
	return result == inserted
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
func (c *Collection) outcomeOf(found bool, old, value []byte) outcome {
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
			c.unrank(o, ref)
		}
		o.table.Remove(ref)
	} else {
		s, found := c.findPacked(name)
		if !found {
			return false
		}
		c.report(Removed, name)
		c.cutPacked(s, 1)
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

func (c *Collection) create(first []byte) {
	enc := packed
	if c.kind == Set {
		if _, isInt := ParseInt(first); isInt && int64(c.expected) <= c.entryLimit(intset) {
			enc = intset
		}
	}
	clear(c.reset(newTag(c.kind, enc), packedHeader, NoDeadline))
	if c.kind == SortedSet && int64(len(first)) > c.db.engine.Limits.SortedSet.Value {
		c.box(c.kind, c.tabulate(c.expected)) // Only a sorted set looks at its first member's length this early.
	}
	c.Expect(c.expected)
}

func (c *Collection) entryLimit(enc encoding) int64 {
	if enc == intset {
		return c.db.engine.Limits.IntsetEntries
	}
	return c.db.engine.Limits.For(c.kind).Entries
}

// putCompact is Put for a collection with no table yet.
func (c *Collection) putCompact(name, value []byte) outcome {
	s, found := c.findPacked(name)
	result := c.outcomeOf(found, s.value, value)
	if result == unchanged {
		return result
	}
	enc := c.encodingWith(name, value, found)
	switch {
	case enc == boxed:
		o := c.tabulate(0)
		c.box(c.kind, o)
		return c.putBoxed(o, name, value)
	case enc == intset:
		c.putInteger(s, name)
		return result
	case c.kind == SortedSet:
		if found {
			c.cutPacked(s, 1)
		}
		if ScoreOf(value) == 0 { // A listpack keeps whole scores as integers, which have no -0.
			value = make([]byte, len(value))
		}
		s = c.gapAfter(func(other, score []byte) bool { return precedes(ScoreOf(score), other, ScoreOf(value), name) })
	case enc != c.tag.encoding():
		c.setEncoding(enc)
		s = c.spanAt(c.Len())
	}
	c.putPacked(s, name, value)
	return result
}

// encodingWith returns the encoding that a compact collection needs if it is to hold this element.
func (c *Collection) encodingWith(name, value []byte, replacing bool) encoding {
	enc, count, longest := c.tag.encoding(), c.packedLen(), len(name)
	if !replacing {
		count++
	}
	switch {
	case c.kind == SortedSet && replacing:
		return enc
	case c.kind == Hash:
		longest = max(longest, len(value))
	case enc == intset:
		if _, isInt := ParseInt(name); isInt {
			longest = 0
			break
		}
		enc = packed
		for s := range c.spans() {
			longest = max(longest, len(s.name))
		}
	}
	if int64(count) > c.entryLimit(enc) || int64(longest) > c.db.engine.Limits.For(c.kind).Value {
		return boxed
	}
	return enc
}

// tabulate returns a copy of the elements in a table that fits them, or fits n if that is more.
func (c *Collection) tabulate(n int) *object {
	o := &object{table: c.db.engine.store.NewTable(max(n, c.Len()))}
	for name, value := range c.All() {
		c.putBoxed(o, name, value)
	}
	return o
}

func (c *Collection) putBoxed(o *object, name, value []byte) outcome {
	store := c.db.engine.store
	hash := store.Hash(name)
	ref, result := o.table.Find(name, hash), inserted
	var room []byte
	if ref == 0 {
		ref, room = o.table.Insert(name, hash, 0, len(value))
	} else {
		_, old := store.Record(ref).Fields()
		if result = c.outcomeOf(true, old, value); result == unchanged {
			return result
		}
		if c.kind == SortedSet {
			c.unrank(o, ref)
		}
		ref, room = o.table.Splice(ref, 0, len(old), len(value))
	}
	copy(room, value)
	if c.kind == SortedSet {
		c.rank(o, ref)
	}
	return result
}
