package picture

import (
	"slices"
	"strconv"
	"strings"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// Compact draws a small table and its walk in at most so many rows, for a lesson, a worksheet or a
// slide. The buckets run down each column in turn, in visiting order. before, unless it is nil, is the
// same table a step earlier, and the picture then shows what that step changed.
func Compact(p *prose.Painter, now, before *Census, rows int) string {
	width := min(p.Width, prose.DefaultWidth)
	l := list{Painter: p, census: now, digits: len(strconv.Itoa(len(now.Rows) - 1))}
	if before != nil && before.Table == now.Table && before.Calls != now.Calls {
		l.swept = now.nextPlace()
		if before.Calls < now.Calls {
			l.swept -= max(0, before.nextPlace())
		}
	}
	lines := []string{l.headline(before)}
	if now.Calls == 0 {
		body := l.columns(width, max(1, rows-1))
		if joined := lines[0] + l.howToRead(len(body)); highlight.Width(joined) <= width {
			lines[0] = joined
		}
		return joinLines(append(lines, body...))
	}
	legend := explain(p, now.Total())
	if joined := lines[0] + "   " + legend; highlight.Width(joined) <= width {
		lines[0] = joined
	} else if rows > 4 {
		lines = append(lines, legend)
	}
	last := &lines[len(lines)-1]
	if joined := *last + "  " + p.Cursor.Paint(behindSign) + " visited"; now.nextPlace() > l.swept && highlight.Width(joined) <= width {
		*last = joined
	}
	return joinLines(append(lines, l.columns(width, max(1, rows-len(lines)))...))
}

// headline gives the table's size and the cursor.
func (l *list) headline(before *Census) string {
	shape := l.census.Table.Shape
	text := l.Strong.Paint(prose.Count(shape.Size, "bucket"))
	switch {
	case shape.Size == 0:
		return l.Strong.Paint("No buckets")
	case shape.Resizing():
		text = l.Strong.Paint("Old "+prose.Number(shape.OldSize)+" and new ") + text
	case before != nil && before.Table.Shape.Size != shape.Size:
		text += ", " + l.Warning.Paint("was "+prose.Number(before.Table.Shape.Size))
	}
	if l.census.Table.Order == dict.Plain {
		text += ", counted upward"
	}
	if l.swept > 0 {
		text += " · " + l.Cursor.Paint(sweptSign) + " just visited"
	}
	switch {
	case l.census.Finished:
		text += " · " + l.Cursor.Paint("cursor 0: finished")
	case l.census.Calls > 0:
		text += " · " + l.Cursor.Paint(nextSign+" cursor "+strconv.FormatUint(l.census.Cursor, 10))
	}
	return text
}

// howToRead goes on from the headline of a table with no walk, once that is set in so many lines.
func (l *list) howToRead(lines int) string {
	switch {
	case l.census.Table.Shape.Size == 0:
		return ""
	case lines < len(l.census.Rows):
		return l.Faint.Paint(" · SCAN goes down each column in turn")
	case l.withBits:
		return l.Faint.Paint(" · each with its number, that number in binary, and its keys")
	}
	return ""
}

// columns sets the rows in columns of at most a height.
func (l *list) columns(width, height int) []string {
	size := len(l.census.Rows)
	if l.census.Table.Shape.Size == 0 {
		return []string{l.names(l.census.Listed, width)}
	}
	if size == 0 {
		return nil
	}
	const mostEven = 8 // Up to this many, columns are halves, quarters or eighths of the walk.
	count := 1
	for size > count*height && count < mostEven {
		count *= 2
	}
	most := max(1, width/leastBucket/(1+rank(l.census.Table.Shape.Resizing())))
	count = min(most, max(count, (size+height-1)/height))
	rows := l.census.Rows
	if room := count*height - 1; size > count*height { // The last place counts the rest.
		rows = rows[max(0, min(l.census.nextPlace()-room/2, size-room)):][:room]
	}
	height = min(height, (size+count-1)/count)
	l.isTight = width/count <= 2*leastBucket
	var lines []string
	for _, l.withBits = range []bool{count <= 2, false} { // The bits give way to the names.
		widths := l.widths(rows, height, count, width)
		lines, l.cut = make([]string, height), 0
		for i, r := range rows {
			lines[i%height] += highlight.Pad(l.row(r, widths[i/height]-1), widths[i/height])
		}
		if l.cut == 0 {
			break
		}
	}
	if len(rows) < size {
		lines[height-1] += l.Faint.Paint("… " + strconv.Itoa(size-len(rows)))
	}
	return lines
}

// widths shares a width evenly among columns, except that one with room to spare lends to one in need.
func (l *list) widths(rows []Row, height, count, width int) []int {
	widths := slices.Repeat([]int{width / count}, count)
	spare := slices.Repeat([]int{width/count - leastBucket}, count)
	for i, r := range rows {
		needed := highlight.Width(strings.TrimRight(l.row(r, width), " ")) + len("  ")
		spare[i/height] = min(spare[i/height], width/count-needed)
	}
	for slices.Min(spare) < 0 && slices.Max(spare) > 0 {
		from, to := slices.Index(spare, slices.Max(spare)), slices.Index(spare, slices.Min(spare))
		widths[from], spare[from] = widths[from]-1, spare[from]-1
		widths[to], spare[to] = widths[to]+1, spare[to]+1
	}
	return widths
}
