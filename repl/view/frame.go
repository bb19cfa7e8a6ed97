package view

import (
	"fmt"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

const (
	leastWidth   = leftMargin + lineUnit + rightMargin
	leastRows    = 2  // of keys in a strip
	mostRows     = 16 // of keys in a strip; more would only make the walls taller
	stillRows    = 5
	leastCaption = 3
	frameRows    = 3 // the title, the legend and the keys to press
)

// frame draws the whole screen.
func (v *View) frame(width, height int) *canvas {
	c, lanes := newCanvas(width, height), len(v.lanes)
	v.painter.Width = width - 2
	room := height - frameRows - leastCaption
	if width < leastWidth || room < lanes*(stripFrame+leastRows) {
		v.write(c, 0, v.wrap("The window is too small for the view. Make it larger, or press q."))
		return c
	}
	// With room to spare, strips get a blank row above them, and the caption gets a third of the rest.
	gap := min(1, max(0, room/lanes-stripFrame-stillRows))
	spare := room/lanes - stripFrame - gap
	rows := min(spare, mostRows, stillRows+(spare-stillRows)*2/3)
	bottom := v.drawTables(c, rows, gap)
	v.drawCaption(c, bottom)
	c.put(1, height-1, v.keysLine(width-1))
	return c
}

// Still returns the view as text, with no caption and no keys to press.
func (v *View) Still() screen.Screen {
	c := newCanvas(max(v.painter.Width, leastWidth), 2+stripFrame+stillRows)
	v.drawTables(c, stillRows, 0)
	counts := map[string]int{}
	for mark, n := range v.lanes[0].count().total() {
		counts[strings.ReplaceAll(walk.Mark(mark).String(), " ", "_")] = n
	}
	return screen.Screen{Text: strings.TrimRight(c.String(), "\n") + "\n", Data: counts}
}

// drawTables draws the title, a strip for each lane and the legend. It returns the row after them.
func (v *View) drawTables(c *canvas, rows, gap int) (bottom int) {
	r, top := newRuler(c.width), 1
	scale, isExplained := 1, true
	for i, l := range v.shown() {
		s := strip{Painter: &v.painter, canvas: c, ruler: r, top: top + gap, rows: rows, before: l.count(), after: l.count(), progress: 1}
		if v.before != nil {
			s.before, s.progress = &v.before[i], float64(v.tick)/resizeTicks
		}
		if v.was.Shape.Size > 0 {
			s.was = v.was
			if len(v.lanes) > 1 {
				s.was.Order = s.after.table.Order
			}
		}
		if k, found := l.find(v.picked); found && v.hasPicked {
			s.picked = &k
		}
		if i == 0 {
			c.put(1, 0, v.title(s.current(), s.current() == s.after, c.width-1))
		}
		laneScale, explained := s.draw()
		scale, isExplained = max(scale, laneScale), isExplained && explained
		top += gap + stripFrame + rows
	}
	c.put(leftMargin, top, v.legend(r, scale, isExplained))
	return top + 1
}

func (v *View) title(c *census, showsWas bool, width int) string {
	facts := []string{"no call yet"}
	if calls := v.calls(); calls > 0 {
		facts[0] = "call " + screen.Number(calls)
	}
	size := screen.Count(c.count, screen.Noun(v.scope))
	if shape := c.table.Shape; shape.Resizing() {
		size += fmt.Sprintf(" · held between %s and %s", screen.Number(shape.OldSize), screen.Count(shape.Size, "bucket"))
	} else if shape.Size > 0 {
		size += " in " + v.painter.Strong.Paint(screen.Count(shape.Size, "bucket"))
		if was := v.was.Shape.Size; was > 0 && was != shape.Size && showsWas {
			size += ", was " + screen.Number(was)
		}
	}
	if model := v.lanes[0].Engine().Model(); model != dict.Redis {
		facts = append(facts, model.Title())
	}
	tail := " · " + strings.Join(append(facts, size), " · ")
	call := screen.Clip(argv.Spell(v.lanes[0].startingCall()), max(longestName, width-highlight.Width(tail)))
	return v.painter.Command.Paint(call) + tail
}

// calls returns how many calls the longer walk has made.
func (v *View) calls() (calls int) {
	for _, l := range v.lanes {
		calls = max(calls, l.count().calls)
	}
	return calls
}

// legend says what the picture cannot: its scale, and the meaning of marks that a heading had no room for.
func (v *View) legend(r ruler, scale int, isExplained bool) string {
	var parts []string
	if !isExplained {
		var total tally
		for _, l := range v.lanes {
			total.add(new(l.count().total()))
		}
		for i, n := range total {
			if n > 0 {
				parts = append(parts, v.painter.Mark(walk.Mark(i))+" "+walk.Mark(i).String())
			}
		}
	}
	var notes []string
	if scale > 1 {
		notes = append(notes, "a mark is up to "+screen.Count(scale, screen.Noun(v.scope)))
	}
	if _, size := v.lanes[0].count().table.Shape.Sizes(); size > r.parts {
		notes = append(notes, "a wall is drawn every "+screen.Count(size/r.parts, "bucket"))
	}
	for ; len(notes) > 0; notes = notes[:len(notes)-1] {
		line := strings.Join(append(slices.Clone(parts), v.painter.Faint.Paint(strings.Join(notes, ", and "))), "  ")
		if highlight.Width(line) <= r.room {
			return line
		}
	}
	return strings.Join(parts, "  ")
}

// drawCaption writes the caption from a row down. A long one rises over the tables, until the next key.
func (v *View) drawCaption(c *canvas, top int) {
	lines, end := v.wrap(v.caption...), c.height-1
	if v.before != nil {
		lines = v.wrap(v.caption[0]) // The rest would give away what is about to happen.
	}
	if most := end - 2; len(lines) > most {
		lines = append(lines[:most-1], v.painter.Faint.Paint("… "+screen.Count(len(lines)-most+1, "more line")))
	}
	if end-len(lines) == top-1 {
		top-- // The legend makes way first.
	} else if end-len(lines) < top {
		top = end - len(lines)
		c.put(0, top-1, v.painter.Faint.Paint(strings.Repeat("─", c.width)))
	}
	v.write(c, top, lines)
}

func (v *View) write(c *canvas, top int, lines []string) {
	for i, line := range lines {
		c.clearRow(top + i)
		c.put(1, top+i, line)
	}
}

// wrap breaks paragraphs into lines. One that ends in a line break has been laid out already.
func (v *View) wrap(paragraphs ...string) (lines []string) {
	for _, text := range paragraphs {
		if !strings.HasSuffix(text, "\n") {
			text = v.painter.Wrap("", text)
		}
		lines = append(lines, strings.Split(strings.TrimSuffix(text, "\n"), "\n")...)
	}
	return lines
}

// keysLine lists the keys to press, leaving out the less needed ones until it fits.
func (v *View) keysLine(width int) string {
	type hint struct {
		key, does string
		need      int
	}
	hints := []hint{
		{"Enter", "call", 9}, {"b", "back", 4}, {"space", "play", 5}, {"g", "grow", 6}, {"s", "shrink", 7},
		{"o", "compare", 8}, {"←→", "pick", 3}, {":", "command", 1}, {"?", "help", 10}, {"q", "quit", 11},
	}
	if v.isFinished() {
		hints[0].key, hints[0].does = "r", "walk again"
	}
	if v.isPlaying {
		hints[2].does = "stop"
	}
	for need := 1; ; need++ {
		var shown []string
		for _, h := range hints {
			if h.need >= need {
				shown = append(shown, v.painter.Strong.Paint(h.key)+" "+v.painter.Faint.Paint(h.does))
			}
		}
		if line := strings.Join(shown, "  "); highlight.Width(line) <= width {
			return line
		}
	}
}
