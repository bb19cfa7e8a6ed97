package picture

import (
	"math/bits"
	"slices"

	"scansh/highlight"
	"scansh/repl/session/walk"
)

const (
	leftMargin  = 2
	rightMargin = 6 // for the names of the last keys to run into
	lineUnit    = 32
)

// LongestName is the most columns that a name takes in a picture.
const LongestName = 14

// A ruler maps the line, from 0 to 1, to a screen's columns. It cuts the line into a power of two of
// parts, so that a key is never drawn on the wrong side of a wall.
type ruler struct {
	width int // in columns
	parts int
	room  int // from the start of the line to the edge of the screen
}

func newRuler(screenWidth int) ruler {
	width := max(1, (screenWidth-leftMargin-rightMargin)/lineUnit) * lineUnit
	return ruler{width: width, parts: min(slots, 1<<(bits.Len(uint(width))-1)), room: screenWidth - leftMargin}
}

// start returns the first column of a part.
func (r ruler) start(part int) int { return part * r.width / r.parts }

func (r ruler) column(position float64) int { return r.start(int(position * float64(r.parts))) }

// tallies sums a census for each part.
func (r ruler) tallies(c *Census) []Tally {
	parts := make([]Tally, r.parts)
	for slot := range c.Tallies {
		parts[slot*r.parts/slots].add(&c.Tallies[slot])
	}
	return parts
}

// A spot is where a key is drawn. Rows count up from the floor.
type spot struct {
	Key
	column, row int
	label       string // empty if there is no room for its name
}

// place gives each of a census's keys a spot, with as many names as fit, or returns false if even
// their marks do not. A key's row depends on no mark and on no newer key, so it holds still during a walk.
func (r ruler) place(c *Census, rows int) (_ []spot, fits bool) {
	if c.Listed == nil {
		return nil, false
	}
	keys := slices.Clone(c.Listed)
	slices.SortStableFunc(keys, func(a, b Key) int { return rank(a.IsNew) - rank(b.IsNew) })
	for _, isNamed := range []func(Key) bool{
		func(Key) bool { return true },
		func(k Key) bool { return !k.IsNew },
		func(Key) bool { return false },
	} {
		if spots, fits := r.pack(keys, rows, isNamed); fits {
			return spots, true
		}
	}
	return nil, false
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// pack puts each key in the lowest row that has room for it.
func (r ruler) pack(keys []Key, rows int, isNamed func(Key) bool) (_ []spot, fits bool) {
	taken := make([]bool, rows*r.room)
	spots := make([]spot, len(keys))
	for i, k := range keys {
		s, width := spot{Key: k, column: r.column(k.Position)}, 1
		if isNamed(k) {
			s.label = highlight.ClipName([]byte(k.Name), min(LongestName, r.room-s.column-highlight.Width("● ")))
			width = min(highlight.Width("● "+s.label+" "), r.room-s.column)
		}
		for s.row < rows && slices.Contains(taken[s.row*r.room+s.column:][:width], true) {
			s.row++
		}
		if s.row == rows {
			return nil, false
		}
		for j := range width {
			taken[s.row*r.room+s.column+j] = true
		}
		spots[i] = s
	}
	return spots, true
}

// stackOrder is the order of marks in a column, from the floor up. The surprises are on top.
var stackOrder = []walk.Mark{
	walk.MarkReturned, walk.MarkToCome, walk.MarkUnknown, walk.MarkAdded, walk.MarkTwice, walk.MarkMissed,
}

// wanted counts the elements that pass the filter.
func (t *Tally) wanted() (n int) {
	for _, mark := range stackOrder {
		n += t[mark]
	}
	return n
}

// scaleFor returns how many elements a mark must stand for, if the tallest part is to fit in rows.
func scaleFor(parts []Tally, rows int, count func(*Tally) int) int {
	tallest := 1
	for i := range parts {
		tallest = max(tallest, count(&parts[i]))
	}
	return (tallest + rows - 1) / rows
}

// stack returns the marks that sum up a tally, from the floor up. Each kind that is there gets at least
// one, so that a single missed key shows among a million.
func stack(t *Tally, scale, rows int) []walk.Mark {
	var shares Tally
	height := 0
	for _, mark := range stackOrder {
		if t[mark] > 0 {
			shares[mark] = max(1, (t[mark]+scale/2)/scale)
			height += shares[mark]
		}
	}
	for ; height > rows; height-- {
		shares[slices.Index(shares[:], slices.Max(shares[:]))]--
	}
	marks := make([]walk.Mark, 0, height)
	for _, mark := range stackOrder {
		for range shares[mark] {
			marks = append(marks, mark)
		}
	}
	return marks
}
