package engine

import "math"

// DefaultMaxMemory is the limit on memory unless another is set.
const DefaultMaxMemory = 4 << 30

// A loan is memory that counts against MaxMemory, but is given up before any write is refused.
type loan struct {
	size   int64
	recall func()
}

// Lend sets the size of the one loan. recall must free that memory, and set the size to 0.
func (e *Engine) Lend(size int64, recall func()) { e.loan = loan{size, recall} }

// ReserveCopy counts a copy of the data against the limit, in place of any earlier one. If there is no
// room, it changes nothing and returns false.
func (e *Engine) ReserveCopy() bool {
	growth := e.store.Used() - e.reserved
	if growth > max(e.Room(), 0) {
		return false
	}
	e.MakeRoom(growth + e.loan.size) // What is lent is copied too, or else recalled.
	e.reserved = e.store.Used() + e.loan.size
	return true
}

// TakeReserve is for an engine that takes another's place, while the copy stays.
func (e *Engine) TakeReserve(from *Engine) { e.reserved = from.reserved }

// RoomForCopies returns what each of so many passing copies may take, and whether that holds the data.
func (e *Engine) RoomForCopies(copies int) (each int64, isEnough bool) {
	each = (e.Room() - e.loan.size) / int64(copies)
	return each, e.store.Used()+e.loan.size <= each
}

// UsedMemory returns the bytes that the data takes, and any that are reserved.
func (e *Engine) UsedMemory() int64 { return e.store.Used() + e.reserved }

// Room returns how far UsedMemory is below the limit.
func (e *Engine) Room() int64 {
	if e.MaxMemory == 0 {
		return math.MaxInt64
	}
	return e.MaxMemory - e.UsedMemory()
}

// MakeRoom reports whether size more bytes fit. It recalls the loan if that is in their way.
func (e *Engine) MakeRoom(size int64) bool {
	room := e.Room()
	if e.loan.size > 0 && size > room-e.loan.size {
		e.loan.recall()
	}
	return size <= room
}

// OutOfMemory reports whether writes must be refused.
func (e *Engine) OutOfMemory() bool { return !e.MakeRoom(0) || e.store.Exhausted() }

// MayHold reports whether a transaction may hold size bytes beside the data. A small one always may,
// so that it can delete keys when memory is full.
func (e *Engine) MayHold(size int) bool {
	const small = 1 << 20
	return int64(size) <= min(small, e.MaxMemory) || e.MakeRoom(int64(size))
}
