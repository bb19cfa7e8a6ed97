package stretch

import (
	"math/bits"
	"slices"

	"scansh/commands/reply"
)

// A split is the rest of a scan, cut into stretches with a cursor each.
//
// A stretch is done when its cursor has reached the start of the next, so they always meet, and the
// last is done only at cursor 0. Its last call runs on into the next stretch. On a quiet server that
// call stops no later than the next stretch's first did, so all the repeats are on that first page.
type split struct {
	line      *Line
	count     int
	stride    int
	longest   uint64 // a call that covers more than this has jumped
	stretches []stretch
	ready     []int  // the stretches whose next call is yet to be made, oldest first
	left      uint64 // of the line
}

type stretch struct {
	at, end    uint64
	cursor     string
	isUnderWay bool
	firstPage  reply.Reader
}

// shortestStretch is in pages. Each stretch wastes half a page, and a call must not come near its length.
const shortestStretch = 8

// MostCursors is how many cursors the rest of the scan has work for.
func (l *Line) MostCursors() int {
	return int(min((l.end()-l.reached)/l.pageWidth/shortestStretch, 1<<16))
}

// Split plans the rest of the scan that Find began. cursors must be from 1 to MostCursors.
// On a page, each name comes in stride values.
func (l *Line) Split(cursors, count, stride int) Plan {
	left := l.end() - l.reached
	width := left / uint64(cursors)
	unit := max(uint64(1)<<bits.Len64(width)>>5, 1) // Round starts have few bits, as real cursors do.
	s := &split{line: l, count: count, stride: stride, longest: width - unit, left: left}
	start := l.reached
	for i := range cursors {
		end := (l.reached + uint64(i+1)*width) / unit * unit
		if i == cursors-1 {
			end = l.end()
		}
		s.stretches = append(s.stretches, stretch{at: start, end: end, cursor: l.cursor(start)})
		s.ready = append(s.ready, i)
		start = end
	}
	return s
}

func (s *split) Next() (Call, bool) {
	if len(s.ready) == 0 {
		return Call{}, false
	}
	i := s.ready[0]
	s.ready = s.ready[1:]
	return Call{Cursor: s.stretches[i].cursor, Count: s.count, part: i}, true
}

func (s *split) Take(call Call, cursor string, names reply.Reader) (reply.Reader, error) {
	this := &s.stretches[call.part]
	to, err := s.line.advance(this.at, cursor, s.longest)
	if err != nil {
		return nil, err
	}
	if !this.isUnderWay {
		this.isUnderWay, this.firstPage = true, slices.Clone(names)
	}
	s.left -= min(to, this.end) - this.at
	this.at, this.cursor = to, cursor
	switch {
	case to < this.end:
		s.ready = append(s.ready, call.part)
	case call.part+1 < len(s.stretches):
		names = without(names, s.stretches[call.part+1].firstPage, s.stride)
	}
	return names, nil
}

func (s *split) Share() float64 { return 1 - float64(s.left)/float64(s.line.end()) }
