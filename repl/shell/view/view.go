// Package view is the live view: experiments on a copy of the user's data, told in words and pictures.
//
// Keys become steps of an experiment on one or two lanes. Each lane gives a census, and a frame is
// drawn from censuses alone.
package view

import (
	"context"
	"errors"
	"slices"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/output/picture"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/session/walk"
	"scansh/repl/shell"
)

// A View is an experiment, and what is being said and pointed at in it.
type View struct {
	experiment
	painter    prose.Painter
	caption    []string
	picked     []byte       // the name that is pointed at, or nil
	was        walk.Table   // before the last resize; its size is 0 if there has been none
	wasAt      []walk.Table // what was had been before each step
	metChanges bool         // the user's walk had met changes, which the other order's walk cannot be put through

	isPlaying bool
	before    []picture.Census // for each lane shown, while a resize is animated
	tick      int
}

// New returns a view of a scope of the user's data. subject, unless it is nil, is a name to point at.
func New(ctx context.Context, user *shell.Shell, scope engine.Scope, subject []byte) (*View, error) {
	v := &View{experiment: experiment{origin: newOrigin(user), scope: scope}, painter: user.Out.Painter, picked: subject}
	if _, isEnough := user.Workspace().Engine().RoomForCopies(mostLanes); !isEnough {
		return nil, session.Mistake("the view needs room for two copies of the data within 'maxmemory'. :buckets needs none")
	}
	if err := v.rebuild(ctx, 1); err != nil {
		return nil, err
	}
	l := v.lanes[0]
	v.caption = []string{
		"The buckets stand in the order that a walk visits them.",
		"← and → pick a " + prose.Noun(scope) + ", and : runs a command. This is a copy, so try anything.",
	}
	if l.count().Table.Shape.Size == 0 {
		v.caption[0] = "A compact collection is returned whole, in one call. Press g to give it a table."
	}
	if w := l.walk(); w != nil {
		v.was = previousTable(w, l.count().Table)
		v.metChanges = v.was.Shape.Size > 0 || w.Added+w.Removed > 0
	}
	if subject != nil {
		v.caption = v.narrator().story(v.picked)
	} else if i := slices.IndexFunc(l.count().Keys(), func(k picture.Key) bool { return k.Mark.IsSurprise() }); i >= 0 {
		v.picked = []byte(l.count().Keys()[i].Name)
	}
	return v, nil
}

// previousTable returns the last table that a walk met with other buckets than now, if there is one.
func previousTable(w *walk.Walk, now walk.Table) walk.Table {
	for _, phase := range slices.Backward(w.Phases()) {
		if isResized(phase.Table, now) {
			return phase.Table
		}
	}
	return walk.Table{}
}

func isResized(before, after walk.Table) bool {
	return before.Shape.Size != after.Shape.Size || before.Seed != after.Seed
}

// FillIfEmpty gives an empty database something to look at: a walk that a shrink would lose keys from.
func (v *View) FillIfEmpty(ctx context.Context) error {
	if !v.scope.IsKeyspace() || v.lanes[0].count().Count > 0 {
		return nil
	}
	for _, text := range []string{":for 1..4 SET user:{i} x", ":for 1..20 SET tmp:{i} x", "SCAN 0 MATCH user:* COUNT 7"} {
		line, _ := v.parse(text)
		v.setup = append(v.setup, step{text, func(ctx context.Context, l *lane) error {
			_, err := l.run(ctx, line, v.painter.Width)
			return err
		}})
	}
	v.was, v.metChanges = walk.Table{}, false
	v.caption = []string{
		"Your database is empty, so here is a walk over 4 users among 20 other keys.",
		"Press o to compare two orders, and then s to shrink the table.",
	}
	return v.rebuild(ctx, 1)
}

func (v *View) narrator() narrator { return narrator{&v.painter, v.shown(), prose.Noun(v.scope)} }

// Scene returns what is to be drawn now.
func (v *View) Scene() *picture.Scene {
	top := v.shown()[0]
	scene := &picture.Scene{
		Painter: &v.painter, Call: argv.Spell(top.startingCall()), Noun: prose.Noun(v.scope), Model: top.Engine().Model(), Was: v.was,
		Progress: float64(v.tick) / resizeTicks, Caption: v.caption, IsPlaying: v.isPlaying, IsFinished: v.isFinished(),
	}
	for i, l := range v.shown() {
		drawn := picture.Lane{Census: l.count()}
		if v.before != nil {
			drawn.Before = &v.before[i]
		}
		if k, found := l.find(v.picked); found {
			drawn.Picked = &k
		}
		scene.Lanes = append(scene.Lanes, drawn)
	}
	return scene
}

// Frame draws the whole screen.
func (v *View) Frame(width, height int) []string {
	v.painter.Width = width - 2
	return v.Scene().Frame(width, height)
}

// Still returns the tables as text, and for a program, how many elements have each mark.
func (v *View) Still() prose.Screen {
	names := [walk.Marks]string{"returned", "to_come", "missed", "came_twice", "added", "filtered_out", "unknown"}
	counts := map[string]int{}
	for mark, n := range v.lanes[0].count().Total() {
		counts[names[mark]] = n
	}
	return prose.Screen{Text: v.Scene().Still(), Data: counts}
}

