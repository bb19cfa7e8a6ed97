package output

import (
	"bufio"
	"io"

	"scansh/highlight"
)

// Each method here has a copy of the Output as its receiver, changes that, and returns it.

// Quiet prints only errors and notes, on standard error.
func (o Output) Quiet() *Output {
	o.quiet = true
	return &o
}

// InFile is for the lines of a file, which errors then name.
func (o Output) InFile(name string) *Output {
	o.File, o.paging = name, false
	return &o
}

// AtPrompt is for one input at the prompt. Closing interrupt cuts a huge reply short.
func (o Output) AtPrompt(terminal Terminal, interrupt <-chan struct{}) *Output {
	o.terminal, o.interrupt, o.Painter.InColumns = terminal, interrupt, true
	return &o
}

// WithPager says whether a tall reply goes through the terminal's pager, if it has one.
func (o Output) WithPager(paging bool) *Output {
	o.paging = paging && o.HasTerminal() && o.terminal.HasPager()
	return &o
}

// WithStepKey names what footers offer for a walk's next call.
func (o Output) WithStepKey(key string) *Output {
	o.Painter.Step = key
	return &o
}

// Into sends to w what would go to standard output. Flush it before reading w.
func (o Output) Into(w io.Writer) *Output {
	o.stdout, o.paging, o.interrupt = bufio.NewWriter(w), false, nil
	return &o
}

// Transcript returns an output of its own, in the pretty format, that looks as this one would.
func (o Output) Transcript(stdout, stderr io.Writer) *Output {
	o.printer.Format = highlight.Pretty
	transcript := New(Options{Stdout: stdout, Stderr: stderr, Printer: o.printer})
	transcript.Painter = o.Painter
	return transcript
}
