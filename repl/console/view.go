package console

import (
	"context"
	"errors"
	"slices"
	"time"

	"scansh/repl/console/term"
	"scansh/repl/shell"
	"scansh/repl/shell/view"
)

// ShowView implements view.Display.
func (c *console) ShowView(ctx context.Context, v *view.View) (shown bool, err error) {
	err = c.FullScreen(func(s *term.Screen) error { return runView(ctx, v, s) })
	if errors.Is(err, term.ErrPlain) {
		return false, nil
	}
	return true, err
}

func runView(ctx context.Context, v *view.View, s *term.Screen) error {
	if err := v.FillIfEmpty(ctx); err != nil {
		return err
	}
	for {
		s.Draw(v.Frame(s.Size()))
		event, err := awaitEvent(ctx, s, v.UntilTick())
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			err = v.Tick(ctx)
		case err != nil:
			return err
		case event.Key != term.KeyResize:
			err = pressInView(ctx, v, s, event)
		}
		if errors.Is(err, shell.ErrQuit) {
			return nil
		}
		if err := v.Recover(err); err != nil {
			return err
		}
	}
}

// awaitEvent gives up after a limit, unless that is 0.
func awaitEvent(ctx context.Context, s *term.Screen, limit time.Duration) (term.Event, error) {
	if limit == 0 {
		return s.Next(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.Next(ctx)
}

// viewKeys has the keys with a name that the view obeys.
var viewKeys = map[term.Key]string{
	term.KeyEnter: view.Enter, term.KeyPageDown: view.Enter, term.KeyBackspace: "b", term.KeyPageUp: "b",
	term.KeyLeft: view.Left, term.KeyRight: view.Right, term.KeyUp: view.Up, term.KeyDown: view.Down,
	term.KeyEscape: "q", term.KeyInterrupt: "q", term.KeyCtrlD: "q",
}

// pressInView carries out a key. Ctrl-C stops one that takes long.
func pressInView(ctx context.Context, v *view.View, s *term.Screen, e term.Event) error {
	key := viewKeys[e.Key]
	if e.Key == term.KeyText {
		key = string(e.Text)
	}
	act := func(ctx context.Context) error { return v.Press(ctx, key) }
	if key == ":" {
		v.Pause()
		s.Draw(v.Frame(s.Size()))
		input, err := s.ReadLine(term.Prompt{Label: ":"})
		if err != nil {
			return nil //nolint:nilerr // Ctrl-C and Ctrl-D only give up the line. Next reports a terminal that is gone.
		}
		act = func(ctx context.Context) error { return v.RunText(ctx, string(input.Text)) }
	}
	ctx, done := s.Interruptible(ctx)
	defer done()
	stopSaying := sayWorkingSoon(s, v.Frame(s.Size()))
	err := act(ctx)
	v.Scene() // For a large table, counting takes long too.
	isSlow := stopSaying()
	if err == nil && ctx.Err() != nil && !isSlow { // Ctrl-C came on the heels of a key.
		return shell.ErrQuit
	}
	return err
}

// sayWorkingSoon puts a message on a frame's bottom row, unless the function returned is called first.
func sayWorkingSoon(s *term.Screen, frame []string) (stop func() (wasSaid bool)) {
	const unnoticed = 200 * time.Millisecond
	said := make(chan struct{})
	timer := time.AfterFunc(unnoticed, func() {
		defer close(said)
		s.Draw(append(slices.Clone(frame[:len(frame)-1]), " Working… Ctrl-C stops."))
	})
	return func() bool {
		if timer.Stop() {
			return false
		}
		<-said
		return true
	}
}
