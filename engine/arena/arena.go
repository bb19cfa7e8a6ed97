// Package arena allocates blocks of bytes that are named by small integers instead of pointers, so
// that the garbage collector has nothing to trace however much is stored.
//
// A page holds blocks of one size. A freed block is the next to be handed out, and a page with no
// block in use is free to serve another size. A large block is a page of its own.
package arena

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Ref names a block by its page and slot. The zero Ref is never allocated and reads as zeros.
type Ref uint32

const (
	slotBits = 12
	slotMask = 1<<slotBits - 1
	maxPages = 1 << (32 - slotBits)

	smallestBlock = 16
	pageSize      = smallestBlock << slotBits
	largestShared = pageSize / 4

	// Up to finestLimit, sizes step by 4 bytes. Above it, there are 16 sizes to each doubling.
	finestLimit = 128
	classCount  = finestLimit/4 + 7*16
)

type page struct {
	data      []byte
	blockSize uint32
	openAt    int32 // position in its class's list of open pages, while it has room
	slots     uint16
	live      uint16
	untouched uint16 // the first slot that was never handed out
	freed     uint16 // the slot freed last, if live < untouched; each freed block names the one before
	class     uint8
}

// An Arena is a set of blocks. Use New to make one.
type Arena struct {
	pages  []page
	open   [classCount][]uint32 // by size class, the pages with room
	vacant []uint32             // numbers of pages that are gone
	spare  [][]byte             // memory of emptied pages
	slab   []byte               // memory for new pages
	used   int64
}

// New returns an empty arena.
func New() Arena {
	return Arena{pages: []page{{data: make([]byte, smallestBlock), blockSize: smallestBlock}}}
}

// Used returns the total size of the blocks in use, plus what was charged.
func (a *Arena) Used() int64 { return a.used }

// Charge counts memory that the arena's user holds elsewhere. A negative size gives it back.
func (a *Arena) Charge(size int) { a.used += int64(size) }

// Exhausted reports whether Refs are running out. It leaves a wide margin for work in progress.
func (a *Arena) Exhausted() bool { return len(a.pages)-len(a.vacant) > maxPages/2 }

// Bytes returns a block. It may be longer than was asked for.
func (a *Arena) Bytes(ref Ref) []byte {
	p := &a.pages[ref>>slotBits]
	start := uint32(ref&slotMask) * p.blockSize
	return p.data[start : start+p.blockSize]
}

// Alloc returns a block of at least size bytes, with arbitrary contents.
func (a *Arena) Alloc(size int) (Ref, []byte) {
	if size > largestShared {
		a.used += int64(size)
		data := make([]byte, size)
		return Ref(a.addPage(page{data: data, blockSize: uint32(size), slots: 1}) << slotBits), data
	}
	class, blockSize := classOf(size)
	if len(a.open[class]) == 0 {
		a.openPage(a.addPage(page{
			data: a.pageMemory(), class: class, blockSize: blockSize, slots: uint16(pageSize / blockSize),
		}))
	}
	number := a.open[class][len(a.open[class])-1]
	p := &a.pages[number]
	slot := p.untouched
	if p.live < p.untouched {
		slot = p.freed
		p.freed = binary.LittleEndian.Uint16(p.data[uint32(slot)*blockSize:])
	} else {
		p.untouched++
	}
	p.live++
	if p.live == p.slots {
		a.closePage(number)
	}
	a.used += int64(blockSize)
	start := uint32(slot) * blockSize
	return Ref(number<<slotBits | uint32(slot)), p.data[start : start+blockSize]
}

// Free gives a block back.
func (a *Arena) Free(ref Ref) {
	number := uint32(ref >> slotBits)
	p := &a.pages[number]
	a.used -= int64(p.blockSize)
	if p.slots == 1 {
		a.removePage(number)
		return
	}
	if p.live == p.slots {
		a.openPage(number)
	}
	binary.LittleEndian.PutUint16(a.Bytes(ref), p.freed)
	p.freed = uint16(ref & slotMask)
	p.live--
	if p.live == 0 {
		a.closePage(number)
		a.spare = append(a.spare, p.data)
		a.removePage(number)
	}
}

// Roomy returns the size to ask for when a block has outgrown its place. Shared sizes already leave
// room; a large block needs some added, or growing it bit by bit would take quadratic time.
func Roomy(size int) int {
	if size > largestShared {
		return size + size/8
	}
	return size
}

// Clone returns an independent copy in which every Ref means the same.
func (a *Arena) Clone() Arena {
	clone := Arena{pages: slices.Clone(a.pages), vacant: slices.Clone(a.vacant), used: a.used}
	for i := range clone.pages {
		clone.pages[i].data = slices.Clone(clone.pages[i].data)
	}
	for class := range a.open {
		clone.open[class] = slices.Clone(a.open[class])
	}
	return clone
}

func classOf(size int) (class uint8, blockSize uint32) {
	last := uint32(max(size, smallestBlock) - 1)
	if last < finestLimit {
		return uint8(last / 4), last | 3 + 1
	}
	shift := bits.Len32(last) - 5
	return uint8(finestLimit/4 + (shift-4)*16 + int(last>>shift)), (last>>shift + 1) << shift
}

func (a *Arena) pageMemory() []byte {
	if len(a.spare) > 0 {
		return pop(&a.spare)
	}
	// A slab is faster to read, but takes up memory 2 MiB at a time, which only much data makes worthwhile.
	const slabPages = 256
	if len(a.pages) < slabPages {
		return make([]byte, pageSize)
	}
	if len(a.slab) == 0 {
		a.slab = Make[byte](slabPages * pageSize)
	}
	memory := a.slab[:pageSize:pageSize]
	a.slab = a.slab[pageSize:]
	return memory
}

func (a *Arena) addPage(p page) uint32 {
	if len(a.vacant) == 0 {
		a.pages = append(a.pages, p)
		return uint32(len(a.pages) - 1)
	}
	number := pop(&a.vacant)
	a.pages[number] = p
	return number
}

func (a *Arena) removePage(number uint32) {
	a.pages[number] = page{}
	a.vacant = append(a.vacant, number)
}

func (a *Arena) openPage(number uint32) {
	p := &a.pages[number]
	p.openAt = int32(len(a.open[p.class]))
	a.open[p.class] = append(a.open[p.class], number)
}

func (a *Arena) closePage(number uint32) {
	p := &a.pages[number]
	if last := pop(&a.open[p.class]); last != number {
		a.open[p.class][p.openAt] = last
		a.pages[last].openAt = p.openAt
	}
}

func pop[T any](stack *[]T) T {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}
