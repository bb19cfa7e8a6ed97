package output

import (
	"context"
	"fmt"

	"scansh/highlight"
)

// An Asker puts a question to a person who started a run without a prompt.
type Asker func(ctx context.Context, question string) (yes bool, err error)

// CanAsk reports whether anyone could answer Ask.
func (o *Output) CanAsk() bool { return o.HasTerminal() || o.asker != nil }

// Ask shows what is about to happen, a paragraph for each consequence, and reports whether the user
// agrees. All of it goes to the terminal, wherever the output goes.
func (o *Output) Ask(ctx context.Context, consequences ...string) (bool, error) {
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
