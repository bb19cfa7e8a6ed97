package hyperloglog

// A Union holds the highest rank that several sketches have in each register. The zero Union is empty.
type Union struct {
	ranks    [registerCount / 8]octet
	hasDense bool
}

// Include adds a sketch to the union.
func (u *Union) Include(s Sketch) error {
	if !s.IsSparse() {
		u.includeDense(s)
		return nil
	}
	return s.eachRun(func(index int, r run) {
		for i := index; r.rank > 0 && i < index+r.length; i++ {
			u.ranks[i/8] = u.ranks[i/8].higher(octet(r.rank) << (i % 8 * 8))
		}
	})
}

func (u *Union) includeDense(s Sketch) {
	u.hasDense = true
	for i := range u.ranks {
		u.ranks[i] = u.ranks[i].higher(s.octetAt(i * 8))
	}
}

// Count returns the estimate for all the sketches together.
func (u *Union) Count() int64 {
	var t tally
	for _, ranks := range &u.ranks {
		t.add(ranks)
	}
	return t.estimate()
}

// StoreIn makes a sketch that the union includes equal to it. It stays sparse only if all of them were.
func (u *Union) StoreIn(s *Sketch) error {
	s.MarkStale()
	if u.hasDense {
		u.storeDense(s)
		return nil
	}
	for i, ranks := range &u.ranks {
		for index := i * 8; ranks != 0; index, ranks = index+1, ranks>>8 {
			if uint8(ranks) == 0 {
				continue
			}
			if _, err := s.raise(index, uint8(ranks)); err != nil {
				return err
			}
		}
	}
	return nil
}

// storeDense gives a sketch the dense layout and the union's registers. The rest of its header stays.
func (u *Union) storeDense(s *Sketch) {
	if s.IsSparse() {
		header := (*s)[:headerSize]
		*s = make(Sketch, denseSize)
		copy(*s, header)
		(*s)[layoutAt] = dense
	}
	for i, ranks := range &u.ranks {
		s.setOctet(i*8, ranks)
	}
}