// censuses returns a copy of each shown lane's census.
func (v *View) censuses() (list []picture.Census) {
	for _, l := range v.shown() {
		list = append(list, *l.count())
	}
	return list
}

// apply takes a step, and starts the animation if it resized the table. It reports whether it did.
func (v *View) apply(ctx context.Context, s step) (resized bool, _ error) {
	before := v.censuses()
	if err := v.take(ctx, s); err != nil {
		return false, err
	}
	v.wasAt = append(v.wasAt, v.was)
	from, to := before[0].Table, v.shown()[0].count().Table
	if !isResized(from, to) && from.Shape.Resizing() == to.Shape.Resizing() {
		return false, nil
	}
	v.was, v.before, v.tick = from, before, 0
	v.caption, v.picked = v.narrator().resize(before, v.picked)
	return true, nil
}

// call makes so many calls in each lane.
func (v *View) call(ctx context.Context, n int) error {
	if v.isFinished() {
		v.caption = v.narrator().ends()
		return nil
	}
	title := "the last call"
	if n > 1 {
		title = "the last " + prose.Count(n, "call")
	}
	resized, err := v.apply(ctx, step{title, func(ctx context.Context, l *lane) error { return l.advance(ctx, n) }})
	if err == nil && !resized {
		v.caption = v.narrator().calls()
	}
	return err
}

// restart makes the first call of a new walk in each lane.
func (v *View) restart(ctx context.Context) error {
	_, err := v.apply(ctx, step{"the new walk", func(ctx context.Context, l *lane) error { return l.restart(ctx) }})
	if err == nil {
		v.was, v.caption = walk.Table{}, v.narrator().calls()
	}
	return err
}

func (v *View) grow(ctx context.Context) error {
	_, err := v.apply(ctx, step{"the growth", func(ctx context.Context, l *lane) error { return l.grow(ctx) }})
	return err
}

func (v *View) shrink(ctx context.Context) error {
	spared := v.picked
	_, err := v.apply(ctx, step{"the shrink", func(ctx context.Context, l *lane) error { return l.shrink(ctx, spared) }})
	return err
}

func (v *View) stepBack(ctx context.Context) error {
	v.isPlaying = false
	last := len(v.steps) - 1
	if last < 0 {
		return errors.New("this is where the view began, so there is no step to take back")
	}
	title, wasComparing := v.steps[last].title, len(v.lanes) > 1
	err := v.back(ctx)
	if err == nil {
		v.was, v.wasAt = v.wasAt[last], v.wasAt[:last]
		v.caption = []string{"Took back " + title + "."}
		if wasComparing {
			err = v.compare(ctx)
		}
	}
	if !wasComparing || !errors.Is(err, context.Canceled) {
		return err
	}
	if len(v.steps) > last {
		return errors.New("stopped before the step was taken back. o shows the other order again")
	}
	return errors.New("took back " + title + ", and stopped there. o shows the other order again")
}

func (v *View) toggleComparison(ctx context.Context) error {
	err := v.compare(ctx)
	v.caption = v.narrator().comparison(v.metChanges)
	return err
}

// pick moves the pointer to the next key in a direction, 1 or -1, along the top lane. With surprises, it
// goes along the lowest lane that has any, and stops only at those.
func (v *View) pick(direction int, surprises bool) error {
	l := v.shown()[0]
	isOrdinary := func(k picture.Key) bool { return !k.Mark.IsSurprise() }
	keys := l.count().Keys()
	for _, other := range v.shown() {
		if found := slices.DeleteFunc(slices.Clone(other.count().Keys()), isOrdinary); surprises && len(found) > 0 {
			l, keys = other, found
		}
	}
	if len(keys) == 0 {
		return errors.New("there is nothing here to pick")
	}
	next := min(direction, 0) // the first key, or the last
	if current, found := l.find(v.picked); found {
		i, isListed := slices.BinarySearchFunc(keys, current, picture.ByPosition)
		next = i + direction
		if !isListed && direction > 0 {
			next = i
		}
	}
	v.Pick([]byte(keys[(next+len(keys))%len(keys)].Name))
	return nil
}

// Pick points at a name, and tells its story.
func (v *View) Pick(name []byte) { v.picked, v.caption = name, v.narrator().story(name) }

// Recover shows the error of a key as the caption, and returns nil unless the view cannot go on.
func (v *View) Recover(err error) error {
	if err == nil || errors.Is(err, errBroken) {
		return err
	}
	v.isPlaying = false
	switch printed, isPrinted := errors.AsType[printedError](err); {
	case isPrinted:
		v.caption = []string{string(printed)}
	case errors.Is(err, context.Canceled):
		v.caption = []string{"Stopped, and nothing was changed."}
	default:
		v.caption = []string{sentence("", highlight.Text([]byte(err.Error()))) + "."}
	}
	return nil
}
