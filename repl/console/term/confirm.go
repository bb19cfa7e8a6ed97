package term

import (
	"bytes"
	"context"
	"strings"
)

// Confirm asks a question whose answer is no unless the user says otherwise. The question may
// have several rows, and must be safe to print.
func (t *Terminal) Confirm(question string) bool {
	yes, _ := t.confirm(context.Background(), question)
	return yes
}

func (t *Terminal) confirm(ctx context.Context, question string) (bool, error) {
	restore := t.events.onInterrupt(nil)
	defer restore()
	typedAhead := t.events.takeAll() // It is no answer to a question that was not yet asked.
	defer t.events.putBack(typedAhead...)

	lastRow := strings.LastIndexByte(question, '\n') + 1
	t.write(question[:lastRow])
	answer, err := t.readLine(ctx, Prompt{Label: question[lastRow:] + " [y/N] "})
	word := strings.ToLower(string(bytes.TrimSpace(answer.Text)))
	return word == "y" || word == "yes", err
}
