package repl

import (
	"context"
	"fmt"
	"slices"

	"scansh/repl/lesson"
	"scansh/repl/screen"
)

// A study is a learner's run through one lesson.
//
// Each step opens on the state that the script's own commands lead to, whatever the learner did
// before. So the narration is always true, the whole room sees the same cursors, and resuming,
// restarting and going on are one operation.
type study struct {
	*lesson.Lesson
	shell  *Shell
	id     string // under which progress is saved
	number int    // 0 for a file

	step     int  // len(Steps) at the ending
	passed   bool // the step's explanation is on the screen, and Enter goes on
	hints    int  // given so far
	keys     int  // in the database when the step opened
	evidence lesson.Evidence
}

// open shows a step.
func (st *study) open(ctx context.Context, step int, remark string) error {
	text := st.shell.newNarration()
	if err := st.writeStep(ctx, text, step, remark); err != nil {
		return err
	}
	return st.show(text, "asked")
}

func (st *study) writeStep(ctx context.Context, text *narration, step int, remark string) error {
	s, blocks := st.shell, st.Ending
	if step < len(st.Steps) {
		blocks = st.Steps[step].Opening
	}
	text.heading(st.heading(step))
	text.say(remark)
	err := s.borrow(func() error {
		if _, err := s.perform(ctx, st.File, st.Before(step), false); err != nil {
			return err
		}
		return s.recite(ctx, text, st.File, blocks)
	})
	if err != nil {
		return err
	}
	s.study, s.talk = st, nil
	st.step, st.passed, st.hints, st.keys = step, false, 0, st.countKeys()
	if st.forget(); step < len(st.Steps) {
		text.block(st.current().Question)
		if st.current().WantsWholeWalk() { // Any other step may be passed, and take Enter, in mid-walk.
			s.painter.Step = enterKey
		}
	}
	text.footer(st.options())
	return nil
}

func (st *study) current() *lesson.Step { return &st.Steps[st.step] }

func (st *study) countKeys() int { return st.shell.engine.DB(st.shell.backend.DB()).Len() }

// isAsking reports whether a question is waiting for the learner.
func (st *study) isAsking() bool { return st.step < len(st.Steps) && !st.passed }

func (st *study) heading(step int) string {
	heading := st.Title
	if st.number > 0 {
		heading = fmt.Sprintf("Lesson %d: %s", st.number, st.Title)
	}
	if step == len(st.Steps) {
		return heading + " · done"
	}
	return fmt.Sprintf("%s · step %d of %d", heading, step+1, len(st.Steps))
}

// options says what to do next.
func (st *study) options() string {
	switch {
	case st.passed:
		return "Press `Enter` to go on."
	case st.isAsking() && st.current().HasChoices():
		return "Type a letter. Stuck? `:hint` or `:solution`"
	case st.isAsking() && st.current().IsPrediction():
		return "Type your guess. Stuck? `:hint` or `:solution`"
	case st.isAsking():
		return "Your turn. Stuck? `:hint`, `:solution`, or `:lesson restart` to undo"
	case st.number > 0 && st.number < len(lesson.Catalog()):
		return fmt.Sprintf("Type `:lesson %d` for the next lesson, or `:lesson quit` to leave.", st.number+1)
	}
	return "Type `:lesson` for the list of lessons, or `:lesson quit` to leave."
}

// show prints what the lesson has to say. result tells a program what became of the last input.
func (st *study) show(text *narration, result string) error {
	return st.shell.show(screen.Screen{Text: text.String(), Data: struct {
		Lesson   screen.Name `json:"lesson"`
		Step     int         `json:"step"`
		Steps    int         `json:"steps"`
		Result   string      `json:"result"`
		Finished bool        `json:"finished"`
		Text     screen.Name `json:"text"`
	}{screen.Name(st.Title), min(st.step+1, len(st.Steps)), len(st.Steps), result, st.step == len(st.Steps), screen.Name(text.String())}})
}

// next goes on from a step that is passed, and otherwise repeats what is wanted.
func (st *study) next(ctx context.Context) error {
	if st.passed {
		return st.open(ctx, st.step+1, "")
	}
	text := st.shell.newNarration()
	if st.isAsking() {
		text.block(st.current().Question)
	} else {
		text.say("The lesson is finished.")
	}
	text.footer(st.options())
	return st.show(text, "asked")
}

// pass ends the step. At the prompt an explanation waits for Enter, so that the next step does not
// push what it explains off the screen.
func (st *study) pass(ctx context.Context, text *narration, result string) error {
	s, step := st.shell, st.current()
	s.warnOnce(s.progress.Save(st.id, st.Lesson, st.step+1))
	text.block(lesson.Block{Mark: lesson.Why, Text: step.Why})
	st.passed, s.painter.Step = true, nextCommand
	if s.isTyped() && (step.Why != "" || len(step.Commands) > 0) {
		text.footer(st.options())
	} else if err := st.writeStep(ctx, text, st.step+1, ""); err != nil {
		return err
	}
	return st.show(text, result)
}

// solve runs the step's own commands, from the state in which it opened, and passes it.
func (st *study) solve(ctx context.Context, text *narration, result string) error {
	s, step := st.shell, st.current()
	err := s.borrow(func() error {
		if _, err := s.perform(ctx, st.File, slices.Concat(st.Before(st.step), lesson.CommandsIn(step.Opening)), false); err != nil {
			return err
		}
		transcript, err := s.perform(ctx, st.File, step.Commands, true)
		text.WriteString(transcript)
		return err
	})
	if err != nil {
		return err
	}
	return st.pass(ctx, text, result)
}

// verify plays the whole lesson unseen, so that its author hears of a mistake before the class does.
func (st *study) verify(ctx context.Context) error {
	s := st.shell
	defer s.rehearse()()
	s.study = st
	for i := range st.Steps {
		step := &st.Steps[i]
		if _, err := s.perform(ctx, st.File, lesson.CommandsIn(step.Opening), false); err != nil {
			return err
		}
		st.forget()
		if _, err := s.perform(ctx, st.File, step.Commands, false); err != nil {
			return err
		}
		if step.IsPrediction() {
			continue
		}
		if short := st.assess(step, &step.Commands[len(step.Commands)-1]); short != nil {
			return mistakef("%s:%d: the step's own solution fails this check, which found: %.200s", st.File, short.Line, short.Found)
		}
	}
	_, err := s.perform(ctx, st.File, lesson.CommandsIn(st.Ending), false)
	return err
}
