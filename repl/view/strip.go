package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/screen"
	"scansh/repl/walk"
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
	*screen.Painter
	*canvas
	ruler
	top, rows     int
	before, after *census
	progress      float64 // from 0 to 1; at 1, before plays no part
	picked        *key    // nil unless a key is picked, and is in the table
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
func (s *strip) current() *census {
	if s.moved() < 0.5 {
		return s.before
	}
	return s.after
}

// at writes in a row that is counted up from the floor.
func (s *strip) at(column, row int, painted string) {
	s.put(leftMargin+column, s.top+1+s.rows-row, painted)
}

// draw returns how many elements a mark stands for, and whether the heading explains the marks.
func (s *strip) draw() (scale int, isExplained bool) {
	s.walls()
	cursor := s.between(s.column(s.before.cursorPosition()), s.column(s.after.cursorPosition()))
	scale = s.contents(cursor)
	s.numbers()
	s.cursorBar(cursor)
	s.pointer()
	return scale, s.heading()
}

// orderName is what an order is called on the screen.
func orderName(order dict.Order) string {
	if order == dict.Plain {
		return "Counting upward"
	}
	return "Redis's order"
}

func (s *strip) heading() (isExplained bool) {
	c := s.current()
	x := s.put(leftMargin, s.top, s.Strong.Paint(orderName(c.table.Order)))
	var worded, bare []string
	for i, n := range c.total() {
		if mark := walk.Mark(i); n > 0 {
			style := highlight.Style{}
			if mark.IsSurprise() || mark == walk.MarkFiltered {
				style = s.NameStyle(mark)
			}
			bare = append(bare, s.Mark(mark)+" "+style.Paint(screen.Number(n)))
			worded = append(worded, s.Mark(mark)+" "+style.Paint(screen.Number(n)+" "+mark.String()))
		}
	}
	x = max(x, leftMargin+len(orderName(dict.Plain))) + 2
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
		from, to := s.wallHeight(s.before.table.Shape, part), s.wallHeight(s.after.table.Shape, part)
		for row := range s.between(int(from*float64(s.rows)), int(to*float64(s.rows))) {
			s.at(s.start(part), row, glyph)
		}
	}
}

// numbers writes the buckets' numbers under them, or every few where they do not all fit.
func (s *strip) numbers() {
	table := s.current().table
	_, size := table.Shape.Sizes()
	if size == 0 {
		s.at(0, -1, s.Faint.Paint(wall+"compact: it has no buckets"))
		return
	}
	room := len(strconv.Itoa(size-1)) + 2
	labels := min(size, s.parts)
	for s.ruler.width/labels < room {
		labels /= 2
	}
	for i := range labels {
		_, bucket := table.BucketsAt(i * (size / labels))
		s.at(s.start(i*s.parts/labels), -1, s.Faint.Paint(wall)+strconv.FormatUint(bucket, 10))
	}
	s.at(s.ruler.width, -1, s.Faint.Paint(wall))
}

func (s *strip) cursorBar(cursor int) {
	c := s.current()
	s.at(0, -2, s.Cursor.Paint(strings.Repeat("━", cursor)+"▶"))
	label := fmt.Sprintf("cursor %d", c.cursor)
	if c.finished {
		label = "cursor 0: finished"
	}
	column := cursor + 1
	if c.finished || column+len(label) >= s.room {
		column = cursor - len(label) - len("  ") - 1
	}
	s.at(column, -2, " "+s.Cursor.Paint(label)+" ")
}

// contents draws what is in the buckets, and returns how many elements a mark stands for.
func (s *strip) contents(cursor int) (scale int) {
	from, fitted := s.place(s.before, s.rows)
	to, fits := s.place(s.after, s.rows)
	s.stacks(s.before, !fitted, false)
	scale = s.stacks(s.after, !fits, true)
	if !s.after.finished {
		for row := range s.rows {
			if s.isBackground(cursor, row) {
				s.at(cursor, row, s.Cursor.Paint(cursorWall))
			}
		}
	}
	s.keys(from, to, cursor)
	return scale
}

// isBackground reports whether a cell holds nothing but a wall or a filtered key.
func (s *strip) isBackground(column, row int) bool {
	x, y := leftMargin+column, s.top+1+s.rows-row
	return x < s.canvas.width && y < s.height && slices.Contains([]string{" ", "·", wall}, s.row(y)[x].text)
}

