package learn

import (
	"context"
	"slices"

	"scansh/repl/learn/lesson"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A replay is a lesson's script, played as far as the learner has come. They get copies of its
// data, so going on to the next step runs only that step's lines. Only going back starts over.
type replay struct {
	*lesson.Lesson
	room      *Classroom
	workspace *session.Workspace // nil at first, and after a failure
	played    int                // parts
}

// Each step has two parts: its opening with its question, and its commands with their explanation.
// The ending is the opening of one more step.
func openingOf(step int) int  { return 2 * step }
func commandsOf(step int) int { return 2*step + 1 }

func (r *replay) part(n int) []lesson.Block {
	step := n / 2
	switch {
	case step == len(r.Steps):
		return r.Ending
	case n == openingOf(step):
		return append(slices.Clone(r.Steps[step].Opening), r.Steps[step].Question)
	}
	return append(r.Steps[step].CommandBlocks(), lesson.Block{Mark: lesson.Why, Text: r.Steps[step].Why})
}

// show adds a part to text, and returns a copy of the workspace that it leads to.
func (r *replay) show(ctx context.Context, s *shell.Shell, text *narration, part int) (*session.Workspace, error) {
	w := r.workspace
	r.workspace = nil
	if w == nil || r.played > part {
		w, r.played = r.room.newWorkspace(), 0
	}
	p := newPlayer(s, w, r.File)
	for ; r.played < part; r.played++ {
		if err := p.runUnseen(ctx, lesson.CommandsIn(r.part(r.played))); err != nil {
			return nil, err
		}
	}
	if learner := s.Workspace(); learner.Practice { // They are not given a note twice.
		w.Explained = learner.Explained
	}
	p.offer(stepKeyIn(r.Lesson))
	p.easel.repeats = true
	p.easel.look(w)
	if err := p.recite(ctx, text, r.part(part)); err != nil {
		return nil, err
	}
	r.workspace, r.played = w, part+1
	learner := w.Clone()
	learner.Mark = w.Mark
	return learner, nil
}
