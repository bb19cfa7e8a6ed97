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

// FieldDeadline returns the last millisecond of a field's life, or NoDeadline. Unlike Get, it finds a
// field that has expired and was not yet removed.
func (c *Collection) FieldDeadline(name []byte) (deadline int64, found bool) {
	stored, found := c.stored(name)
	if !found || !c.isTimed() {
		return NoDeadline, found
	}
	return stampOf(stored), true
}

// AllowDeadlines makes a hash timed, if it exists. It must come before SetFieldDeadline.
func (c *Collection) AllowDeadlines() {
	if !c.Exists() || c.isTimed() {
		return
	}
	if table := c.table(); table != nil {
		for ref := range table.All() {
			_, value := c.db.engine.store.Record(ref).Fields()
			_, stored := table.Splice(ref, len(value), len(value), deadlineSize)
			setStamp(stored, NoDeadline)
		}
	} else {
		c.stampPacked()
	}
	c.setTag(c.tag | timed)
}

func (c *Collection) stampPacked() {
	e := c.db.engine
	packed := e.moving[:0]
	for s := range c.spans() {
		packed = append(binary.AppendUvarint(packed, uint64(len(s.name))), s.name...)
		packed = appendStamped(binary.AppendUvarint(packed, uint64(len(s.value)+deadlineSize)), s.value, NoDeadline)
	}
	copy(c.splice(packedHeader, len(c.value), len(packed)), packed)
	e.moving = packed
}

// SetFieldDeadline makes a stored field expire, or with NoDeadline stops it from expiring.
func (c *Collection) SetFieldDeadline(name []byte, deadline int64) {
	if deadline != NoDeadline {
		c.tabulateIfValkey()
	}
	stored, _ := c.stored(name)
	if c.hasLapsed(stored) { // It was as good as gone, and is back.
		c.report(Removed, name)
		c.report(Added, name)
	}
	setStamp(stored, deadline)
	hasTimer := false
	if !c.HasTable() {
		hasTimer = c.refile(name)
	}
	c.Touch()
	if deadline != NoDeadline && !hasTimer {
		c.scheduleField(name, deadline)
		c.db.pruneFieldTimers()
	}
}

// PersistField takes away a field's deadline, if it has one.
func (c *Collection) PersistField(name []byte) {
	if !c.isTimed() {
		return
	}
	if deadline, _ := c.FieldDeadline(name); deadline != NoDeadline {
		c.SetFieldDeadline(name, NoDeadline)
	}
}

// refile moves a packed field to the place that its deadline gives it. It reports whether another
// field has the same deadline.
func (c *Collection) refile(name []byte) (shared bool) {
	e := c.db.engine
	s, _ := c.findPacked(name)
	e.moving = append(e.moving[:0], s.value...)
	c.cutPacked(s, 1)
	deadline := stampOf(e.moving)
	place := c.gapAfter(func(_, stored []byte) bool {
		other := stampOf(stored)
		shared = other == deadline
		return deadline == NoDeadline || other != NoDeadline && other < deadline
	})
	c.putPacked(place, name, e.moving)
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
func (c *Collection) LiveLen() int { return c.Len() - len(c.lapsedFields()) }

// RemoveLapsed removes every field that has expired, and trims.
func (c *Collection) RemoveLapsed() {
	for _, name := range c.lapsedFields() {
		c.getTimed(name)
	}
}

func (c *Collection) lapsedFields() (names [][]byte) {
	if !c.isTimed() || !c.db.fieldTimers.isDue(&c.db.engine.Clock) {
		return nil
	}
	c.eachStored(func(name, stored []byte) bool {
		if c.hasLapsed(stored) {
			names = append(names, slices.Clone(name))
		}
		return true
	})
	return names
}
