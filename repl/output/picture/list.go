package picture

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// What stands before a row. A tick would claim that its names were returned.
const (
	behindSign = "┃"
	sweptSign  = "█"
	nextSign   = "▶"
)

const (
	leastBucket  = 7 // columns, for a sign, two digits, and two marks between spaces
	longestLabel = 34
)

// A list draws a census's rows, each as a bucket's number and then its names.
type list struct {
	*prose.Painter
	census   *Census
	subject  []byte // the name to put first and underline, or nil
	swept    int    // how many rows the latest call visited, if that is to be shown
	digits   int    // the columns of a bucket's number
	withBits bool
	isTight  bool // there is no room for a space after the sign

	drawn Tally // the marks that a legend has to explain
	cut   int   // how many names there was no room for
}

// row draws a row in so many columns. A held resize has the old array on the left.
func (l *list) row(r Row, columns int) string {
	sign := " "
	switch next := l.census.nextPlace(); {
	case r.Place == next:
		sign = l.Cursor.Paint(nextSign)
	case r.Place < next-l.swept:
		sign = l.Cursor.Paint(behindSign)
	case r.Place < next:
		sign = l.Cursor.Paint(sweptSign)
	}
	if !l.isTight {
		sign += " "
	}
	columns -= highlight.Width(sign)
	if !l.census.Table.Shape.Resizing() {
		return sign + l.bucket(r.Buckets[0], columns)
	}
	var before, after string
	for _, b := range r.Buckets {
		if b.IsOld {
			before = l.bucket(b, columns/2-1)
		} else {
			after = l.bucket(b, columns/2-1)
		}
	}
	return sign + highlight.Pad(before, columns/2) + after
}

// bucket draws a bucket's number, perhaps its bits, and its names.
func (l *list) bucket(b Bucket, columns int) string {
	shape := l.census.Table.Shape
	size := shape.Size
	if b.IsOld {
		size = shape.OldSize
	}
	text := fmt.Sprintf("%*d ", l.digits, b.Number)
	if width := bits.Len(uint(size - 1)); l.withBits && size > 1 && len(text)+1+width <= columns/2 {
		text += " " + l.Faint.Paint(fmt.Sprintf("%0*b", width, b.Number)) + "  "
	}
	columns -= highlight.Width(text)
	if moved := "(moved)"; b.IsOld && b.Number < uint64(shape.Moved) && len(moved) <= columns {
		return text + l.Faint.Paint(moved)
	}
	return text + l.names(b.Keys, columns)
}

// names draws as many keys by name as fit, with those that matter most first.
func (l *list) names(keys []Key, columns int) string {
	keys = slices.Clone(keys)
	slices.SortStableFunc(keys, func(a, b Key) int { return l.weight(b) - l.weight(a) })
	for _, k := range keys {
		l.drawn[k.Mark]++
	}
	text, named := "", 0
	for ; named < len(keys); named++ {
		room := columns - highlight.Width(text)
		if others := len(keys) - named - 1; others > 0 {
			room -= len(" ") + len(more(others))
		}
		longest := longestLabel
		if named == 0 { // A long name is cut short, rather than left out.
			longest = max(LongestName, room)
		}
		label := l.label(keys[named], longest)
		if highlight.Width(label) > room {
			break
		}
		text += label + " "
	}
	for _, k := range keys[named:] {
		l.cut += rank(k.Mark != walk.MarkFiltered)
	}
	if named > 0 && named < len(keys) { // Beside a name, a bare mark would pass for part of it.
		return text + l.Faint.Paint(more(len(keys)-named))
	}
	return text + l.unnamed(keys[named:], columns-highlight.Width(text))
}

// more counts the keys that follow a name. A bare plus is the mark of a key that was added.
func more(keys int) string { return "(+" + strconv.Itoa(keys) + ")" }

func (l *list) isSubject(k Key) bool { return l.subject != nil && string(l.subject) == k.Name }

func (l *list) weight(k Key) int {
	return 4*rank(l.isSubject(k)) + 2*rank(k.Mark.IsSurprise()) + rank(k.Mark != walk.MarkFiltered)
}

// label returns a key's name in so many columns, after its mark if there is a walk.
func (l *list) label(k Key, columns int) string {
	style, lead := l.NameStyle(k.Mark), ""
	if l.census.Calls > 0 {
		lead = l.Mark(k.Mark) + " "
	}
	if l.isSubject(k) {
		style = style.Underlined()
	}
	return lead + style.Paint(highlight.ClipName([]byte(k.Name), columns-highlight.Width(lead)))
}

// unnamed draws keys as bare marks, or else counts them.
func (l *list) unnamed(keys []Key, columns int) (text string) {
	const mostMarks = 8 // More are not read at a glance.
	if len(keys) > max(0, min(columns, mostMarks)) {
		return l.Faint.Paint(highlight.Clip("+"+strconv.Itoa(len(keys)), max(1, columns)))
	}
	for _, k := range keys {
		text += l.Mark(k.Mark)
	}
	return text
}

// explain says what the marks of a tally mean.
func explain(p *prose.Painter, t Tally) string {
	var marks []string
	for i, n := range t {
		if mark := walk.Mark(i); n > 0 {
			marks = append(marks, p.Mark(mark)+" "+mark.String())
		}
	}
	return strings.Join(marks, "  ")
}