// stacks draws a census's filtered elements as dots and, if summed, the others as stacks of marks. It
// draws only on its own side of the sweep.
func (s *strip) stacks(c *census, summed, isAfter bool) (scale int) {
	parts := s.tallies(c)
	scale, count := 1, func(t *tally) int { return t[walk.MarkFiltered] }
	if summed {
		scale = scaleFor(parts, s.rows, (*tally).wanted)
	}
	dotScale := max(scale, scaleFor(parts, s.rows, count))
	for part := range parts {
		start, end := s.start(part), s.start(part+1)
		if s.swapped(start) != isAfter {
			continue
		}
		var marks []walk.Mark
		if summed {
			marks = stack(&parts[part], scale, s.rows)
		}
		for dots := (count(&parts[part]) + dotScale - 1) / dotScale; dots > 0 && len(marks) < s.rows; dots-- {
			marks = append(marks, walk.MarkFiltered)
		}
		if dotScale == 1 { // Each mark is one element, so it is drawn once.
			end = start + 1
		}
		for row, mark := range marks {
			s.at(start, row, strings.Repeat(s.Mark(mark), end-start))
		}
	}
	return scale
}

// keys draws each key on its way from one spot to another.
func (s *strip) keys(from, to []spot, cursor int) {
	var spots []spot
	origins := make(map[string]spot, len(from))
	for _, origin := range from {
		origins[origin.name] = origin
		if !s.swapped(origin.column) {
			spots = append(spots, origin)
		}
	}
	isFlying := false
	for _, k := range to {
		origin, existed := origins[k.name]
		if !existed {
			origin = k
			origin.column = s.column(s.before.table.Position(k.hash))
		}
		if !s.swapped(origin.column) {
			continue
		}
		isFlying = isFlying || origin.column != k.column && s.moved() > 0 && s.moved() < 1
		k.column, k.row = s.between(origin.column, k.column), s.between(origin.row, k.row)
		if k.mark == walk.MarkMissed && k.column >= cursor && s.progress < 1 {
			k.mark = origin.mark // It is not lost until it is behind the cursor.
		}
		spots = append(spots, k)
	}
	for _, k := range spots {
		style := s.NameStyle(k.mark)
		if s.picked != nil && s.picked.name == k.name {
			style = style.Underlined()
		}
		if k.label != "" && !isFlying { // In flight, names would run into each other.
			s.at(k.column+1, k.row, " "+style.Paint(k.label))
		}
	}
	for _, k := range spots {
		s.at(k.column, k.row, s.Mark(k.mark))
	}
}

// pointer points at the picked key, and traces the way that it came in the last resize.
func (s *strip) pointer() {
	k := s.picked
	if k == nil {
		return
	}
	table, to := s.current().table, s.column(k.position)
	column, origin, bucket := to, to, strconv.FormatUint(table.BucketOf(k.hash), 10)
	if s.was.Shape.Size > 0 {
		hash := s.was.Seed.Sum([]byte(k.name))
		origin = s.column(s.was.Position(hash))
		column = s.between(origin, to)
		if was := strconv.FormatUint(s.was.BucketOf(hash), 10); was != bucket {
			bucket = was + " → " + bucket
		}
	}
	label := s.Strong.Underlined().Paint(screen.ClipName([]byte(k.name), 2*longestName))
	if table.Shape.Size > 0 {
		label += ", bucket " + bucket
	}
	left, right := min(column, origin), max(column, origin)
	if origin != column {
		s.at(left, s.rows, s.Strong.Paint(strings.Repeat("┄", right-left+1)))
		s.at(origin, s.rows, s.Strong.Paint("◌"))
	}
	s.at(column, s.rows, s.Strong.Paint("▼"))
	// The label keeps clear of the whole way, so that it holds still while the key moves.
	left, right = min(to, origin), max(to, origin)
	switch width := highlight.Width(label); {
	case right+2+width <= s.room:
		s.at(right+2, s.rows, label)
	case left-1-width >= -leftMargin:
		s.at(left-1-width, s.rows, label)
	default:
		s.at(left+2, s.rows, " "+label+" ")
	}
}
