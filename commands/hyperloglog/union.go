package hyperloglog

import "encoding/binary"

// A Union holds the highest rank that several sketches have in each register. The zero Union is empty.
type Union struct {
	ranks    [registerCount]uint8
	hasDense bool
}

// Include adds a sketch to the union.
func (u *Union) Include(s Sketch) error {
	if !s.IsSparse() {
		u.includeDense(s)
		return nil
	}
	return s.eachRun(func(index int, r run) {
		for i := 0; r.rank > 0 && i < r.length; i++ {
			u.ranks[index+i] = max(u.ranks[index+i], r.rank)
		}
	})
}

func (u *Union) includeDense(s Sketch) {
	u.hasDense = true
	for index := 0; index < registerCount; index += 4 {
		a, b, c, d := s.fourRegisters(index)
		ranks := u.ranks[index : index+4]
		ranks[0], ranks[1], ranks[2], ranks[3] = max(ranks[0], a), max(ranks[1], b), max(ranks[2], c), max(ranks[3], d)
	}
}

// Count returns the estimate for all the sketches together.
func (u *Union) Count() int64 {
	var t tally
	for index := 0; index < registerCount; index += 4 {
		ranks := u.ranks[index : index+4]
		t.add(ranks[0], ranks[1], ranks[2], ranks[3])
	}
	return t.estimate()
}

// StoreIn makes a sketch that the union includes equal to it. It stays sparse only if all of them were.
func (u *Union) StoreIn(s *Sketch) error {
	s.MarkStale()
	if u.hasDense {
		*s = u.denseAfter((*s)[:headerSize])
		return nil
	}
	for index := 0; index < registerCount; index++ {
		switch rest := u.ranks[index:]; {
		case len(rest) >= 8 && binary.LittleEndian.Uint64(rest) == 0: // Most are empty.
			index += 7
		case rest[0] > 0:
			if _, err := s.raise(index, rest[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

// denseAfter returns the union as a new dense sketch, with the rest of its header from another's.
func (u *Union) denseAfter(header []byte) Sketch {
	s := make(Sketch, denseSize)
	copy(s, header)
	s[layoutAt] = dense
	for index := 0; index < registerCount; index += 4 {
		ranks := u.ranks[index : index+4]
		s.setFourRegisters(index, ranks[0], ranks[1], ranks[2], ranks[3])
	}
	return s
}
