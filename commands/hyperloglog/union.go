package hyperloglog

// A Union holds the highest rank that several sketches have in each register. The zero Union is empty.
type Union struct {
	ranks    [registerCount]uint8
	hasDense bool
}

// Include adds a sketch to the union.
func (u *Union) Include(s Sketch) error {
	if s[layoutAt] == dense {
		u.includeDense(s)
		return nil
	}
	index := 0
	for at := headerSize; at < len(s); {
		var r run
		r, at = s.runAt(at)
		if index+r.length > registerCount {
			return ErrCorrupt
		}
		for i := 0; r.rank > 0 && i < r.length; i++ {
			u.ranks[index+i] = max(u.ranks[index+i], r.rank)
		}
		index += r.length
	}
	if index != registerCount {
		return ErrCorrupt
	}
	return nil
}

func (u *Union) includeDense(s Sketch) {
	u.hasDense = true
	for index := 0; index < registerCount; index += 4 {
		_, value, _ := s.group(index)
		ranks := u.ranks[index : index+4]
		ranks[0] = max(ranks[0], uint8(value&registerMask))
		ranks[1] = max(ranks[1], uint8(value>>registerBits&registerMask))
		ranks[2] = max(ranks[2], uint8(value>>(2*registerBits)&registerMask))
		ranks[3] = max(ranks[3], uint8(value>>(3*registerBits)))
	}
}

// Count returns the estimate for all the sketches together.
func (u *Union) Count() int64 {
	var withRank histogram
	for _, rank := range &u.ranks {
		withRank[rank&registerMask]++
	}
	return withRank.estimate()
}

// StoreIn makes a sketch that the union includes equal to it. It stays sparse only if all of them were.
func (u *Union) StoreIn(s *Sketch) error {
	s.MarkStale()
	if u.hasDense {
		*s = u.denseAfter((*s)[:headerSize])
		return nil
	}
	for index, rank := range &u.ranks {
		if rank == 0 {
			continue
		}
		if _, err := s.raise(index, rank); err != nil {
			return err
		}
	}
	return nil
}

// denseAfter returns the union as a new dense sketch, with the rest of its header from another's.
func (u *Union) denseAfter(header []byte) Sketch {
	s := make(Sketch, denseSize)
	copy(s, header)
	s[layoutAt] = dense
	for index, rank := range &u.ranks {
		s.setRegister(index, rank)
	}
	return s
}
