package picture

import (
	"slices"
	"strconv"
	"strings"

	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// This file draws what is in a strip's buckets.

// contents draws what is in the buckets, and returns a note on how to read it, or "".
func (s *strip) contents(cursor int) (note string) {
	from, fitted := s.place(s.before, s.rows)
	to, fits := s.place(s.after, s.rows)
	s.stacks(s.before, !fitted, false)
	scale := s.stacks(s.after, !fits, true)
	if !s.after.Finished {
		for row := range s.rows {
			if s.isBackground(cursor, row) {
				s.at(cursor, row, s.Cursor.Paint(cursorWall))
			}
		}
	}
	s.keys(from, to, cursor)
	if scale > 1 {
		return "a mark stands for about " + prose.Count(scale, s.noun)
	}
	if i := slices.IndexFunc(to, func(k spot) bool { return k.isShort }); i >= 0 && s.progress >= 1 {
		return to[i].label + " is " + highlight.ClipName([]byte(to[i].Name), LongestName)
	}
	return ""
}

// isBackground reports whether a cell holds nothing but a wall or a filtered key.
func (s *strip) isBackground(column, row int) bool {
	x, y := leftMargin+column, s.top+1+s.rows-row
	return x < s.canvas.width && slices.Contains([]string{" ", "·", wall}, s.row(y)[x].text)
}

// stacks draws a census's filtered elements as dots and, if summed, the others as stacks of marks. It
// draws only on its own side of the sweep.
func (s *strip) stacks(c *Census, summed, isAfter bool) (scale int) {
	parts := s.tallies(c)
	scale, count := 1, func(t *Tally) int { return t[walk.MarkFiltered] }
	rows := s.rows - 1 // The walls and the cursor show in the top one.
	if summed {
		scale = scaleFor(parts, rows, (*Tally).wanted)
	}
	dotScale := max(scale, scaleFor(parts, rows, count))
	for part := range parts {
		column := s.start(part) + 1
		if s.swapped(column) != isAfter {
			continue
		}
		var marks []walk.Mark
		if summed {
			marks = stack(&parts[part], scale, s.rows)
		}
		for dots := (count(&parts[part]) + dotScale - 1) / dotScale; dots > 0 && len(marks) < s.rows; dots-- {
			marks = append(marks, walk.MarkFiltered)
		}
		for row, mark := range marks {
			s.at(column, row, s.Mark(mark))
		}
	}
	return scale
}

// keys draws each key on its way from one spot to another.
func (s *strip) keys(from, to []spot, cursor int) {
	var spots []spot
	origins := make(map[string]spot, len(from))
	for _, origin := range from {
		origins[origin.Name] = origin
		if !s.swapped(origin.column) {
			spots = append(spots, origin)
		}
	}
	isFlying := false
	for _, k := range to {
		origin, existed := origins[k.Name]
		if !existed {
			origin = spot{Key: k.Key, row: k.row}
			origin.column = s.column(s.before.Table.Position(k.Hash))
		}
		if !s.swapped(origin.column) {
			continue
		}
		isFlying = isFlying || (origin.column != k.column || origin.row != k.row) && s.moved() > 0 && s.moved() < 1
		k.column, k.row = s.between(origin.column, k.column), s.between(origin.row, k.row)
		if s.moved() < 0.5 { // Until the walls are half changed, the old name is the one that fits.
			k.label, k.labelColumn = origin.label, origin.labelColumn
		}
		if k.Mark == walk.MarkMissed && k.column >= cursor && s.progress < 1 {
			k.Mark = origin.Mark // It is not lost until it is behind the cursor.
		}
		spots = append(spots, k)
	}
	for _, k := range spots {
		style := s.NameStyle(k.Mark)
		if s.picked != nil && s.picked.Name == k.Name {
			style = style.Underlined()
		}
		if k.label != "" && !isFlying { // In flight, names would run into each other.
			s.at(k.labelColumn, k.row+1, style.Paint(k.label))
		}
	}
	for _, k := range spots {
		s.at(k.column, k.row, s.Mark(k.Mark))
	}
}

// pointer points at the picked key, and traces the way that it came in the last resize.
func (s *strip) pointer() {
	k := s.picked
	if k == nil {
		return
	}
	table, to := s.current().Table, s.column(k.Position)
	column, origin, bucket := to, to, strconv.FormatUint(table.BucketOf(k.Hash), 10)
	if s.was.Shape.Size > 0 {
		hash := s.was.Seed.Sum([]byte(k.Name))
		origin = s.column(s.was.Position(hash))
		column = s.between(origin, to)
		if was := strconv.FormatUint(s.was.BucketOf(hash), 10); was != bucket {
			bucket = was + " → " + bucket
		}
	}
	label := s.Strong.Underlined().Paint(highlight.ClipName([]byte(k.Name), 2*LongestName))
	if table.Shape.Size > 0 {
		label += ", bucket " + bucket
	}
	left, right := min(column, origin), max(column, origin)
	if origin != column {
		s.at(left, s.rows, s.Strong.Paint(strings.Repeat("┄", right-left+1)))
		s.at(origin, s.rows, s.Strong.Paint("◌"))
	}
	s.at(column, s.rows, s.Strong.Paint("▼"))
	for row := s.rows - 1; row >= 0 && s.isBackground(column, row); row-- {
		s.at(column, row, s.Strong.Paint("┊"))
	}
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
