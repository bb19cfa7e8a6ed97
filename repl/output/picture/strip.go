package picture

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// A wall is drawn on the left edge of a cell, so it takes no column from the keys.
const (
	wall       = "▏"
	cursorWall = "▎"
)

// stripFrame is the rows of a strip besides its keys: the heading, the pointer, the numbers and the cursor.
const stripFrame = 4

// A strip draws one lane: the table as a line of buckets, and the cursor's way along it.
//
// During a resize it is between two censuses. First the keys come or go, and then the walls and
// whatever must move do so.
type strip struct {
	*prose.Painter
	*canvas
	ruler
	top, rows     int
	before, after *Census
	progress      float64 // from 0 to 1; at 1, before plays no part
	picked        *Key    // nil unless a key is picked, and is in the table
	was           walk.Table
}

// swapShare is how much of an animation the coming and going of keys takes.
const swapShare = 0.25

// moved returns how far the walls and keys have moved, from 0 to 1. They start and stop gently.
func (s *strip) moved() float64 {
	t := max(0, (s.progress-swapShare)/(1-swapShare))
	return t * t * (3 - 2*t)
}

// between returns where something is that moves from one column or row to another.
func (s *strip) between(from, to int) int { return from + int(math.Round(float64(to-from)*s.moved())) }

// swapped reports whether the sweep that changes the keys has passed a column.
func (s *strip) swapped(column int) bool {
	return float64(column) < s.progress/swapShare*float64(s.ruler.width) || s.progress >= swapShare
}

// current returns the census that the numbers and counts are from.
func (s *strip) current() *Census {
	if s.moved() < 0.5 {
		return s.before
	}
	return s.after
}

// at writes in a row that is counted up from the floor.
func (s *strip) at(column, row int, painted string) {
	s.put(leftMargin+column, s.top+1+s.rows-row, painted)
}

// omissions are what a strip had no room for.
type omissions struct {
	perMark, perWall, perNumber int // how many elements or buckets each one drawn stands for
	unexplained                 Tally
}

func (o *omissions) add(other omissions) {
	o.perMark, o.perWall, o.perNumber = max(o.perMark, other.perMark), max(o.perWall, other.perWall), max(o.perNumber, other.perNumber)
	o.unexplained.add(&other.unexplained)
}

func (s *strip) draw() (omitted omissions) {
	_, size := s.current().Table.Shape.Sizes()
	cursor := s.between(s.column(s.before.cursorPosition()), s.column(s.after.cursorPosition()))
	s.walls()
	omitted.perWall = size / s.parts
	omitted.perMark = s.contents(cursor)
	omitted.perNumber = s.numbers()
	s.cursorBar(cursor)
	s.pointer()
	if isExplained := s.heading(); !isExplained {
		omitted.unexplained = s.current().Total()
	}
	return omitted
}

// OrderName is what an order is called on the screen.
func OrderName(order dict.Order) string {
	if order == dict.Plain {
		return "Counting upward"
	}
	return "Redis's order"
}

// heading counts the marks, and reports whether there was room to say what they mean.
func (s *strip) heading() (isExplained bool) {
	c := s.current()
	x := s.put(leftMargin, s.top, s.Strong.Paint(OrderName(c.Table.Order)))
	var worded, bare []string
	for i, n := range c.Total() {
		if mark := walk.Mark(i); n > 0 {
			style := highlight.Style{}
			if mark.IsSurprise() || mark == walk.MarkFiltered {
				style = s.NameStyle(mark)
			}
			bare = append(bare, s.Mark(mark)+" "+style.Paint(prose.Number(n)))
			worded = append(worded, s.Mark(mark)+" "+style.Paint(prose.Number(n)+" "+mark.String()))
		}
	}
	x = max(x, leftMargin+len(OrderName(dict.Plain))) + 2
	text := strings.Join(worded, "  ")
	isExplained = x+highlight.Width(text) <= s.canvas.width
	if !isExplained {
		text = strings.Join(bare, "  ")
	}
	s.put(x, s.top, text)
	return isExplained
}

// wallHeight returns how much of the wall at the start of a part stands, from 0 to 1. A wall that only
// one array of a held resize has is half as high.
func (r ruler) wallHeight(shape dict.Shape, part int) float64 {
	small, large := shape.Sizes()
	switch {
	case part*max(small, 1)%r.parts == 0:
		return 1
	case large > 0 && part*large%r.parts == 0:
		return 0.5
	}
	return 0
}

func (s *strip) walls() {
	glyph := s.Faint.Paint(wall)
	for part := range s.parts + 1 {
		from, to := s.wallHeight(s.before.Table.Shape, part), s.wallHeight(s.after.Table.Shape, part)
		for row := range s.between(int(from*float64(s.rows)), int(to*float64(s.rows))) {
			s.at(s.start(part), row, glyph)
		}
	}
}

// numbers writes the buckets' numbers under them, or every few where they do not all fit. It returns
// how many buckets there are to a number.
func (s *strip) numbers() (every int) {
	table := s.current().Table
	_, size := table.Shape.Sizes()
	if size == 0 {
		s.at(0, -1, s.Faint.Paint(wall+"compact: it has no buckets"))
		return 1
	}
	label := func(place int) string {
		_, bucket := table.BucketsAt(place)
		return strconv.FormatUint(bucket, 10)
	}
	every = max(1, size/s.parts)
	for len(label(size-every))+len("| ") > s.ruler.width*every/size { // The last number is the longest.
		every *= 2
	}
	for place := 0; place < size; place += every {
		s.at(s.start(place*s.parts/size), -1, s.Faint.Paint(wall)+label(place))
	}
	s.at(s.ruler.width, -1, s.Faint.Paint(wall))
	return every
}

func (s *strip) cursorBar(cursor int) {
	c := s.current()
	s.at(0, -2, s.Cursor.Paint(strings.Repeat("━", cursor)+"▶"))
	label := fmt.Sprintf("cursor %d", c.Cursor)
	if c.Finished {
		label = "cursor 0: finished"
	}
	column := cursor + 1
	if c.Finished || column+len(label) >= s.room {
		column = cursor - len(label) - len("  ") - 1
	}
	s.at(column, -2, " "+s.Cursor.Paint(label)+" ")
}
