package hyperloglog

import "slices"

// The sparse layout lists runs of registers that have the same rank. Each field holds its number less one.
//
//	00llllll           up to 64 registers of rank 0
//	01llllll llllllll  up to 16,384 registers of rank 0
//	1rrrrrll           up to 4 registers of a rank up to 32
const (
	longFlag   = 0x40
	rankedFlag = 0x80

	longestShortRun   = 64
	longestRankedRun  = 4
	highestSparseRank = 32

	// LargestSparse is the default of Redis's hll-sparse-max-bytes. A sketch that outgrows it becomes dense.
	LargestSparse = 3000
)

// A run is a stretch of registers with one rank.
type run struct {
	rank   uint8
	length int
}

// runAt reads the run at an offset, and returns the offset of the next.
func (s Sketch) runAt(at int) (r run, next int) {
	first := s[at]
	switch {
	case first >= rankedFlag:
		return run{first>>2&31 + 1, int(first&3) + 1}, at + 1
	case first < longFlag:
		return run{0, int(first) + 1}, at + 1
	case at+1 == len(s): // cut short, so the missing byte counts as zero
		return run{0, int(first-longFlag)<<8 + 1}, at + 1
	}
	return run{0, int(first-longFlag)<<8 + int(s[at+1]) + 1}, at + 2
}

// eachRun shows visit every run, with the index of its first register.
func (s Sketch) eachRun(visit func(index int, r run)) error {
	index := 0
	for at := headerSize; at < len(s); {
		var r run
		r, at = s.runAt(at)
		if index+r.length > registerCount {
			return ErrCorrupt
		}
		visit(index, r)
		index += r.length
	}
	if index != registerCount {
		return ErrCorrupt
	}
	return nil
}

// appendTo writes the run, unless it is empty.
func (r run) appendTo(s []byte) []byte {
	switch stored := r.length - 1; {
	case r.length == 0:
		return s
	case r.rank > 0:
		return append(s, rankedFlag|(r.rank-1)<<2|byte(stored))
	case r.length <= longestShortRun:
		return append(s, byte(stored))
	default:
		return append(s, longFlag|byte(stored>>8), byte(stored))
	}
}

// raiseSparse cuts the run that holds a register into the part before it, the register, and the part after.
func (s *Sketch) raiseSparse(index int, rank uint8) (changed bool, err error) {
	if rank > highestSparseRank {
		return s.raiseAsDense(index, rank)
	}
	previous, at, before := s.find(index)
	if at == len(*s) {
		return false, ErrCorrupt
	}
	old, end := s.runAt(at)
	if old.rank >= rank {
		return false, nil
	}
	parts := run{old.rank, before}.appendTo(make([]byte, 0, 5))
	parts = run{rank, 1}.appendTo(parts)
	parts = run{old.rank, old.length - before - 1}.appendTo(parts)
	if growth := len(parts) - (end - at); growth > 0 && len(*s)+growth > LargestSparse {
		return s.raiseAsDense(index, rank)
	}
	*s = slices.Replace(*s, at, end, parts...)
	s.joinRuns(previous)
	s.MarkStale()
	return true, nil
}

func (s *Sketch) raiseAsDense(index int, rank uint8) (changed bool, err error) {
	if err := s.makeDense(); err != nil {
		return false, err
	}
	return s.raise(index, rank)
}

// oneByteLengths has the length of each run of one byte, and 0 for a byte that starts a longer one.
// Looking it up spares find a branch that the processor cannot guess.
var oneByteLengths = func() (lengths [256]uint8) {
	for first := range lengths {
		if r, next := (Sketch{byte(first), 0}).runAt(0); next == 1 {
			lengths[first] = uint8(r.length)
		}
	}
	return lengths
}()

// find returns the offsets of the run that holds a register and of the run before that, if there is
// one. It also returns how many registers of the run come before that register.
func (s Sketch) find(index int) (previous, at, before int) {
	previous, at = headerSize, headerSize
	for at < len(s) {
		length, next := int(oneByteLengths[s[at]]), at+1
		if length == 0 {
			var long run
			long, next = s.runAt(at)
			length = long.length
		}
		if index < length {
			break
		}
		index -= length
		previous, at = at, next
	}
	return previous, at, index
}

// joinRuns joins neighbours of one rank near a change. It looks only as far as Redis does, or the bytes would differ.
func (s *Sketch) joinRuns(at int) {
	const attempts = 5
	for range attempts {
		r, next := s.runAt(at)
		if next == len(*s) {
			return
		}
		following, end := s.runAt(next)
		r.length += following.length
		if r.rank == 0 || r.rank != following.rank || r.length > longestRankedRun {
			at = next
			continue
		}
		*s = slices.Replace(*s, at, end, r.appendTo(make([]byte, 0, 1))...)
	}
}
