package learn

import (
	"reflect"

	"scansh/engine"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/output/picture"
	"scansh/repl/session"
	"scansh/repl/session/walk"
)

// mostBuckets is the largest table that a lesson draws.
const mostBuckets = 32

// An easel draws a lesson's table and its walk, unasked, when they have changed.
type easel struct {
	repeats bool // the next question is on a screen of its own, so an open walk is drawn even if unchanged

	scope engine.Scope
	walk  *walk.Walk
	seen  *picture.Census // nil if the table was not one to draw
}

// begin is told of each beat. A new topic starts on a clean screen.
func (e *easel) begin(beat lesson.Beat) { e.repeats = e.repeats || beat.NewTopic }

// look takes note of the table as it is now.
func (e *easel) look(w *session.Workspace) {
	e.scope, e.seen = ScopeOf(w), nil
	e.walk = w.Walks.Over(e.scope)
	view := w.Engine().View(e.scope)
	if size := view.Shape().Size; size > 0 && size <= mostBuckets && view.Len() > 1 {
		census := picture.TakeCensus(w.Engine(), e.scope, e.walk)
		e.seen = &census
	}
}

// drawChange adds the picture to text if it has changed since the last look.
func (e *easel) drawChange(text *narration, w *session.Workspace) {
	before := *e
	e.look(w)
	if e.seen == nil || reflect.DeepEqual(e.seen, before.seen) {
		return
	}
	switch {
	case e.scope != before.scope:
		before.seen = nil
	case e.walk != before.walk && before.seen != nil: // A new walk has come all the way from the start.
		before.seen.Calls, before.seen.Cursor, before.seen.Finished = 0, 0, false
	}
	e.draw(text, before.seen)
}

// showChange is drawChange under the reply to a typed command.
func (e *easel) showChange(out *output.Output, w *session.Workspace) {
	text := newNarration(out)
	e.drawChange(text, w)
	out.Prose(text.String())
}

// drawFor adds the picture that belongs above a block, if any.
func (e *easel) drawFor(text *narration, w *session.Workspace, block lesson.Block) {
	switch {
	case block.Mark == lesson.Why:
		e.drawChange(text, w)
	case block.IsQuestion():
		earlier := e.seen
		e.look(w)
		if e.seen != nil && (e.repeats && w.NextCall() != nil || !reflect.DeepEqual(e.seen, earlier)) {
			text.gap()
			e.draw(text, nil)
		}
		e.repeats = false
	}
}

func (e *easel) draw(text *narration, before *picture.Census) {
	const headRows, columns = 2, 4
	if text.InPage {
		return
	}
	rows := headRows + max(4, e.seen.Table.Shape.Size/columns)
	text.WriteString(picture.Compact(text.Painter, e.seen, before, rows))
}
