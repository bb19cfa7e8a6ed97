// Package hyperloglog estimates how many different elements were added to a sketch. A sketch is a
// string in Redis's format, byte for byte, so it gives the same counts here and on a server.
//
// An element's hash picks one of 16,384 registers and gives a rank: one more than the number of zero
// bits that the rest of the hash ends in. Each register keeps the highest rank that it has seen.
//
//	"HYLL" | layout (1) | unused (3) | last count (8, little-endian; top bit set if stale) | registers
//
// The dense layout has six bits for each register, lowest bit first. sparse.go has the other.
package hyperloglog

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	indexBits     = 14
	registerCount = 1 << indexBits
	registerBits  = 6
	registerMask  = 1<<registerBits - 1

	magic      = "HYLL"
	layoutAt   = 4
	countAt    = 8
	headerSize = 16
	denseSize  = headerSize + registerCount*registerBits/8

	dense, sparse = 0, 1
	staleBit      = 0x80 // in the header's last byte
)

// ErrCorrupt says that the runs of a sparse sketch do not cover exactly its registers.
var ErrCorrupt = errors.New("corrupt sketch")

// A Sketch is the stored form. Its methods change it in place where they can, and need IsValid to hold.
type Sketch []byte

// New returns a sketch of no elements.
func New() Sketch {
	s := make(Sketch, headerSize)
	copy(s, magic)
	s[layoutAt] = sparse
	return run{length: registerCount}.appendTo(s)
}

// IsValid reports whether a string has the header of a sketch and, if that says dense, the length too.
func (s Sketch) IsValid() bool {
	if len(s) < headerSize || !bytes.HasPrefix(s, []byte(magic)) {
		return false
	}
	return s[layoutAt] == sparse || s[layoutAt] == dense && len(s) == denseSize
}

// IsStale reports whether Count has to work the count out, and will change the sketch to keep it.
func (s Sketch) IsStale() bool { return s[headerSize-1]&staleBit != 0 }

// MarkStale discards the count that the sketch keeps.
func (s Sketch) MarkStale() { s[headerSize-1] |= staleBit }

// Count returns the estimate.
func (s Sketch) Count() (int64, error) {
	if s.IsStale() {
		var u Union
		if err := u.Include(s); err != nil {
			return 0, err
		}
		binary.LittleEndian.PutUint64(s[countAt:], uint64(u.Count()))
	}
	return int64(binary.LittleEndian.Uint64(s[countAt:])), nil
}

// Add counts an element, and reports whether that changed a register.
func (s *Sketch) Add(element []byte) (changed bool, err error) { return s.raise(place(element)) }

// raise gives a register a rank, unless it has one as high.
func (s *Sketch) raise(index int, rank uint8) (changed bool, err error) {
	if (*s)[layoutAt] == sparse {
		return s.raiseSparse(index, rank)
	}
	if s.register(index) >= rank {
		return false, nil
	}
	s.setRegister(index, rank)
	s.MarkStale()
	return true, nil
}

// group returns the three bytes of a dense sketch that a register shares with three others, as they
// are stored and as a number, and the register's shift in that number.
func (s Sketch) group(index int) (stored []byte, value uint32, shift int) {
	stored = s[headerSize+index/4*3:][:3]
	return stored, uint32(stored[0]) | uint32(stored[1])<<8 | uint32(stored[2])<<16, index % 4 * registerBits
}

func (s Sketch) register(index int) uint8 {
	_, value, shift := s.group(index)
	return uint8(value >> shift & registerMask)
}

func (s Sketch) setRegister(index int, rank uint8) {
	stored, value, shift := s.group(index)
	value = value&^(registerMask<<shift) | uint32(rank)<<shift
	stored[0], stored[1], stored[2] = byte(value), byte(value>>8), byte(value>>16)
}

// makeDense changes a sparse sketch to the dense layout.
func (s *Sketch) makeDense() error {
	var u Union
	if err := u.Include(*s); err != nil {
		return err
	}
	*s = u.denseAfter((*s)[:headerSize])
	return nil
}
