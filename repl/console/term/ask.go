package term

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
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
