package view

import (
	"context"
	"strings"
	"time"

	"scansh/commands"
	"scansh/repl/shell"
)

// A Display is a front that can show a view live.
type Display interface {
	// ShowView returns when the user quits, or at once if it cannot be shown after all.
	ShowView(ctx context.Context, v *View) (shown bool, err error)
}

// The keys for Press that are no letter.
const (
	Enter = "enter"
	Left  = "left"
	Right = "right"
	Up    = "up"
	Down  = "down"
)

const (
	tickTime    = 40 * time.Millisecond
	resizeTicks = 50 // slow enough for a room to follow one key

	longestPause = 700 * time.Millisecond // between the calls of a walk that plays
	longestPlay  = 12 * time.Second
)

// UntilTick returns how soon something in the picture is due to move, or 0 if nothing is.
func (v *View) UntilTick() (pause time.Duration) {
	switch {
	case v.before != nil:
		pause = tickTime
	case v.isPlaying:
		pause, _ = v.pace()
	}
	return pause
}

// pace returns how long to wait between steps of a walk that plays, and how many calls a step makes.
func (v *View) pace() (pause time.Duration, calls int) {
	l := v.lanes[0]
	scan, _ := commands.ParseScan(l.nextCall())
	total := max(1, int64(l.count().Count)/scan.Count)
	pause = min(max(longestPlay/time.Duration(total), tickTime), longestPause)
	return pause, max(1, int(total*int64(pause)/int64(longestPlay)))
}

// Tick moves the animation on or, if there is none, the walk that plays.
func (v *View) Tick(ctx context.Context) error {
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

// Pause stops whatever moves.
func (v *View) Pause() { v.before, v.isPlaying = nil, false }

// Press carries out a key. It cuts an animation short.
func (v *View) Press(ctx context.Context, key string) error {
	v.before = nil
	switch strings.ToLower(key) {
	case Enter:
		v.isPlaying = false
		return v.call(ctx, 1)
	case Left:
		return v.pick(-1, false)
	case Right:
		return v.pick(1, false)
	case Up:
		return v.pick(-1, true)
	case Down:
		return v.pick(1, true)
	case " ":
		return v.togglePlaying(ctx)
	case "r":
		return v.restart(ctx)
	case "b":
		return v.stepBack(ctx)
	case "g":
		return v.grow(ctx)
	case "s":
		return v.shrink(ctx)
	case "o":
		return v.toggleComparison(ctx)
	case "q":
		return shell.ErrQuit
	case "?", "h":
		v.caption = []string{help}
	}
	return nil
}

func (v *View) togglePlaying(ctx context.Context) error {
	v.isPlaying = !v.isPlaying
	switch {
	case !v.isPlaying:
		return nil
	case v.isFinished():
		return v.restart(ctx)
	}
	return v.Tick(ctx)
}
