package view

import (
	"context"
	"errors"
	"fmt"
	"time"

	"scansh/commands"
	"scansh/repl/console/term"
	"scansh/repl/shell"
)

const (
	tickTime    = 40 * time.Millisecond
	resizeTicks = 50 // slow enough for a room to follow one key

	longestPause = 700 * time.Millisecond // between the calls of a walk that plays
	longestPlay  = 12 * time.Second
)

// Run shows the view until the user quits.
func (v *View) Run(ctx context.Context, s *term.Screen) error {
	if err := v.fillIfEmpty(ctx); err != nil {
		return err
	}
	for {
		v.frame(s.Size()).show(s)
		event, err := v.wait(ctx, s)
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			err = v.advanceTime(ctx)
		case err != nil:
			return err
		case event.Key == term.KeyResize:
		case isQuit(event):
			return nil
		default:
			err = v.handle(ctx, s, event)
		}
		switch {
		case errors.Is(err, shell.ErrQuit):
			return nil
		case errors.Is(err, errBroken):
			return err
		case err != nil:
			v.complain(err)
		}
	}
}

// wait returns the next event, or context.DeadlineExceeded once something on the screen is due to move.
func (v *View) wait(ctx context.Context, s *term.Screen) (term.Event, error) {
	if v.before == nil && !v.isPlaying {
		return s.Next(ctx)
	}
	pause := tickTime
	if v.before == nil {
		pause, _ = v.pace()
	}
	ctx, cancel := context.WithTimeout(ctx, pause)
	defer cancel()
	return s.Next(ctx)
}

// pace returns how long to wait between steps of a walk that plays, and how many calls a step makes.
func (v *View) pace() (pause time.Duration, calls int) {
	l := v.lanes[0]
	scan, _ := commands.ParseScan(l.nextCall())
	total := max(1, int64(l.count().count)/scan.Count)
	pause = min(max(longestPlay/time.Duration(total), tickTime), longestPause)
	return pause, max(1, int(total*int64(pause)/int64(longestPlay)))
}

// advanceTime moves the animation on or, if there is none, the walk that plays.
func (v *View) advanceTime(ctx context.Context) error {
	if v.before != nil {
		v.tick++
		if v.tick == resizeTicks {
			v.before = nil
		}
		return nil
	}
	_, calls := v.pace()
	err := v.call(ctx, calls)
	v.isPlaying = !v.isFinished()
	return err
}

func isQuit(e term.Event) bool {
	switch e.Key {
	case term.KeyEscape, term.KeyInterrupt, term.KeyCtrlD:
		return true
	default:
		return e.Key == term.KeyText && (string(e.Text) == "q" || string(e.Text) == "Q")
	}
}

// handle carries out a key. Ctrl-C stops one that takes long.
func (v *View) handle(ctx context.Context, s *term.Screen, e term.Event) error {
	act := func(ctx context.Context) error { return v.press(ctx, e) }
	if e.Key == term.KeyText && string(e.Text) == ":" {
		v.before, v.isPlaying = nil, false
		v.frame(s.Size()).show(s)
		input, err := s.ReadLine(term.Prompt{Label: ":"})
		if err != nil {
			return nil //nolint:nilerr // Ctrl-C and Ctrl-D only give up the line. Next reports a terminal that is gone.
		}
		act = func(ctx context.Context) error { return v.runText(ctx, string(input.Text)) }
	}
	ctx, done := s.Interruptible(ctx)
	defer done()
	stopSaying := sayWorkingSoon(s)
	err := act(ctx)
	for _, l := range v.lanes {
		l.count() // For a large table this takes long too.
	}
	isSlow := stopSaying()
	if err == nil && ctx.Err() != nil && !isSlow { // Ctrl-C came on the heels of a key.
		return shell.ErrQuit
	}
	return err
}

// sayWorkingSoon puts a message on the bottom row, unless the function returned is called first.
func sayWorkingSoon(s *term.Screen) (stop func() (wasSaid bool)) {
	const unnoticed = 200 * time.Millisecond
	said := make(chan struct{})
	timer := time.AfterFunc(unnoticed, func() {
		defer close(said)
		width, height := s.Size()
		s.PutStr(0, height-1, fmt.Sprintf("%-*s", width, " Working… Ctrl-C stops."))
		s.Show()
	})
	return func() bool {
		if timer.Stop() {
			return false
		}
		<-said
		return true
	}
}

// press carries out a key that needs no more input. It cuts an animation short.
func (v *View) press(ctx context.Context, e term.Event) error {
	v.before = nil
	switch e.Key {
	case term.KeyEnter, term.KeyPageDown:
		v.isPlaying = false
		return v.call(ctx, 1)
	case term.KeyBackspace, term.KeyPageUp:
		return v.stepBack(ctx)
	case term.KeyLeft:
		return v.pick(-1, false)
	case term.KeyRight:
		return v.pick(1, false)
	case term.KeyUp:
		return v.pick(-1, true)
	case term.KeyDown:
		return v.pick(1, true)
	case term.KeyText:
		return v.pressLetter(ctx, string(e.Text))
	default:
		return nil
	}
}

func (v *View) pressLetter(ctx context.Context, letter string) error {
	switch letter {
	case " ":
		v.isPlaying = !v.isPlaying
		if v.isPlaying && v.isFinished() {
			return v.restart(ctx)
		}
		if v.isPlaying {
			return v.advanceTime(ctx)
		}
	case "r", "R":
		return v.restart(ctx)
	case "b", "B":
		return v.stepBack(ctx)
	case "g", "G":
		return v.grow(ctx)
	case "s", "S":
		return v.shrink(ctx)
	case "o", "O":
		return v.toggleComparison(ctx)
	case "?", "h", "H":
		v.caption = []string{help}
	}
	return nil
}
