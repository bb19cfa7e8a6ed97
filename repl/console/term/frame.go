package term

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/mattn/go-runewidth"

	"scansh/highlight"
)

const (
	eraseRight = "\x1b[K"
	eraseBelow = "\x1b[J"
)

// A frame is a line laid out in rows. Rows that are full are left for the terminal to wrap, so that
// a long line can be copied from the screen in one piece.
type frame struct {
	width    int
	rows     []string // finished, each with whatever takes the cursor to the next
	row      []byte   // the one being filled
	column   int
	style    highlight.Style // in force at the end of row
	cursor   struct{ row, column int }
	overflow bool // row follows a full one
}

// layOut arranges a label and a painted line, with the cursor at the byte offset pos.
func layOut(width int, label string, line []byte, spans []highlight.Span, pos int) frame {
	f := frame{width: width}
	f.addText(label)
	for clusters := graphemes.FromBytes(line); clusters.Next(); {
		at := clusters.Start()
		for len(spans) > 0 && spans[0].End <= at {
			spans = spans[1:]
		}
		var span highlight.Span
		if len(spans) > 0 && spans[0].Start <= at {
			span = spans[0]
		}
		cluster := string(clusters.Value())
		if span.Secret && cluster != "\n" {
			cluster = "*"
		}
		f.makeRoom(runewidth.StringWidth(cluster))
		if at <= pos {
			f.markCursor()
		}
		if strings.HasSuffix(cluster, "\n") {
			f.breakRow()
			f.addText(continuation(label))
		} else {
			f.add(cluster, span.Style)
		}
	}
	f.setStyle(highlight.Style{})
	if pos == len(line) {
		f.markCursor()
	}
	return f
}

// continuation returns the label for the later rows of a line, as wide as the first row's.
func continuation(label string) string {
	const mark = "...> "
	return strings.Repeat(" ", max(0, runewidth.StringWidth(label)-len(mark))) + mark
}

func (f *frame) markCursor() { f.cursor.row, f.cursor.column = len(f.rows), f.column }

func (f *frame) addText(text string) {
	for clusters := graphemes.FromString(text); clusters.Next(); {
		f.add(clusters.Value(), highlight.Style{})
	}
}

// add appends one character. One that would drive the terminal, or not show, is spelt out.
func (f *frame) add(cluster string, style highlight.Style) {
	width := runewidth.StringWidth(cluster)
	first, _ := utf8.DecodeRuneInString(cluster)
	switch {
	case cluster == "\t":
		cluster, width = " ", 1
	case width == 0 || !unicode.IsGraphic(first) || !utf8.ValidString(cluster):
		for _, r := range fmt.Sprintf("<%x>", cluster) {
			f.add(string(r), style)
		}
		return
	}
	f.makeRoom(width)
	f.setStyle(style)
	f.row = append(f.row, cluster...)
	f.column += width
	f.makeRoom(1)
}

// makeRoom moves to the next row unless this one has width columns left.
func (f *frame) makeRoom(width int) {
	if f.column+width > f.width {
		f.endRow(strings.Repeat(" ", max(0, f.width-f.column)))
		f.overflow = true
	}
}

func (f *frame) breakRow() {
	f.endRow(f.forceWrap() + eraseRight + "\r\n")
	f.overflow = false
}

// forceWrap moves the cursor on to an empty row after a full one: terminals wrap only when there
// is something to print.
func (f *frame) forceWrap() string {
	if f.overflow && f.column == 0 {
		return " \r"
	}
	return ""
}

func (f *frame) endRow(ending string) {
	f.setStyle(highlight.Style{})
	f.rows = append(f.rows, string(f.row)+ending)
	f.row, f.column = f.row[:0], 0
}

func (f *frame) setStyle(style highlight.Style) {
	if style != f.style {
		f.row = append(append(f.row, f.style.Close...), style.Open...)
		f.style = style
	}
}

// addFitted appends styled text that is known to fit in the row.
func (f *frame) addFitted(text string) {
	f.row = append(append(f.row, f.forceWrap()...), text...)
	f.overflow = false
}

// crop keeps at most height rows, those around the cursor: it cannot be moved above the screen.
func (f *frame) crop(height int) {
	extra := len(f.rows) + 1 - height
	if extra <= 0 {
		return
	}
	first := max(0, min(f.cursor.row-height/2, extra))
	f.cursor.row -= first
	f.rows = f.rows[first:]
	if first < extra { // Rows are cut below too.
		last := strings.TrimSuffix(f.rows[height-1], "\r\n")
		f.rows, f.row, f.overflow = f.rows[:height-1], []byte(last), false
	}
}

// String draws the frame over what was there, and leaves the cursor at its end.
func (f *frame) String() string {
	return strings.Join(f.rows, "") + string(f.row) + f.forceWrap() + eraseBelow
}

// top moves the cursor from its place in the frame to the frame's start.
func (f *frame) top() string { return "\r" + move(f.cursor.row, 'A') }

// toCursor moves the cursor from the frame's end to its place.
func (f *frame) toCursor() string {
	return "\r" + move(len(f.rows)-f.cursor.row, 'A') + move(f.cursor.column, 'C')
}

func move(count int, direction byte) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%d%c", count, direction)
}
