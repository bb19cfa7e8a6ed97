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
	noun          string
	top, rows     int
	hasSpareRow   bool // under the floor, for numbers that need two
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

// draw returns the marks that the heading had no room to explain, and a note for the legend or "".
func (s *strip) draw() (unexplained Tally, note string) {
	if s.rows >= usualRows {
		s.rows--
		s.hasSpareRow = true
	}
	at := func(c *Census) int { return s.column(c.CursorPosition()) - 1 }
	cursor := s.between(at(s.before), at(s.after))
	s.walls()
	note = s.contents(cursor)
	s.cursorBar(cursor, -1-s.floor())
	s.pointer()
	if isExplained := s.heading(); !isExplained {
		unexplained = s.current().Total()
	}
	return unexplained, note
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
	case large > r.parts && part%r.parts != 0: // So many walls would hide the keys.
		return 0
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

// floor writes the buckets' numbers under them, and returns how many rows that took. Numbers that are too
// long for one row take turns in two, and if that is not enough, only every few are written.
func (s *strip) floor() (rows int) {
	table := s.current().Table
	_, size := table.Shape.Sizes()
	switch {
	case size == 0:
		s.at(0, -1, s.Faint.Paint(wall+"compact: it has no buckets"))
		return 1
	case !s.hasWalls(table):
		text := " " + prose.Number(size/s.parts) + " buckets to a column "
		s.at(0, -1, s.Faint.Paint(strings.Repeat("▒", s.ruler.width)))
		s.at((s.ruler.width-len(text))/2, -1, text)
		return 1
	}
	room, every, digits := s.ruler.width/size, 1, len(strconv.Itoa(size-1))
	rows = 1 + rank(digits >= room && s.hasSpareRow)
	for digits >= room*every*rows {
		every *= 2
	}
	for place := 0; place < size; place += every {
		_, bucket := table.BucketsAt(place)
		text := strconv.FormatUint(bucket, 10)
		if len(text) < room {
			text = s.Faint.Paint(wall) + text
		}
		s.at(place*room, -1-place/every%rows, text)
	}
	s.at(s.ruler.width, -1, s.Faint.Paint(wall))
	return rows
}

func (s *strip) cursorBar(cursor, row int) {
	c := s.current()
	s.at(0, row, s.Cursor.Paint(strings.Repeat("━", cursor)+"▶"))
	label := fmt.Sprintf("cursor %d", c.Cursor)
	if c.Finished {
		label = "cursor 0: finished"
	}
	column := cursor + 1
	if c.Finished || column+len(label) >= s.room {
		column = cursor - len(label) - len("  ") - 1
	}
	s.at(column, row, " "+s.Cursor.Paint(label)+" ")
}
