package picture

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"scansh/highlight"
	"scansh/repl/session/walk"
)

const (
	leftMargin  = 2
	rightMargin = 6 // for the labels of the cursor and the pointer to run into
	lineUnit    = 32
)

// LongestName is the most columns that a name takes in a picture.
const LongestName = 14

// A ruler maps the line, from 0 to 1, to a screen's columns. It cuts the line into a power of two of
// parts, each with a column for a wall and one for marks.
type ruler struct {
	width int // in columns
	parts int
	room  int // from the start of the line to the edge of the screen
}

func newRuler(screenWidth int) ruler {
	width := max(1, (screenWidth-leftMargin-rightMargin)/lineUnit) * lineUnit
	return ruler{width: width, parts: min(slots, 1<<(bits.Len(uint(width/2))-1)), room: screenWidth - leftMargin}
}

// start returns the first column of a part.
func (r ruler) start(part int) int { return part * r.width / r.parts }

// column returns where the mark of a key at a position goes.
func (r ruler) column(position float64) int { return r.start(int(position*float64(r.parts))) + 1 }

// hasWalls reports whether a table's buckets are few enough to draw.
func (r ruler) hasWalls(table walk.Table) bool {
	_, size := table.Shape.Sizes()
	return size <= r.parts
}

// bucketAround returns the columns that a name at a position must stay between, the last one left out.
func (r ruler) bucketAround(table walk.Table, position float64) (left, right int) {
	_, size := table.Shape.Sizes()
	if size == 0 || !r.hasWalls(table) {
		return 0, r.width
	}
	place, parts := int(position*float64(size)), r.parts/size
	return r.start(place * parts), r.start((place + 1) * parts)
}

// tallies sums a census for each part.
func (r ruler) tallies(c *Census) []Tally {
	parts := make([]Tally, r.parts)
	for slot := range c.Tallies {
		parts[slot*r.parts/slots].add(&c.Tallies[slot])
	}
	return parts
}

// A spot is where a key's mark is drawn. Rows count up from the floor.
//
// Its name stands above it, and shifts to stay inside the bucket. The mark does not, so a resize in
// Redis's order leaves it in its column.
type spot struct {
	Key
	column, row int
	label       string // empty if there is no room for its name
	labelColumn int
	isShort     bool // the label is a short name
}

// A detail is how much room names may take.
type detail int

const (
	noNames detail = iota
	shortNames
	fullNames
)

// place gives each of a census's keys a spot, with as many names as fit, or returns false if even
// their marks do not. A key's row depends on no mark, so it holds still during a walk.
func (r ruler) place(c *Census, rows int) (_ []spot, fits bool) {
	if c.Listed == nil {
		return nil, false
	}
	keys := slices.Clone(c.Listed)
	slices.SortStableFunc(keys, func(a, b Key) int { return rank(a.IsNew) - rank(b.IsNew) })
	for _, naming := range []struct{ old, added detail }{
		{fullNames, fullNames}, {shortNames, shortNames}, {shortNames, noNames}, {noNames, noNames},
	} {
		if spots, fits := r.pack(c.Table, keys, rows, naming.old, naming.added); fits {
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

// pack puts each key in the lowest row that has room for it and its name.
func (r ruler) pack(table walk.Table, keys []Key, rows int, old, added detail) (_ []spot, fits bool) {
	taken := make([]bool, (rows+1)*r.room)
	cells := func(s *spot) (mark, label []bool) {
		mark = taken[s.row*r.room+s.column:][:1]
		if s.label != "" { // A blank column follows a name.
			label = taken[(s.row+1)*r.room+s.labelColumn:][:highlight.Width(s.label)+1]
		}
		return mark, label
	}
	spots, sharers := make([]spot, len(keys)), map[string]int{}
	for _, k := range keys {
		sharers[shortName(k.Name)]++
	}
	for i, k := range keys {
		s := spot{Key: k, column: r.column(k.Position)}
		if d := []detail{old, added}[rank(k.IsNew)]; d != noNames {
			r.name(&s, table, d, sharers[shortName(k.Name)] == 1)
		}
		for ; ; s.row++ {
			if s.row+rank(s.label != "") >= rows {
				return nil, false
			}
			if mark, label := cells(&s); !mark[0] && !slices.Contains(label, true) {
				mark[0] = true
				copy(label, slices.Repeat([]bool{true}, len(label)))
				break
			}
		}
		spots[i] = s
	}
	return spots, true
}

// name gives a spot the fullest name that fits in its bucket, if any does. With no walls to tell its
// bucket by, the name says it.
func (r ruler) name(s *spot, table walk.Table, d detail, isShortUnique bool) {
	const leastClipped = 5
	left, right := r.bucketAround(table, s.Position)
	if right-left > 2 {
		left++ // There is room to leave the wall standing.
	}
	full, short := highlight.ClipName([]byte(s.Name), LongestName), shortName(s.Name)
	mayBeShort := isShortUnique && short != ""
	switch room := right - left; {
	case d == fullNames && !r.hasWalls(table):
		s.label = full + " in " + strconv.FormatUint(table.BucketOf(s.Hash), 10)
	case highlight.Width(full) <= room && (d == fullNames || !mayBeShort):
		s.label = full
	case mayBeShort && len(short) <= room:
		s.label, s.isShort = short, short != s.Name
	case room >= leastClipped:
		s.label = highlight.ClipName([]byte(s.Name), room)
	}
	width := highlight.Width(s.label)
	s.labelColumn = max(left, min(s.column-width/2, right-width))
}

var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z]).*?([0-9]+)$`) })

// shortName returns u3 for user:3, and "" for a name that does not go from a letter to a number.
func shortName(name string) string {
	if parts := numbered().FindStringSubmatch(name); parts != nil {
		return parts[1] + parts[2]
	}
	return ""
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
