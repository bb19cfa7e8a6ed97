package view

import (
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

const (
	leastWidth   = leftMargin + lineUnit + rightMargin
	leastRows    = 2  // of keys in a strip
	mostRows     = 16 // of keys in a strip; more would only make the walls taller
	usualRows    = 5
	leastCaption = 3
	frameRows    = 3 // the title, the legend and the keys to press
)

// A scene is all that one frame shows.
type scene struct {
	*prose.Painter
	lanes  []*lane // from top to bottom
	noun   string
	picked []byte
	was    walk.Table

	before   []census // for each lane; nil unless a resize is being animated
	progress float64

	caption               []string
	isPlaying, isFinished bool
}

// frame draws a whole screen.
func (s *scene) frame(width, height int) *canvas {
	c, lanes := newCanvas(width, height), len(s.lanes)
	room := height - frameRows - leastCaption
	if width < leastWidth || room < lanes*(stripFrame+leastRows) {
		write(c, 0, s.wrap("The window is too small for the view. Make it larger, or press q."))
		return c
	}
	// With room to spare, strips get a blank row above them, and share the rest with the caption.
	gap := min(1, max(0, room/lanes-stripFrame-usualRows))
	spare := room/lanes - stripFrame - gap
	rows := min(spare, mostRows, (usualRows+spare)/2)
	s.drawCaption(c, s.drawTables(c, rows, gap))
	c.put(1, height-1, s.keysLine(width-1))
	return c
}

// still draws the tables as lines of text.
func (s *scene) still() string {
	c := newCanvas(max(s.Width, leastWidth), 2+stripFrame+usualRows)
	s.drawTables(c, usualRows, 0)
	return strings.TrimRight(c.String(), "\n") + "\n"
}

// drawTables draws the title, a strip for each lane and the legend. It returns the row after them.
func (s *scene) drawTables(c *canvas, rows, gap int) (bottom int) {
	var all omissions
	top := 1
	for i, l := range s.lanes {
		strip := strip{
			Painter: s.Painter, canvas: c, ruler: newRuler(c.width), top: top + gap, rows: rows,
			before: l.count(), after: l.count(), progress: 1, was: s.was,
		}
		if s.before != nil {
			strip.before, strip.progress = &s.before[i], s.progress
		}
		if len(s.lanes) > 1 {
			strip.was.Order = l.Engine().Order()
		}
		if k, found := l.find(s.picked); found {
			strip.picked = &k
		}
		if i == 0 {
			c.put(1, 0, s.title(strip.current(), c.width-1))
		}
		all.add(strip.draw())
		top += gap + stripFrame + rows
	}
	c.put(leftMargin, top, s.legend(all, c.width-leftMargin))
	return top + 1
}

func (s *scene) title(c *census, width int) string {
	facts, calls := []string{"", "no call yet"}, 0
	for _, l := range s.lanes {
		calls = max(calls, l.count().calls)
	}
	if calls > 0 {
		facts[1] = "call " + prose.Number(calls)
	}
	if model := s.lanes[0].Engine().Model(); model != dict.Redis {
		facts = append(facts, model.Title())
	}
	tail := strings.Join(append(facts, s.size(c)), " · ")
	call := prose.Clip(argv.Spell(s.lanes[0].startingCall()), max(longestName, width-highlight.Width(tail)))
	return s.Command.Paint(call) + tail
}

func (s *scene) size(c *census) string {
	text, shape := prose.Count(c.count, s.noun), c.table.Shape
	buckets := s.Strong.Paint(prose.Count(shape.Size, "bucket"))
	switch was := s.was.Shape.Size; {
	case shape.Size == 0:
		return text
	case shape.Resizing():
		return text + " between " + prose.Number(shape.OldSize) + " and " + buckets
	case was != 0 && was != shape.Size:
		return text + " in " + buckets + ", was " + prose.Number(was)
	}
	return text + " in " + buckets
}

// legend makes up for what the strips left out, as far as there is room.
func (s *scene) legend(omitted omissions, width int) string {
	var marks, notes []string
	for i, n := range omitted.unexplained {
		if n > 0 {
			marks = append(marks, s.Mark(walk.Mark(i))+" "+walk.Mark(i).String())
		}
	}
	if omitted.perMark > 1 {
		notes = append(notes, "a mark stands for about "+prose.Count(omitted.perMark, s.noun))
	}
	if omitted.perWall > 1 {
		notes = append(notes, "only one wall in "+prose.Number(omitted.perWall)+" is drawn")
	} else if omitted.perNumber > 1 {
		notes = append(notes, "one bucket in "+prose.Number(omitted.perNumber)+" is numbered")
	}
	for ; len(notes) > 0; notes = notes[:len(notes)-1] {
		line := strings.Join(append(slices.Clone(marks), s.Faint.Paint(strings.Join(notes, ", and "))), "  ")
		if highlight.Width(line) <= width {
			return line
		}
	}
	return strings.Join(marks, "  ")
}

// drawCaption writes the caption from a row down. A long one rises over the tables, until the next key.
func (s *scene) drawCaption(c *canvas, top int) {
	lines, end := s.wrap(s.caption...), c.height-1
	if s.before != nil {
		lines = s.wrap(s.caption[0]) // The rest would give away what is about to happen.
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
func (s *scene) wrap(paragraphs ...string) (lines []string) {
	for _, text := range paragraphs {
		if !strings.HasSuffix(text, "\n") {
			text = s.Wrap("", text)
		}
		lines = append(lines, strings.Split(strings.TrimSuffix(text, "\n"), "\n")...)
	}
	return lines
}

// keysLine lists the keys to press, leaving out the less needed ones until it fits.
func (s *scene) keysLine(width int) string {
	type hint struct {
		key, does string
		need      int
	}
	hints := []hint{
		{"Enter", "call", 9}, {"b", "back", 4}, {"space", "play", 5}, {"g", "grow", 6}, {"s", "shrink", 7},
		{"o", "compare", 8}, {"←→", "pick", 3}, {":", "command", 1}, {"?", "help", 10}, {"q", "quit", 11},
	}
	if s.isFinished {
		hints[0].key, hints[0].does = "r", "walk again"
	}
	if s.isPlaying {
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
