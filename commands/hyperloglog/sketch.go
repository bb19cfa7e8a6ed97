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
	return s.IsSparse() || s[layoutAt] == dense && len(s) == denseSize
}

// IsSparse reports whether the sketch has the layout whose length varies.
func (s Sketch) IsSparse() bool { return s[layoutAt] == sparse }

// IsStale reports whether Count has to work the count out, and will change the sketch to keep it.
func (s Sketch) IsStale() bool { return s[headerSize-1]&staleBit != 0 }

// MarkStale discards the count that the sketch keeps.
func (s Sketch) MarkStale() { s[headerSize-1] |= staleBit }

// Count returns the estimate.
func (s Sketch) Count() (int64, error) {
	if s.IsStale() {
		var t tally
		if err := s.addTo(&t); err != nil {
			return 0, err
		}
		binary.LittleEndian.PutUint64(s[countAt:], uint64(t.estimate()))
	}
	return int64(binary.LittleEndian.Uint64(s[countAt:])), nil
}

// addTo counts every register in a tally.
func (s Sketch) addTo(t *tally) error {
	if s.IsSparse() {
		return s.eachRun(func(_ int, r run) { t[0][r.rank] += int32(r.length) })
	}
	for index := 0; index < registerCount; index += 8 {
		t.add(s.octetAt(index))
	}
	return nil
}

// Add counts an element, and reports whether that changed a register.
func (s *Sketch) Add(element []byte) (changed bool, err error) { return s.raise(place(element)) }

// raise gives a register a rank, unless it has one as high.
func (s *Sketch) raise(index int, rank uint8) (changed bool, err error) {
	if s.IsSparse() {
		return s.raiseSparse(index, rank)
	}
	first, shift := index-index%8, index%8*8
	ranks := s.octetAt(first)
	if uint8(ranks>>shift) >= rank {
		return false, nil
	}
	s.setOctet(first, ranks&^(0xff<<shift)|octet(rank)<<shift)
	s.MarkStale()
	return true, nil
}

// makeDense changes a sparse sketch to the dense layout.
func (s *Sketch) makeDense() error {
	var u Union
	if err := u.Include(*s); err != nil {
		return err
	}
	u.storeDense(s)
	return nil
}
