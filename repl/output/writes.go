package output

import (
	"scansh/commands"
	"scansh/repl/output/prose"
)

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
