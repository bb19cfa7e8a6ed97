package output

import (
	"bufio"
	"bytes"
	"encoding/json"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// Reply prints the reply to a command.
func (o *Output) Reply(words [][]byte, r reply.Reader) {
	if o.quiet || o.writes != nil && o.writes.hides(words) {
		return
	}
	printer := o.printer.For(words)
	if o.interrupt == nil && !o.IsPretty() { // A script's replies take the shortest way.
		printer.Print(o.stdout, r)
		return
	}
	o.printTall(func(w *bufio.Writer) {
		if o.IsPretty() {
			printPretty(w, printer, words, r)
		} else {
			printer.Print(w, r)
		}
	})
}

// printPretty prints a reply for a person.
func printPretty(w *bufio.Writer, printer *highlight.Printer, words [][]byte, r reply.Reader) {
	if commands.RepliesInPairs(words) {
		printer.PrintPairs(w, r)
	} else {
		printer.Print(w, r)
	}
}

// Value prints a short reply that belongs to no Redis command.
func (o *Output) Value(r reply.Reader) {
	if !o.quiet {
		o.printer.Print(o.stdout, r)
	}
}

// Pushed shows a person a message that the server sent unasked. A program would take it for a reply.
func (o *Output) Pushed(r reply.Reader) {
	if o.ShowsProse() {
		o.Value(r)
	}
}

// Listening tells a person how to end a stream of replies.
func (o *Output) Listening() {
	if o.IsPretty() {
		o.Note("Listening. Ctrl-C stops.")
	}
}

// Show prints the answer to a shell command, in the form that suits the format.
func (o *Output) Show(answer prose.Screen) error {
	switch {
	case o.quiet:
	case o.IsJSON():
		encoder := json.NewEncoder(o.stdout)
		encoder.SetEscapeHTML(false)
		return writeError(encoder.Encode(answer.Data))
	case o.printer.Format == highlight.CSV:
		var cell reply.Buffer
		for line := range strings.Lines(answer.Text) {
			cell.Reset()
			cell.BulkString(strings.TrimSuffix(line, "\n"))
			o.printer.Print(o.stdout, cell.Reader())
		}
	default:
		o.printTall(func(w *bufio.Writer) { w.WriteString(answer.Text) })
	}
	return nil
}

// Say answers a shell command with a sentence. A program gets data instead.
func (o *Output) Say(sentence, data string) error {
	return o.Show(prose.Screen{Text: o.Painter.Wrap("", sentence), Data: data})
}

// Done answers a shell command that has only to say that it worked. A program gets OK.
func (o *Output) Done(sentence string) error { return o.Say(sentence, "OK") }

// Print adds text in any format.
func (o *Output) Print(text string) { o.stdout.WriteString(text) }

// Prose adds text that only a person should see.
func (o *Output) Prose(text string) {
	if o.ShowsProse() {
		o.Print(text)
	}
}

// Echo prints a line before its reply.
func (o *Output) Echo(line *argv.Line, masker redact.Masker) {
	if o.quiet || line.Kind == argv.Blank && !o.IsPretty() {
		return
	}
	written, _ := masker.Line(line)
	var rows []string
	for row := range bytes.SplitSeq(written, []byte("\n")) {
		rows = append(rows, highlight.Text(bytes.ReplaceAll(row, []byte("\t"), []byte(" "))))
	}
	text := strings.Join(rows, "\n")
	switch line.Kind {
	case argv.Blank:
		text = ""
	case argv.Comment:
		text = o.Painter.Faint.Paint(text)
	default:
		text = o.Painter.Faint.Paint("scansh>") + " " + o.Painter.Command.Paint(text)
	}
	data := map[string]prose.Name{"echo": prose.Name(written)}
	_ = o.Show(prose.Screen{Text: text + "\n", Data: data}) // Err reports a failed write.
}

// writesShown is how many replies to writes a :load prints at the prompt. A seed file has millions.
const writesShown = 10

// WithFewWrites spares a person at the prompt all but the first replies to writes. Calling finish
// says how many were left out.
func (o Output) WithFewWrites() (_ *Output, finish func()) {
	if !o.HasTerminal() || !o.ShowsProse() || o.writes != nil {
		return &o, func() {}
	}
	o.writes = new(writeCounter)
	return &o, func() {
		if hidden := o.writes.seen - writesShown; hidden > 0 {
			text := "(and " + prose.Count(hidden, "more write") + ", with no reply shown)"
			o.Print(o.Painter.Wrap("", o.Painter.Faint.Paint(text)))
		}
	}
}

// A writeCounter counts the writes that have succeeded.
type writeCounter struct{ seen int }

// hides counts a command if it is a write, and reports whether it is one too many to show.
func (c *writeCounter) hides(words [][]byte) bool {
	command := commands.Lookup(words[0])
	if command == nil || command.Flags&commands.Write == 0 {
		return false
	}
	c.seen++
	return c.seen > writesShown
}
