package output

import (
	"fmt"

	"scansh/commands/reply"
	"scansh/highlight"
)

// A Failure is an error reply, from Redis or from a shell command.
type Failure struct {
	Message string
	Cause   string        // something that the user cannot see, and that anyone must be told
	Advise  func() string // if set, returns whole lines for a person
	Stops   bool          // no further line will run
}

// Failure prints an error as a reply, and on standard error if it would otherwise be hard to find.
func (o *Output) Failure(f Failure) {
	// Under -e, redis-cli keeps a one-shot command's error out of the output, where it would pass for a value.
	endsOneShot := f.Stops && o.File == "" && !o.HasTerminal() && !o.IsPretty()
	asReply := !o.quiet && !endsOneShot
	if asReply {
		o.printError(f)
	}
	if asReply && o.File == "" && (o.IsPretty() || f.Cause == "") {
		return
	}
	if f.Cause != "" {
		f.Message += " (" + f.Cause + ")"
	}
	o.Log(f.Message)
}

func (o *Output) printError(f Failure) {
	p := &o.Painter
	if o.HasTerminal() && o.IsPretty() { // The terminal would break a long message inside a word.
		o.Print(p.Wrap(p.Bad.Paint("(error)")+" ", p.Bad.Paint(highlight.Text([]byte(f.Message)))))
	} else {
		var r reply.Buffer
		r.Error(f.Message)
		o.Value(r.Reader())
	}
	switch {
	case f.Cause != "":
		o.Prose(p.Wrap("  ", f.Cause))
	case f.Advise != nil && o.ShowsProse():
		o.Print(f.Advise())
	}
}

// Trouble says why a command has no reply at all.
func (o *Output) Trouble(message string) {
	if o.IsTyped() && o.IsPretty() {
		o.printLabelled(o.Painter.Bad.Paint("scansh:"), message)
	} else {
		o.Log(message)
	}
}

// Note tells the user something that is no part of a reply, and so must stay out of a program's input.
func (o *Output) Note(text string) {
	if o.ShowsProse() {
		o.printLabelled(o.Painter.Note.Paint("note:"), text)
	} else {
		o.Log(text)
	}
}

// Tip is a Note for whoever typed the running line, and for nobody else.
func (o *Output) Tip(text string) {
	if o.IsTyped() {
		o.Note(text)
	}
}

// Locate logs an error that a reply already shows, if it is in a file and so hard to find.
func (o *Output) Locate(message string) {
	if o.File != "" {
		o.Log(message)
	}
}

// Log writes a message to standard error, after the place that it concerns.
func (o *Output) Log(message string) {
	place := "scansh"
	if o.File != "" {
		place = fmt.Sprintf("%s:%d", o.File, o.Line)
	}
	_ = o.stdout.Flush() // This keeps the two streams in order. Err reports a failure.
	fmt.Fprintln(o.stderr, highlight.Text([]byte(place+": "+message)))
}

// yieldScreen finishes with the screen before the terminal draws on it.
func (o *Output) yieldScreen() {
	o.progress.erase()
	_ = o.stdout.Flush() // Err reports a failure.
}

func (o *Output) printLabelled(label, text string) {
	o.Print(o.Painter.Wrap(label+" ", highlight.Text([]byte(text))))
}
