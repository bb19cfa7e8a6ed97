package output

import (
	"bufio"
	"bytes"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/highlight"
)

// A Listing prints an answer that has a line for each of many names.
type Listing struct{ *Output }

// Listing returns the output for such an answer.
func (o *Output) Listing() Listing { return Listing{o} }

// Name prints one name of a listing, even when quiet. It reports whether it had to add quotes.
func (o Listing) Name(name []byte) (quoted bool) {
	// As two lines it would name two other keys, which the next program may well delete.
	isBareLine := o.printer.Format == highlight.Raw && o.printer.Terminator == "\n" && !o.formatChosen
	quoted = isBareLine && bytes.IndexByte(name, '\n') >= 0
	if quoted {
		name = argv.AppendQuoted(nil, name)
	}
	o.printer.PrintName(o.stdout, name)
	return quoted
}

// Row prints one line of a table for a program. cells holds one value for each label, one after
// another. JSON gets an object, CSV a row, and the other formats cells with tabs between them.
func (o Listing) Row(labels []string, cells reply.Reader) {
	if o.quiet {
		return
	}
	if o.printer.Format != highlight.CSV && !o.IsJSON() {
		o.printTabbed(cells)
		return
	}
	row := &o.row
	row.Reset()
	row.RESP3 = true
	if o.IsJSON() {
		row.Map(len(labels))
	} else {
		row.Array(len(labels))
	}
	for _, label := range labels {
		if o.IsJSON() {
			row.BulkString(label)
		}
		row.Raw(cells.Value())
	}
	o.printer.Print(o.stdout, row.Reader())
}

// printTabbed quotes a cell that would break the row. Only the raw format leaves the others bare.
func (o Listing) printTabbed(cells reply.Reader) {
	for separator := ""; len(cells) > 0; {
		token := cells.Next()
		if token.Kind.IsAggregate() {
			continue
		}
		text := token.Text
		if bytes.ContainsAny(text, "\t\r\n") || o.printer.Format != highlight.Raw && token.Kind == reply.Bulk {
			text = argv.AppendQuoted(nil, text)
		}
		o.stdout.WriteString(separator)
		o.stdout.Write(text)
		separator = "\t"
	}
	o.stdout.WriteByte('\n')
}

// NamedReply prints a name with the reply to its command. A person sees the names in a column so wide.
func (o Listing) NamedReply(name []byte, column int, words [][]byte, r reply.Reader) {
	if !o.IsPretty() {
		var cells reply.Buffer
		cells.Bulk(name)
		cells.Raw(r)
		o.Row([]string{"key", "reply"}, cells.Reader())
		return
	}
	var printed strings.Builder
	w := bufio.NewWriterSize(&printed, 256)
	printPretty(w, &o.printer, words, r)
	_ = w.Flush() // A strings.Builder cannot fail.
	lead := o.Painter.Key.Paint(argv.Quote(name))
	for line := range strings.Lines(printed.String()) {
		o.Prose(highlight.Pad(lead, column) + "  " + line)
		lead = ""
	}
}

// Script prints a command as a line that could be run.
func (o Listing) Script(words [][]byte) {
	switch {
	case o.quiet:
	case o.printer.Format == highlight.CSV:
		var cells reply.Buffer
		cells.Words(words)
		o.Value(cells.Reader())
	default:
		o.Print(argv.Spell(words) + "\n")
	}
}

// NodeReply prints one node's reply, labelled with its address. An error in a file is also logged.
func (o Listing) NodeReply(addr string, words [][]byte, r reply.Reader) {
	switch {
	case o.quiet:
	case o.IsJSON(), o.printer.Format == highlight.CSV:
		var cells reply.Buffer
		cells.BulkString(addr)
		cells.Raw(r)
		o.Row([]string{"node", "reply"}, cells.Reader())
	default:
		separator := " "
		if first := r.Peek(); first.Len > 0 || bytes.ContainsRune(first.Text, '\n') {
			separator = "\n"
		}
		o.Print(o.Painter.Strong.Paint(highlight.Text([]byte(addr))+":") + separator)
		o.WithPager(false).Reply(words, r)
	}
	if r.IsError() && (o.quiet || o.File != "") {
		o.Log(addr + ": " + r.Text())
	}
}
