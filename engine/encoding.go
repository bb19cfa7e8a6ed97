package engine

import "scansh/engine/dict"

// An encoder puts elements into a collection in each of its encodings, and moves it from one to the next.
type encoder struct{ *Collection }

func (c *Collection) encoder() encoder { return encoder{c} }

func (c encoder) create(first []byte) {
	enc := packed
	if c.kind == Set {
		if _, isInt := ParseInt(first); isInt && int64(c.expected) <= c.entryLimit(intset) {
			enc = intset
		}
	}
	clear(c.record().reset(newTag(c.kind, enc), packedHeader, NoDeadline))
	if c.kind == SortedSet && int64(len(first)) > c.db.engine.Limits.SortedSet.Value {
		c.boxing().box(c.kind, c.tabulate(c.expected)) // Only a sorted set looks at its first member's length this early.
	}
	c.Expect(c.expected)
	const lengthsPerElement, mostReserved = 2, 4 << 10
	if c.tag.encoding() == packed && c.expectedBytes > 0 && c.expectedBytes <= mostReserved {
		c.load(c.db.keys.Reserve(c.ref, c.expectedBytes+c.expected*lengthsPerElement))
	}
}

func (c encoder) entryLimit(enc encoding) int64 {
	if enc == intset {
		return c.db.engine.Limits.IntsetEntries
	}
	return c.db.engine.Limits.For(c.kind).Entries
}

// putCompact is Put for a collection with no table yet.
func (c encoder) putCompact(name, value []byte) outcome {
	s, found := c.packing().find(name)
	result := c.outcomeOf(found, s.value, value)
	if result == unchanged {
		return result
	}
	enc := c.encodingWith(name, value, found)
	switch {
	case enc == boxed:
		room := c.Len()
		if c.kind == Set { // Only a set counts the member that makes it convert.
			room++
		}
		o := c.tabulate(room)
		c.boxing().box(c.kind, o)
		if o.table.Len() == 0 { // The record did not get shorter, so it still has the room that create reserved.
			c.load(c.db.keys.Reserve(c.ref, 0))
		}
		return c.putBoxed(o, name, value)
	case enc == intset:
		c.packing().putInteger(s, name)
		return result
	case c.kind == SortedSet:
		if found {
			c.packing().cut(s, 1)
		}
		value = c.packable(value)
		s = c.packing().gapAfter(func(other, score []byte) bool { return precedes(ScoreOf(score), other, ScoreOf(value), name) })
	case enc != c.tag.encoding():
		c.record().setEncoding(enc)
		s = c.packing().spanAt(c.Len())
	}
	c.packing().put(s, name, value)
	return result
}

// encodingWith returns the encoding that a compact collection needs if it is to hold this element.
func (c encoder) encodingWith(name, value []byte, replacing bool) encoding {
	enc, count, longest := c.tag.encoding(), c.packing().count(), len(name)
	if !replacing {
		count++
	}
	switch {
	case c.kind == SortedSet && replacing:
		return enc
	case c.kind == Hash:
		longest = max(longest, len(c.unstamped(value)))
	case enc == intset:
		if _, isInt := ParseInt(name); isInt {
			longest = 0
			break
		}
		enc = packed
		for s := range c.packing().spans() {
			longest = max(longest, len(s.name))
		}
	}
	if int64(count) > c.entryLimit(enc) || int64(longest) > c.db.engine.Limits.For(c.kind).Value {
		return boxed
	}
	return enc
}

// tabulate returns a copy of the elements in a table that fits them, or fits n if that is more.
func (c encoder) tabulate(n int) *object {
	store := c.db.engine.store
	o := &object{table: store.NewTable(max(n, c.Len()))}
	if c.kind == SortedSet {
		o.order = new(order)
	}
	source := c.object()
	appendRecord := func(ref dict.Ref) {
		name, value := store.Record(ref).Fields()
		c.appendBoxed(o, name, store.Record(ref).Hash(), value)
	}
	switch {
	case source == nil:
		for s := range c.packing().spans() {
			c.appendBoxed(o, s.name, store.Hash(s.name), s.value)
		}
	case c.kind == SortedSet:
		for r := range c.Ranking().ranks().Range(0, c.Len(), false) {
			appendRecord(r.ref)
		}
	default:
		for ref := range source.table.All() {
			appendRecord(ref)
		}
	}
	return o
}

func (c encoder) appendBoxed(o *object, name []byte, hash uint32, value []byte) {
	ref, room := o.table.Insert(name, hash, 0, len(value))
	copy(room, value)
	if c.kind == SortedSet {
		o.order.add(c.db.engine.store, ranked{ScoreOf(value), ref})
	}
}

func (c encoder) putBoxed(o *object, name, value []byte) outcome {
	store := c.db.engine.store
	hash := store.Hash(name)
	ref, result := o.table.Find(name, hash), inserted
	var room []byte
	if ref == 0 {
		ref, room = o.table.Insert(name, hash, 0, len(value))
	} else {
		_, old := store.Record(ref).Fields()
		result = c.outcomeOf(true, old, value)
		if result == unchanged {
			return result
		}
		if c.kind == SortedSet {
			o.order.remove(store, ref)
		}
		ref, room = o.table.Splice(ref, 0, len(old), len(value))
	}
	copy(room, value)
	if c.kind == SortedSet {
		o.order.add(store, ranked{ScoreOf(value), ref})
	}
	return result
}
