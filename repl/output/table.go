package output

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/highlight"
)

// A Table prints rows for a program, a cell at a time. In JSON a row is an object. In CSV the table has a
// header, and a spreadsheet's quoting. In any other format the cells have tabs between them.
type Table struct {
	printer *highlight.Printer
	w       *bufio.Writer
	labels  []string
	column  int
}

// Table starts a table with these columns.
func (o *Output) Table(labels ...string) *Table {
	t := &Table{printer: &o.printer, w: o.stdout, labels: labels}
	if o.quiet {
		t.w = bufio.NewWriter(io.Discard)
	}
	if o.IsCSV() {
		t.w.WriteString(strings.Join(labels, ",") + "\n")
	}
	return t
}

func (t *Table) isJSON() bool { return t.printer.Format.IsJSON() }
func (t *Table) isCSV() bool  { return t.printer.Format == highlight.CSV }

func (t *Table) startCell() {
	switch {
	case t.isJSON() && t.column == 0:
		t.w.WriteByte('{')
	case t.column == 0:
	case t.isJSON(), t.isCSV():
		t.w.WriteByte(',')
	default:
		t.w.WriteByte('\t')
	}
	if t.isJSON() {
		t.w.Write(append(t.AppendJSONString(t.w.AvailableBuffer(), []byte(t.labels[t.column])), ':'))
	}
	t.column++
}

// EndRow ends the line.
func (t *Table) EndRow() {
	if t.isJSON() {
		t.w.WriteByte('}')
	}
	t.w.WriteByte('\n')
	t.column = 0
}

// Text adds a cell. The raw format quotes only one that would break the row.
func (t *Table) Text(text []byte) {
	t.startCell()
	switch room := t.w.AvailableBuffer(); {
	case t.isJSON():
		text = t.AppendJSONString(room, text)
	case t.isCSV():
		text = append(highlight.AppendCell(append(room, '"'), text, true), '"')
	case t.printer.Format != highlight.Raw, bytes.ContainsAny(text, "\t\r\n"):
		text = argv.AppendQuoted(room, text)
	}
	t.w.Write(text)
}

// Word is Text, but the raw format quotes it just as a command line would need.
func (t *Table) Word(text []byte) {
	if t.printer.Format == highlight.Raw {
		text = argv.AppendQuoted(nil, text)
	}
	t.Text(text)
}

// Number adds a cell. For a negative number it is null, or empty.
func (t *Table) Number(n int64) {
	t.startCell()
	if n >= 0 {
		t.w.Write(strconv.AppendInt(t.w.AvailableBuffer(), n, 10))
	} else if t.isJSON() {
		t.w.WriteString("null")
	}
}

// Flag adds a cell that is true or false. Among tabs it is the column's label, or else empty, and then
// left out at the end of a row.
func (t *Table) Flag(isSet bool) {
	label, isLast := t.labels[t.column], t.column == len(t.labels)-1
	switch {
	case t.isJSON(), t.isCSV():
		t.startCell()
		t.w.WriteString(strconv.FormatBool(isSet))
	case isSet:
		t.startCell()
		t.w.WriteString(label)
	case !isLast:
		t.startCell()
	}
}

// AppendJSONString appends text as a JSON string, in ASCII if the format asks for that.
func (t *Table) AppendJSONString(dst, text []byte) []byte {
	if !t.isJSON() {
		return highlight.AppendJSONString(dst, text)
	}
	return append(t.printer.AppendEscaped(append(dst, '"'), text), '"')
}

// A LongCell is the last cell of a row, written in parts so that it may be of any size.
type LongCell struct {
	table  *Table
	quote  string
	escape func(dst, text []byte) []byte
	held   []byte // a character that the last part ended inside
}

// LongText starts a cell of text. breaksRow says whether it will hold a tab or a line end.
func (t *Table) LongText(breaksRow bool) *LongCell {
	if t.printer.Format == highlight.Raw && !breaksRow {
		return t.longCell("", appendAsItIs)
	}
	return t.longCell(`"`, t.printer.AppendEscaped)
}

// LongJSON starts a cell whose parts are JSON.
func (t *Table) LongJSON() *LongCell {
	if t.isJSON() || t.printer.Format == highlight.Raw {
		return t.longCell("", appendAsItIs)
	}
	return t.longCell("", func(dst, text []byte) []byte { return append(dst, highlight.Text(text)...) })
}

func appendAsItIs(dst, text []byte) []byte { return append(dst, text...) }

// longCell takes the quote and the escapes of any format but CSV, whose cells are all alike.
func (t *Table) longCell(quote string, escape func(dst, text []byte) []byte) *LongCell {
	if t.isCSV() {
		isStart := true
		quote, escape = `"`, func(dst, text []byte) []byte {
			dst = highlight.AppendCell(dst, text, isStart)
			isStart = isStart && len(text) == 0
			return dst
		}
	}
	t.startCell()
	t.w.WriteString(quote)
	return &LongCell{table: t, quote: quote, escape: escape}
}

// Add writes a part, which may end inside a character.
func (c *LongCell) Add(part []byte) {
	if len(c.held) > 0 {
		part = append(c.held, part...)
	}
	end := len(part)
	for i := max(0, end-utf8.UTFMax+1); i < end; i++ {
		if !utf8.FullRune(part[i:]) {
			end = i
		}
	}
	c.write(part[:end])
	c.held = bytes.Clone(part[end:])
}

func (c *LongCell) write(text []byte) { c.table.w.Write(c.escape(c.table.w.AvailableBuffer(), text)) }

// EndRow ends the cell and its row.
func (c *LongCell) EndRow() {
	c.write(c.held)
	c.table.w.WriteString(c.quote)
	c.table.EndRow()
}
