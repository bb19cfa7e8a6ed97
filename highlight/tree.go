package highlight

import (
	"bufio"
	"bytes"
	"strconv"

	"scansh/commands/reply"
)

// A tree prints a reply as redis-cli does on a terminal: numbered lines, indented where they nest.
// No method ends its last line.
type tree struct {
	w        *bufio.Writer
	palette  *Palette
	pretty   bool
	document bool
}

var noColors Palette

func (p *Printer) tree(w *bufio.Writer) tree {
	if p.Format == Pretty {
		return tree{w, &p.Palette, true, p.document}
	}
	return tree{w: w, palette: &noColors}
}

// value prints the next value, whose later lines start at column indent.
func (t tree) value(r *reply.Reader, indent int) {
	switch token := r.Next(); {
	case token.Len > 0:
		t.elements(r, token, indent)
	case t.pretty && (token.Kind == reply.Verbatim || token.Kind == reply.Bulk && t.document):
		t.lines(token.Text, indent)
	default:
		t.leaf(token)
	}
}

func (t tree) leaf(token reply.Token) {
	switch p := t.palette; token.Kind {
	case reply.Bulk:
		t.quoted(token.Text)
	case reply.Status:
		t.labelled(p.Good, "", token.Text)
	case reply.Error:
		t.labelled(p.Bad, "(error) ", token.Text)
	case reply.Int:
		t.labelled(p.Number, "(integer) ", token.Text)
	case reply.Double:
		t.labelled(p.Number, "(double) ", token.Text)
	case reply.BigNumber:
		t.labelled(p.Number, "(big number) ", token.Text)
	case reply.Bool:
		t.labelled(p.Number, bracketedTruth(token), nil)
	case reply.Null:
		t.labelled(p.Faint, "(nil)", nil)
	case reply.Array:
		t.labelled(p.Faint, "(empty array)", nil)
	case reply.Map:
		t.labelled(p.Faint, "(empty hash)", nil)
	case reply.Set:
		t.labelled(p.Faint, "(empty set)", nil)
	case reply.Push:
		t.labelled(p.Faint, "(empty push)", nil)
	default:
		t.labelled(Style{}, "", token.Text)
	}
}

func (t tree) labelled(style Style, label string, text []byte) {
	t.w.WriteString(style.Open)
	t.w.WriteString(label)
	if t.pretty {
		proseEscaper.write(t.w, text)
	} else {
		t.w.Write(text)
	}
	t.w.WriteString(style.Close)
}

func (t tree) quoted(text []byte) {
	t.w.WriteString(t.palette.String.Open)
	if t.pretty {
		readableEscaper.quote(t.w, text)
	} else {
		asciiEscaper.quote(t.w, text)
	}
	t.w.WriteString(t.palette.String.Close)
}

// lines prints a document, and marks the headings of one like INFO's.
func (t tree) lines(text []byte, indent int) {
	for text = bytes.TrimRight(text, "\r\n"); ; t.newLine(indent) {
		line, rest, more := bytes.Cut(text, []byte("\n"))
		var style Style
		if bytes.HasPrefix(line, []byte("# ")) {
			style = t.palette.Strong
		}
		t.labelled(style, "", bytes.TrimSuffix(line, []byte("\r")))
		text = rest
		if !more {
			return
		}
	}
}

func (t tree) elements(r *reply.Reader, aggregate reply.Token, indent int) {
	count, mark := aggregate.Len, byte(')')
	switch aggregate.Kind {
	case reply.Map:
		count, mark = count/2, '#'
	case reply.Set:
		mark = '~'
	}
	for i := range count {
		inner := t.index(i, count, mark, indent)
		t.value(r, inner)
		if aggregate.Kind == reply.Map {
			t.w.WriteString(" => ")
			if takesManyLines(*r) {
				t.newLine(inner)
			}
			t.value(r, inner)
		}
	}
}

// index opens the i'th of count rows, and returns the column that it reaches.
func (t tree) index(i, count int, mark byte, indent int) int {
	if i > 0 {
		t.newLine(indent)
	}
	width := countDigits(count)
	t.spaces(width - countDigits(i+1))
	t.w.WriteString(t.palette.Faint.Open)
	t.w.Write(strconv.AppendInt(scratch(t.w), int64(i+1), 10))
	t.w.WriteByte(mark)
	t.w.WriteString(t.palette.Faint.Close)
	t.w.WriteByte(' ')
	return indent + width + len(") ")
}

func (t tree) newLine(indent int) {
	t.w.WriteByte('\n')
	t.spaces(indent)
}

func (t tree) spaces(n int) {
	for range n {
		t.w.WriteByte(' ')
	}
}

// takesManyLines reports whether the next value, or the only thing that it holds, has several rows.
func takesManyLines(r reply.Reader) bool {
	for {
		switch token := r.Next(); {
		case token.Kind == reply.Map && token.Len == 2:
			r.Value() // redis-cli does not look at the key
		case token.Len != 1:
			return token.Len > 1
		}
	}
}

func countDigits(n int) int {
	digits := 1
	for ; n >= 10; n /= 10 {
		digits++
	}
	return digits
}
