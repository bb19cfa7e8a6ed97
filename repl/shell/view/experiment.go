package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"scansh/engine"
	"scansh/engine/dict"
)

// A step is something that the user did. It does the same to every lane, each time that it is run.
type step struct {
	title string
	run   func(context.Context, *lane) error
}

// An experiment is the user's data with a list of steps applied. It goes back, and gets its second
// lane, by applying the steps to another copy: the engine is deterministic, and its clock is stopped.
type experiment struct {
	origin origin
	scope  engine.Scope
	setup  []step // not the user's, so they cannot be taken back
	steps  []step
	lanes  []*lane
}

// newLane returns a copy of the data with every step applied, under the user's order or the other one.
func (x *experiment) newLane(ctx context.Context, otherOrder bool) (*lane, error) {
	l := &lane{sandbox: x.origin.newSandbox(), scope: x.scope}
	l.Observer = l
	l.first = startingCallFor(x.scope, l.view().Len())
	if otherOrder {
		if err := l.switchOrder(ctx); err != nil {
			return nil, err
		}
	}
	for _, steps := range [][]step{x.setup, x.steps} {
		for _, s := range steps {
			if err := s.run(ctx, l); err != nil {
				return nil, err
			}
		}
	}
	return l, nil
}

// switchOrder changes the order, and makes the walk's calls so far again in the new one.
func (l *lane) switchOrder(ctx context.Context) error {
	other := dict.Plain
	if l.Engine().Order() == dict.Plain {
		other = dict.Reversed
	}
	l.Engine().SetOrder(other)
	w := l.walk()
	if w == nil {
		return nil
	}
	calls := w.Calls
	if w.Finished {
		calls = allCalls
	}
	if err := l.restart(ctx); err != nil {
		return err
	}
	return l.advance(ctx, calls-1)
}

// allCalls is more calls than any walk takes.
const allCalls = 1 << 30

// rebuild makes so many lanes anew. It cannot be interrupted, because the old ones make way first.
func (x *experiment) rebuild(ctx context.Context, count int) error {
	x.lanes = nil
	for i := range count {
		l, err := x.newLane(context.WithoutCancel(ctx), i > 0)
		if err != nil {
			return fmt.Errorf("%w: %w", errBroken, err)
		}
		x.lanes = append(x.lanes, l)
	}
	return nil
}

// errBroken ends the view, which has no lane left to show.
var errBroken = errors.New("the view could not repeat its steps")

// take applies a step to every lane. One that fails or is interrupted leaves no trace.
func (x *experiment) take(ctx context.Context, s step) error {
	for _, l := range x.lanes {
		if err := s.run(ctx, l); err != nil {
			return cmp.Or(x.rebuild(ctx, len(x.lanes)), err)
		}
	}
	x.steps = append(x.steps, s)
	return nil
}

// back takes the last step back, which there must be, and leaves one lane. There is room for only two
// copies, and the old lane has to stay in case this is interrupted.
func (x *experiment) back(ctx context.Context) error {
	steps := x.steps
	x.steps, x.lanes = steps[:len(steps)-1], []*lane{x.lanes[0]}
	l, err := x.newLane(ctx, false)
	if err != nil {
		x.steps = steps
		return err
	}
	x.lanes[0] = l
	return nil
}

// compare adds the lane with the other order, or takes it away.
func (x *experiment) compare(ctx context.Context) error {
	if len(x.lanes) > 1 {
		x.lanes = []*lane{x.lanes[0]}
		return nil
	}
	other, err := x.newLane(ctx, true)
	if err == nil {
		x.lanes = append(x.lanes, other)
	}
	return err
}

// shown returns the lanes from top to bottom. Redis's order is always on top.
func (x *experiment) shown() []*lane {
	if len(x.lanes) > 1 && x.lanes[0].Engine().Order() == dict.Plain {
		return []*lane{x.lanes[1], x.lanes[0]}
	}
	return x.lanes
}

func (x *experiment) isFinished() bool {
	for _, l := range x.lanes {
		if !l.isFinished() {
			return false
		}
	}
	return true
}
