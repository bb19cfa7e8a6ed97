package engine

import "math"

// DefaultMaxMemory is the limit on memory unless another is set.
const DefaultMaxMemory = 4 << 30

// A Loan is memory that counts against MaxMemory, but is given up before any write is refused.
type Loan struct {
	Size   int64
	Recall func() // frees it, and sets Size to 0
}

// UsedMemory returns the bytes that the data takes, and any that are reserved.
func (e *Engine) UsedMemory() int64 { return e.store.Used() + e.Reserved }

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
	if e.Loan.Size > 0 && size > room-e.Loan.Size {
		e.Loan.Recall()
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
