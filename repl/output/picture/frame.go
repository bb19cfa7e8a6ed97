package picture

import (
	"cmp"
	"strings"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

const (
	leastWidth   = leftMargin + lineUnit + rightMargin
	leastRows    = 2  // of keys in a strip
	tallest      = 16 // of keys in a strip; more would only make the walls taller
	usualRows    = 5
	leastCaption = 3
	frameRows    = 3 // the title, the legend and the keys to press
)

// A Scene is all that one frame shows.
type Scene struct {
	*prose.Painter
	Call  string // that starts the walk
	Noun  string
	Model dict.Model
	Lanes []Lane     // from top to bottom
	Was   walk.Table // before the last resize; its size is 0 if there has been none

	Progress              float64 // of a resize that is being animated, from 0 to 1
	Caption               []string
	IsPlaying, IsFinished bool
}

// A Lane is one copy of the table. To compare two orders, a scene has two.
type Lane struct {
	*Census
	Before *Census // nil unless a resize is being animated
	Picked *Key    // nil unless a key is picked, and is in the table
}

// Frame draws a whole screen.
func (s *Scene) Frame(width, height int) []string {
	c, lanes := newCanvas(width, height), len(s.Lanes)
	room := height - frameRows - leastCaption
	if width < leastWidth || room < lanes*(stripFrame+leastRows) {
		write(c, 0, s.wrap("The window is too small for the view. Make it larger, or press q."))
		return c.lines()
	}
	// With room to spare, strips get a blank row above them, and share the rest with the caption.
	gap := min(1, max(0, room/lanes-stripFrame-usualRows))
	spare := room/lanes - stripFrame - gap
	rows := min(spare, tallest, (usualRows+spare)/2)
	s.drawCaption(c, s.drawTables(c, rows, gap))
	c.put(1, height-1, s.keysLine(width-1))
	return c.lines()
}

// Still draws the tables as lines of text.
func (s *Scene) Still() string {
	c := newCanvas(max(s.Width, leastWidth), 2+stripFrame+usualRows)
	s.drawTables(c, usualRows, 0)
	return strings.TrimRight(strings.Join(c.lines(), "\n"), "\n") + "\n"
}

// drawTables draws the title, a strip for each lane and the legend. It returns the row after them.
func (s *Scene) drawTables(c *canvas, rows, gap int) (bottom int) {
	var unexplained Tally
	var note string
	top := 1
	for i, l := range s.Lanes {
		strip := strip{
			Painter: s.Painter, canvas: c, ruler: newRuler(c.width), noun: s.Noun, top: top + gap, rows: rows,
			before: l.Census, after: l.Census, progress: 1, was: s.Was, picked: l.Picked,
		}
		if l.Before != nil {
			strip.before, strip.progress = l.Before, s.Progress
		}
		if len(s.Lanes) > 1 {
			strip.was.Order = l.Table.Order
		}
		if i == 0 {
			c.put(1, 0, s.title(strip.current(), c.width-1))
		}
		marks, stripNote := strip.draw()
		unexplained.add(&marks)
		note = cmp.Or(note, stripNote)
		top += gap + stripFrame + rows
	}
	c.put(leftMargin, top, s.legend(unexplained, note, c.width-leftMargin))
	return top + 1
}

func (s *Scene) title(c *Census, width int) string {
	facts, calls := []string{"", "no call yet"}, 0
	for _, l := range s.Lanes {
		calls = max(calls, l.Calls)
	}
	if calls > 0 {
		facts[1] = "call " + prose.Number(calls)
	}
	if s.Model != dict.Redis {
		facts = append(facts, s.Model.Title())
	}
	tail := strings.Join(append(facts, s.size(c)), " · ")
	call := highlight.Clip(s.Call, max(LongestName, width-highlight.Width(tail)))
	return s.Command.Paint(call) + tail
}

func (s *Scene) size(c *Census) string {
	text, shape := prose.Count(c.Count, s.Noun), c.Table.Shape
	buckets := s.Strong.Paint(prose.Count(shape.Size, "bucket"))
	switch was := s.Was.Shape.Size; {
	case shape.Size == 0:
		return text
	case shape.Resizing():
		return text + " between " + prose.Number(shape.OldSize) + " and " + buckets
	case was != 0 && was != shape.Size:
		return text + " in " + buckets + ", was " + prose.Number(was)
	}
	return text + " in " + buckets
}

// legend explains marks, and adds a note. Where both do not fit, the words of the commonest marks go.
func (s *Scene) legend(marks Tally, note string, width int) string {
	join := func() string { return strings.TrimSpace(explain(s.Painter, marks) + "  " + s.Faint.Paint(note)) }
	if highlight.Width(join()) > width {
		marks[walk.MarkReturned], marks[walk.MarkToCome] = 0, 0
	}
	if highlight.Width(join()) > width {
		note = ""
	}
	return join()
}

// drawCaption writes the caption from a row down. A long one rises over the tables, until the next key.
func (s *Scene) drawCaption(c *canvas, top int) {
	lines, end := s.wrap(s.Caption...), c.height-1
	if s.Lanes[0].Before != nil {
		lines = s.wrap(s.Caption[0]) // The rest would give away what is about to happen.
	}
	if most := end - 2; len(lines) > most {
		lines = append(lines[:most-1], s.Faint.Paint("… "+prose.Count(len(lines)-most+1, "more line")))
	}
	if end-len(lines) == top-1 {
		top-- // The legend makes way first.
	} else if end-len(lines) < top {
		top = end - len(lines)
		c.put(0, top-1, s.Faint.Paint(strings.Repeat("─", c.width)))
	}
	write(c, top, lines)
}

func write(c *canvas, top int, lines []string) {
	for i, line := range lines {
		c.clearRow(top + i)
		c.put(1, top+i, line)
	}
}

// wrap breaks paragraphs into lines. One that ends in a line break has been laid out already.
func (s *Scene) wrap(paragraphs ...string) (lines []string) {
	for _, text := range paragraphs {
		if !strings.HasSuffix(text, "\n") {
			text = s.Wrap("", text)
		}
		lines = append(lines, strings.Split(strings.TrimSuffix(text, "\n"), "\n")...)
	}
	return lines
}

// keysLine lists the keys to press, leaving out the less needed ones until it fits.
func (s *Scene) keysLine(width int) string {
	type hint struct {
		key, does string
		need      int
	}
	hints := []hint{
		{"Enter", "call", 9}, {"b", "back", 4}, {"space", "play", 5}, {"g", "grow", 6}, {"s", "shrink", 7},
		{"o", "compare", 8}, {"←→", "pick", 3}, {":", "command", 1}, {"?", "help", 10}, {"q", "quit", 11},
	}
	if s.IsFinished {
		hints[0].key, hints[0].does = "r", "walk again"
	}
	if s.IsPlaying {
		hints[2].does = "stop"
	}
	for need := 1; ; need++ {
		var shown []string
		for _, h := range hints {
			if h.need >= need {
				shown = append(shown, s.Strong.Paint(h.key)+" "+s.Faint.Paint(h.does))
			}
		}
		if line := strings.Join(shown, "  "); highlight.Width(line) <= width {
			return line
		}
	}
}
