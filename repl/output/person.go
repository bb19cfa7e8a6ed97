package output

import (
	"context"
	"fmt"

	"scansh/highlight"
)

// A Person is whoever sits at the terminal, if anyone does. What is meant for them goes there,
// wherever the replies go.
type Person struct{ *Output }

// Person returns the way to that person.
func (o *Output) Person() Person { return Person{o} }

// An Asker puts a question to a person who started a run without a prompt.
type Asker func(ctx context.Context, question string) (yes bool, err error)

// CanAsk reports whether anyone could answer Ask.
func (o Person) CanAsk() bool { return o.HasTerminal() || o.asker != nil }

// Ask shows what is about to happen, a paragraph for each consequence, and reports whether the user
// agrees. All of it goes to the terminal, wherever the output goes.
func (o Person) Ask(ctx context.Context, consequences ...string) (bool, error) {
	question, lead := "", o.Painter.Warning.Paint("!")+" "
	for _, consequence := range consequences {
		question += o.Painter.Wrap(lead, highlight.Text([]byte(consequence)))
		lead = "  "
	}
	question += "Go ahead?"
	o.yieldScreen()
	const declined = "Not run.\n"
	if o.HasTerminal() {
		agreed := o.terminal.Confirm(question)
		if !agreed {
			o.terminal.Print(declined)
		}
		return agreed, nil
	}
	agreed, err := o.asker(ctx, question)
	if !agreed && err == nil {
		fmt.Fprint(o.stderr, declined)
	}
	return agreed, err
}

// Clear empties the screen, if there is one.
func (o Person) Clear() {
	if o.HasTerminal() {
		o.yieldScreen()
		o.terminal.Clear()
	}
}

// LendTerminal returns the terminal, ready to be drawn on, if the running line was typed there.
func (o Person) LendTerminal() Terminal {
	if !o.IsTyped() || o.IsJSON() {
		return nil
	}
	o.yieldScreen()
	return o.terminal
}

// IsWatching reports whether standard error leads to a person.
func (o Person) IsWatching() bool { return o.HasTerminal() || o.progress.visible }

// StallNotice returns what tells a person that a server is slow to answer, or nil if nobody is watching.
func (o Person) StallNotice() func() {
	if !o.IsWatching() {
		return nil
	}
	return func() {
		const notice = "Still waiting for the server. Ctrl-C stops."
		if o.IsTyped() {
			o.Note(notice)
			o.yieldScreen()
		} else {
			o.Log(notice)
		}
	}
}
