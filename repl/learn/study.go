package learn

import (
	"context"
	"fmt"

	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A study is a learner's run through one lesson.
//
// Each step opens on the state that the script's own commands lead to, whatever the learner did
// before. So the narration is always true, the whole room sees the same cursors, and resuming,
// restarting and going on are one operation.
type study struct {
	*lesson.Lesson
	room     *Classroom
	from     source
	script   replay
	standing lesson.Standing
	missed   map[int]bool // the steps that have had a wrong try

	workspace *session.Workspace
	step      int  // len(Steps) at the ending
	passed    bool // the step's explanation is on the screen, and Enter goes on
	hints     int  // given so far
	keys      int  // in the database when the step opened
	evidence  lesson.Evidence
	easel     easel
}

// Workspace implements shell.Guide.
func (st *study) Workspace() *session.Workspace { return st.workspace }

// StepKey implements shell.Guide. Any other step may be passed in mid-walk, and then takes Enter.
func (st *study) StepKey() string {
	if st.isAsking() && st.current().WantsWholeWalk() && !st.WantsTypedCursors() {
		return output.EnterKey
	}
	return stepKeyIn(st.Lesson)
}

// TakesEnter implements shell.Guide.
func (st *study) TakesEnter() bool {
	if !st.isAsking() || st.workspace.NextCall() == nil || st.WantsTypedCursors() {
		return true
	}
	step := st.current()
	return step.IsPrediction() || step.ChecksData() && !step.WantsWholeWalk() // There a call would spoil the scene.
}

// Clicker implements shell.Guide.
func (st *study) Clicker() (forward, back string) { return "", "" }

// Next goes on from a step that is passed, and otherwise repeats what is wanted.
func (st *study) Next(ctx context.Context, s *shell.Shell) error {
	if st.passed {
		return st.open(ctx, s, st.step+1, "")
	}
	if st.isAsking() && st.current().IsDoneOutside() {
		return st.judgeOutside(ctx, s)
	}
	text := newNarration(s.Out)
	if st.isAsking() {
		text.block(st.current().Question)
	} else {
		text.say("This is the end of the lesson.")
	}
	text.footer(st.options())
	return st.show(s, text, "asked")
}

// jump opens the step with the number that the learner typed.
func (st *study) jump(ctx context.Context, s *shell.Shell, typed string) error {
	step, err := stepNumbered(typed, len(st.Steps), ":lesson")
	if err != nil {
		return err
	}
	st.saveProgress(s, step)
	return st.open(ctx, s, step, "")
}

// open shows a step.
func (st *study) open(ctx context.Context, s *shell.Shell, step int, remark string) error {
	text := newNarration(s.Out)
	if err := st.enter(ctx, s, text, step, remark); err != nil {
		return err
	}
	return st.show(s, text, "asked")
}

// enter sets a step up, and adds its screen to text. If that fails, the shell stays as it was.
func (st *study) enter(ctx context.Context, s *shell.Shell, text *narration, step int, remark string) error {
	text.heading(stepHeading(st.from.title(), step, len(st.Steps)))
	text.say(remark)
	w, err := st.script.show(ctx, s, text, openingOf(step))
	if err != nil {
		return err
	}
	s.Guide = st
	st.workspace, st.step, st.passed, st.hints = w, step, false, 0
	st.keys, st.evidence = st.countKeys(), lesson.Evidence{}
	w.Observer = &st.evidence
	st.easel.look(w)
	text.footer(st.options())
	return nil
}

// solve runs the step's own commands, from the state in which it opened, and passes it.
func (st *study) solve(ctx context.Context, s *shell.Shell, text *narration, outcome byte) error {
	w, err := st.script.show(ctx, s, text, commandsOf(st.step))
	if err != nil {
		return err
	}
	st.workspace = w
	st.easel.look(w)
	return st.pass(ctx, s, text, outcome)
}

// pass ends the step. At the prompt it waits for Enter, so that the next step does not push an
// explanation off the screen.
func (st *study) pass(ctx context.Context, s *shell.Shell, text *narration, outcome byte) error {
	if outcome == lesson.Passed && !st.missed[st.step] {
		outcome = lesson.FirstTry
	}
	st.standing.Steps[st.step] = outcome
	st.saveProgress(s, st.step+1)
	st.passed = true
	if s.Out.IsTyped() {
		text.footer(st.options())
	} else if err := st.enter(ctx, s, text, st.step+1, ""); err != nil {
		return err
	}
	if outcome == lesson.Shown {
		return st.show(s, text, "solved")
	}
	return st.show(s, text, "passed")
}

func (st *study) saveProgress(s *shell.Shell, step int) {
	st.standing.At = step
	st.room.warnOnce(s.Out, st.room.Progress.Save(st.from.id, st.Lesson, st.standing))
}

func (st *study) current() *lesson.Step { return &st.Steps[st.step] }

func (st *study) countKeys() int { return st.workspace.Engine().DB(st.workspace.Backend.DB()).Len() }

// isAsking reports whether a question is waiting for the learner.
func (st *study) isAsking() bool { return st.step < len(st.Steps) && !st.passed }

// prediction returns the step if it waits for an answer, and otherwise nil.
func (st *study) prediction() *lesson.Step {
	if st.isAsking() && st.current().IsPrediction() {
		return st.current()
	}
	return nil
}

// options says what to do next.
func (st *study) options() string {
	switch {
	case st.passed:
		return "Press `Enter` to go on."
	case st.prediction() != nil:
		return "Type " + string(st.current().Form()) + ". Stuck? `:hint` or `:solution`"
	case st.isAsking() && st.current().IsDoneOutside():
		return "Press `Enter` here once it has passed. Stuck? `:hint` or `:solution`"
	case st.isAsking():
		return "Your turn. Stuck? `:hint`, `:solution`, or `:lesson restart` to undo"
	}
	if skipped := st.standing.Skipped(); len(skipped) > 0 && !st.room.Progress.Done(st.from.id) {
		return fmt.Sprintf("No tick yet: you skipped %s. `:lesson step %d` goes back.", prose.Count(len(skipped), "step"), skipped[0])
	}
	if next := st.from.number + 1; st.from.number != notBuiltIn && next < len(lesson.Catalog()) {
		return fmt.Sprintf("Type `:lesson %d` for the next lesson, or `:lesson quit` to leave.", next)
	}
	return "Type `:lesson` for the list of lessons, or `:lesson quit` to leave."
}

// A report is a lesson's screen as a program sees it.
type report struct {
	Lesson   prose.Name `json:"lesson"`
	Step     int        `json:"step"`
	Steps    int        `json:"steps"`
	Result   string     `json:"result"` // what became of the last input
	Finished bool       `json:"finished"`
	Text     prose.Name `json:"text"`
}

// show prints what the lesson has to say.
func (st *study) show(s *shell.Shell, text *narration, result string) error {
	return s.Out.Show(prose.Screen{Text: text.String(), Data: report{
		Lesson:   prose.Name(st.Title),
		Step:     min(st.step+1, len(st.Steps)),
		Steps:    len(st.Steps),
		Result:   result,
		Finished: st.step == len(st.Steps),
		Text:     prose.Name(text.String()),
	}})
}
