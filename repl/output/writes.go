package output

import (
	"scansh/commands"
	"scansh/repl/screen"
)

// writesShown is how many replies to writes a :load prints at the prompt. A seed file has millions.
const writesShown = 10

// WithFewWrites spares a person at the prompt all but the first replies to writes. Calling finish
// says how many were left out.
func (o *Output) WithFewWrites() (_ *Output, finish func()) {
	if !o.HasTerminal() || !o.ShowsProse() || o.writes != nil {
		return o, func() {}
	}
	derived := *o
	derived.writes = new(int)
	return &derived, derived.countHiddenWrites
}

func (o *Output) isOneWriteTooMany(words [][]byte) bool {
	command := commands.Lookup(words[0])
	if command == nil || command.Flags&commands.Write == 0 {
		return false
	}
	*o.writes++
	return *o.writes > writesShown
}

func (o *Output) countHiddenWrites() {
	if hidden := *o.writes - writesShown; hidden > 0 {
		text := "(and " + screen.Count(hidden, "more write") + ", with no reply shown)"
		o.Print(o.Painter.Wrap("", o.Painter.Faint.Paint(text)))
	}
}
