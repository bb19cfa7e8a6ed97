// Package output decides where replies, notes, errors, questions and progress go, and in what form.
// A person gets prose and colour. A program gets only replies, and the rest on standard error.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// Options are what the command line decides about output.
type Options struct {
	Stdout, Stderr io.Writer
	Printer        highlight.Printer
	FormatChosen   bool  // by a flag, and not by where the output goes
	Width          int   // of the terminal on Stdout; 0 if there is none
	ShowProgress   bool  // Stderr is a terminal
	Asker          Asker // nil unless a person can answer before there is a prompt
}

// A Terminal is the screen and keyboard of someone at the prompt.
type Terminal interface {
	HasPager() bool
	Page(text []byte) error
	Confirm(question string) bool
	Print(text string)
	Clear()
}

// An Output is the two streams, and the rules for printing to them. To print by other rules for a
// while, derive another Output from it. They share the streams.
type Output struct {
	Painter prose.Painter
	File    string // that the running line is in; empty for a typed line or a one-shot command
	Line    int

	printer      highlight.Printer
	formatChosen bool
	stdout       *bufio.Writer
	stderr       io.Writer
	progress     *Progress
	row          reply.Buffer // room for Row

	quiet     bool            // print no replies
	paging    bool            // a tall reply goes through the pager
	writes    *writeCounter   // counts replies to writes, if only the first few are printed
	terminal  Terminal        // nil without a prompt
	asker     Asker           // nil unless a run without a prompt may ask
	interrupt <-chan struct{} // closed by Ctrl-C at the prompt
}

// What a footer offers for a walk's next call. Enter is not offered while it moves a lesson on.
const (
	EnterKey    = "Enter"
	NextCommand = ":next"
	NoKey       = "" // the reader is to write the call
)

// New returns the output of a whole run.
func New(options Options) *Output {
	const bufferSize = 64 << 10
	progress := &Progress{stderr: options.Stderr, visible: options.ShowProgress}
	stdout := options.Stdout
	if options.Width > 0 {
		stdout = progress.erasedBy(stdout)
	}
	progress.stdout = bufio.NewWriterSize(stdout, bufferSize)
	o := &Output{
		Painter:      prose.Painter{Palette: options.Printer.Palette, Step: EnterKey},
		printer:      options.Printer,
		formatChosen: options.FormatChosen,
		stdout:       progress.stdout,
		stderr:       progress.erasedBy(options.Stderr),
		progress:     progress,
		asker:        options.Asker,
	}
	o.SetWidth(options.Width)
	return o
}

// SetWidth fits screens to a terminal of so many columns, or to none for 0.
func (o *Output) SetWidth(columns int) {
	const widest = 100 // Prose is hard to read in longer lines.
	if columns <= 0 {
		columns = prose.DefaultWidth
	}
	o.Painter.Width = min(columns, widest)
}

// IsPretty reports whether the format is the one for people.
func (o *Output) IsPretty() bool { return o.printer.Format == highlight.Pretty }

// IsJSON reports whether each answer must be one JSON value.
func (o *Output) IsJSON() bool { return o.printer.Format.IsJSON() }

// IsCSV reports whether the format is the one for spreadsheets.
func (o *Output) IsCSV() bool { return o.printer.Format == highlight.CSV }

// ShowsProse reports whether the output may hold more than replies.
func (o *Output) ShowsProse() bool { return o.IsPretty() && !o.quiet }

// IsQuiet reports whether only errors are wanted.
func (o *Output) IsQuiet() bool { return o.quiet }

// HasTerminal reports whether someone is at the prompt.
func (o *Output) HasTerminal() bool { return o.terminal != nil }

// IsTyped reports whether the running line came from that person, and not from a file.
func (o *Output) IsTyped() bool { return o.HasTerminal() && o.File == "" }

// Stdout returns standard output, for data that has a format of its own.
func (o *Output) Stdout() io.Writer { return o.stdout }

// Flush writes out what is buffered.
func (o *Output) Flush() error { return writeError(o.stdout.Flush()) }

// Err returns the first error that writing has met. The methods that print do not report one, so
// whoever runs many commands asks here between them.
func (o *Output) Err() error {
	_, err := o.stdout.Write(nil)
	return writeError(err)
}

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", WithoutPath(err))
}

// WithoutPath returns the cause of a file error, for a message that names the file in its own way.
func WithoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
