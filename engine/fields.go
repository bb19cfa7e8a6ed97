package engine

import (
	"encoding/binary"
	"slices"
)

// This file lets the fields of a hash expire.
//
// A hash becomes timed when a command first asks for that, and stays so. Each of its stored values
// then ends in a deadline. While it is packed, its fields lie in the order of their deadlines, with
// those that have none last, as they do in Redis.

// LatestFieldDeadline is the latest deadline that Redis lets a field have.
const LatestFieldDeadline int64 = 1<<46 - 1

// A FieldExpiry reads and changes the deadlines of a hash's fields.
type FieldExpiry struct{ *Collection }

// FieldExpiry returns the deadlines of a hash.
func (c *Collection) FieldExpiry() FieldExpiry { return FieldExpiry{c} }

func (k *Key) isTimed() bool { return k.tag&timed != 0 }

// stampSize is the number of bytes that follow each value of a collection.
func (k *Key) stampSize() int { return int(k.tag&timed/timed) * deadlineSize }

// unstamped returns a stored value without its deadline.
func (k *Key) unstamped(stored []byte) []byte { return stored[:len(stored)-k.stampSize()] }

func stampOf(stored []byte) int64 {
	return int64(binary.LittleEndian.Uint64(stored[len(stored)-deadlineSize:]))
}

func setStamp(stored []byte, deadline int64) {
	binary.LittleEndian.PutUint64(stored[len(stored)-deadlineSize:], uint64(deadline))
}

// appendStamped appends a value as a timed hash stores it.
func appendStamped(stored, value []byte, deadline int64) []byte {
	return binary.LittleEndian.AppendUint64(append(stored, value...), uint64(deadline))
}

func (c *Collection) hasLapsed(stored []byte) bool {
	return c.isTimed() && c.db.engine.Clock.Passed(stampOf(stored))
}

// Of returns the last millisecond of a field's life, or NoDeadline. Unlike Get, it finds a
// field that has expired and was not yet removed.
func (f FieldExpiry) Of(name []byte) (deadline int64, found bool) {
	stored, found := f.stored(name)
	if !found || !f.isTimed() {
		return NoDeadline, found
	}
	return stampOf(stored), true
}

// Allow makes a hash timed, if it exists. It must come before Set.
func (f FieldExpiry) Allow() {
	if !f.Exists() || f.isTimed() {
		return
	}
	if table := f.table(); table != nil {
		for ref := range table.All() {
			_, value := f.db.engine.store.Record(ref).Fields()
			_, stored := table.Splice(ref, len(value), len(value), deadlineSize)
			setStamp(stored, NoDeadline)
		}
	} else {
		f.stampPacked()
	}
	f.record().setTag(f.tag | timed)
}

func (f FieldExpiry) stampPacked() {
	e := f.db.engine
	packed := e.moving[:0]
	for s := range f.packing().spans() {
		packed = append(binary.AppendUvarint(packed, uint64(len(s.name))), s.name...)
		packed = appendStamped(binary.AppendUvarint(packed, uint64(len(s.value)+deadlineSize)), s.value, NoDeadline)
	}
	copy(f.record().splice(packedHeader, len(f.value), len(packed)), packed)
	e.moving = packed
}

// Set makes a stored field expire, or with NoDeadline stops it from expiring.
func (f FieldExpiry) Set(name []byte, deadline int64) {
	if deadline != NoDeadline {
		f.encoder().tabulateIfValkey()
	}
	stored, _ := f.stored(name)
	if f.hasLapsed(stored) { // It was as good as gone, and is back.
		f.report(Removed, name)
		f.report(Added, name)
	}
	setStamp(stored, deadline)
	hasTimer := false
	if !f.HasTable() {
		hasTimer = f.refile(name)
	}
	f.Touch()
	if deadline != NoDeadline && !hasTimer {
		f.scheduleField(name, deadline)
		f.db.pruneFieldTimers()
	}
}

// Cancel takes away a field's deadline, if it has one.
func (f FieldExpiry) Cancel(name []byte) {
	if !f.isTimed() {
		return
	}
	if deadline, _ := f.Of(name); deadline != NoDeadline {
		f.Set(name, NoDeadline)
	}
}

// refile moves a packed field to the place that its deadline gives it. It reports whether another
// field has the same deadline.
func (f FieldExpiry) refile(name []byte) (shared bool) {
	e := f.db.engine
	s, _ := f.packing().find(name)
	e.moving = append(e.moving[:0], s.value...)
	f.packing().cut(s, 1)
	deadline := stampOf(e.moving)
	place := f.packing().gapAfter(func(_, stored []byte) bool {
		other := stampOf(stored)
		shared = other == deadline
		return deadline == NoDeadline || other != NoDeadline && other < deadline
	})
	f.packing().put(place, name, e.moving)
	return shared
}

// getTimed is Get for a timed hash.
func (c *Collection) getTimed(name []byte) (value []byte, found bool) {
	stored, found := c.stored(name)
	switch {
	case !found:
		return nil, false
	case !c.hasLapsed(stored):
		return c.unstamped(stored), true
	case !c.db.engine.Looking:
		c.Remove(name)
		c.Trim()
	}
	return nil, false
}

// LiveLen is Len without the fields that have expired and were not yet removed.
func (c *Collection) LiveLen() int { return c.Len() - len(c.FieldExpiry().lapsedFields()) }

// RemoveLapsed removes every field that has expired, and trims.
func (f FieldExpiry) RemoveLapsed() {
	for _, name := range f.lapsedFields() {
		f.getTimed(name)
	}
}

func (f FieldExpiry) lapsedFields() (names [][]byte) {
	if !f.isTimed() || !f.db.fieldTimers.isDue(&f.db.engine.Clock) {
		return nil
	}
	f.eachStored(func(name, stored []byte) bool {
		if f.hasLapsed(stored) {
			names = append(names, slices.Clone(name))
		}
		return true
	})
	return names
}
