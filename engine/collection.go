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
	return func(yield func(name, value []byte) bool) {
		if o := c.object(); o != nil {
			for ref := range o.table.All() {
				if !yield(c.db.engine.store.Record(ref).Fields()) {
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
}

// Random picks an element of a collection that is not empty.
func (c *Collection) Random() (name, value []byte) {
	e := c.db.engine
	if o := c.object(); o != nil {
		return e.store.Record(o.table.Random(e.Random)).Fields()
	}
	skip := e.Random.IntN(c.Len())
	for s := range c.spans() {
		if skip--; skip < 0 {
			return s.name, s.value
		}
	}
	return nil, nil
}

// Expect announces that a command is about to put n elements. If that is more than the collection
// could pack, it gets a table of that size at once, even if many of them turn out to be repeats.
func (c *Collection) Expect(n int) {
	c.expected = n
	if c.Exists() && c.object() == nil && int64(n) > c.entryLimit(c.tag.encoding()) {
		c.box(c.kind, c.tabulate(n))
	}
}

// Put sets the value of a name, and reports whether the name is new.
func (c *Collection) Put(name, value []byte) (added bool) {
	if !c.Exists() {
		c.create(name)
	}
	if o := c.object(); o != nil {
		added = c.putBoxed(o, name, value)
	} else {
		added = c.putCompact(name, value)
	}
	if added {
		c.report(Added, name)
	}
	if added || c.kind != Set {
		c.Touch()
	}
	return added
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
		c.cutPacked(s)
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
func (c *Collection) putCompact(name, value []byte) (added bool) {
	s, found := c.findPacked(name)
	if found && c.kind == Set {
		return false
	}
	enc := c.encodingWith(name, value, found)
	switch {
	case enc == boxed:
		o := c.tabulate(0)
		c.box(c.kind, o)
		return c.putBoxed(o, name, value)
	case enc == intset:
		n, _ := ParseInt(name)
		s = c.gapAfter(func(other, _ []byte) bool {
			m, _ := ParseInt(other)
			return m < n
		})
	case c.kind == SortedSet:
		if found {
			c.cutPacked(s)
		}
		if ScoreOf(value) == 0 { // A listpack keeps whole scores as integers, which have no -0.
			value = make([]byte, len(value))
		}
		s = c.gapAfter(func(other, score []byte) bool { return precedes(ScoreOf(score), other, ScoreOf(value), name) })
	case enc != c.tag.encoding():
		c.setEncoding(enc)
	}
	c.putPacked(s, name, value)
	return !found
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

func (c *Collection) putBoxed(o *object, name, value []byte) (added bool) {
	store := c.db.engine.store
	hash := store.Hash(name)
	ref := o.table.Find(name, hash)
	var room []byte
	if added = ref == 0; added {
		ref, room = o.table.Insert(name, hash, 0, len(value))
	} else {
		if c.kind == SortedSet {
			c.unrank(o, ref)
		}
		_, old := store.Record(ref).Fields()
		ref, room = o.table.Splice(ref, 0, len(old), len(value))
	}
	copy(room, value)
	if c.kind == SortedSet {
		c.rank(o, ref)
	}
	return added
}
