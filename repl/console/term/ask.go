package term

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// ErrNoAnswer is what Ask returns when its time is up.
var ErrNoAnswer = errors.New("no answer")

// CanAsk reports whether someone could answer Ask: the process runs in the foreground, with standard
// input and standard error on a terminal.
func CanAsk() bool { return IsTerminal(os.Stdin) && IsTerminal(os.Stderr) && inForeground(os.Stdin) }

// Ask is Confirm for a run without a prompt, on standard input and standard error. It returns
// ErrNoAnswer after limit, and context.Canceled after Ctrl-C.
func Ask(ctx context.Context, question string, limit time.Duration) (bool, error) {
	editor, err := newEditor()
	if err != nil {
		return false, err
	}
	if err := discardTyped(os.Stdin); err != nil {
		return false, err
	}
	t := &Terminal{editor: editor}
	if err := t.open(os.Stdin, os.Stderr, questionMode); err != nil {
		return false, err
	}
	defer t.close()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrNoAnswer)
	defer cancel()
	yes, err := t.confirm(ctx, question)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return yes, nil
	case errors.Is(err, ErrInterrupted):
		return false, context.Canceled
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	}
	return false, err
}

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

// ReadPassword shows label on the terminal, and reads a line from it unseen. It returns io.EOF after
// Ctrl-C or Ctrl-D.
func ReadPassword(in *os.File, label string) (string, error) {
	out, err := openScreen()
	if err != nil {
		return "", err
	}
	var d device
	if err := d.open(in, out, unseen); err != nil {
		return "", err
	}
	defer d.close()
	return term.NewTerminal(unbuffered{in, out}, "").ReadPassword(label)
}

// unbuffered reads a byte at a time, which leaves what follows a password for the prompt.
type unbuffered struct {
	in io.Reader
	io.Writer
}

func (u unbuffered) Read(p []byte) (int, error) { return u.in.Read(p[:min(1, len(p))]) }
