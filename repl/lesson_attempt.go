package repl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/lesson"
)

// onQuestion runs a command that concerns the open question. Between questions it goes on instead.
func (s *Shell) onQuestion(ctx context.Context, r request, do func(*study, *narration) error) error {
	if err := s.outsideScripted(r); err != nil {
		return err
	}
	return s.inLesson(func(st *study) error {
		if !st.isAsking() {
			return st.next(ctx)
		}
		return do(st, s.newNarration())
	})
}

func (s *Shell) answer(ctx context.Context, r request) error {
	return s.onQuestion(ctx, r, func(st *study, text *narration) error {
		step := st.current()
		if !step.IsPrediction() {
			return st.nudge("This step wants a command, not an answer. Type it without `:answer`.")
		}
		right, reply := step.Judge(r.phrase())
		if !right {
			return st.nudge(cmp.Or(reply, "Guess again, or try it out."))
		}
		text.verdict(true, "Right: "+step.Answer())
		return st.solve(ctx, text, "passed")
	})
}

func (s *Shell) hint(ctx context.Context, r request) error {
	return s.onQuestion(ctx, r, func(st *study, text *narration) error {
		hints, hint := st.current().Hints, "There is none for this step."
		if len(hints) > 0 {
			hint = hints[min(st.hints, len(hints)-1)]
		}
		text.block(st.current().Question)
		text.block(lesson.Block{Mark: lesson.Hint, Text: hint})
		if st.hints++; st.hints < len(hints) {
			text.footer("Have a go, or type `:hint` for another.")
		} else {
			text.footer("Have a go, or type `:solution` to see it done.")
		}
		return st.show(text, "hinted")
	})
}

func (s *Shell) solution(ctx context.Context, r request) error {
	return s.onQuestion(ctx, r, func(st *study, text *narration) error {
		if step := st.current(); step.IsPrediction() {
			text.block(lesson.Block{Mark: lesson.Answer, Text: step.Answer()})
		}
		return st.solve(ctx, text, "solved")
	})
}

// nudge answers an attempt that is not accepted.
func (st *study) nudge(reply string) error {
	text := st.shell.newNarration()
	if st.current().IsPrediction() {
		text.verdict(false, "Not quite. "+reply)
	} else {
		text.verdict(false, "Not yet. "+reply)
	}
	text.footer(st.options())
	return st.show(text, "refused")
}

// runLine runs a learner's line, and sees what it did for the step.
func (st *study) runLine(ctx context.Context, line *argv.Line) error {
	s, step := st.shell, st.current()
	if step.IsPrediction() && line.Kind == argv.Command && len(line.Words) == 1 && st.isGuess(line.Words[0]) {
		return s.runShellCommand(ctx, &argv.Line{Words: append(argv.Words(":answer"), line.Words[0])})
	}
	calls, failures := st.evidence.Pages+s.replies, s.errors
	if err := s.runRepeats(ctx, line); err != nil || s.backend.InTransaction() {
		return err
	}
	if s.errors > failures {
		if step.IsPrediction() && line.Kind == argv.Command && !isAmong(lessonCommands(), ":"+string(line.Words[0])) {
			st.remind("If that was your answer, put `:answer` before it.")
		}
		return nil
	}
	if commands.Is(line.Words[0], ":REWIND") { // It has replaced the walk that the evidence points to.
		st.forget()
	}
	calledRedis := st.evidence.Pages+s.replies > calls
	if !step.IsPrediction() {
		return st.judge(ctx, line, calledRedis)
	}
	if calledRedis {
		st.remind("The question is still open. `Enter` shows it again.")
	}
	return nil
}

// remind adds a footer to a command's own reply.
func (st *study) remind(footer string) {
	if s := st.shell; s.showsProse() {
		text := s.newNarration()
		text.footer(footer)
		s.out.WriteString(text.String())
	}
}

// isGuess reports whether a lone word is a prediction, and not a command or a :hint without its colon.
func (st *study) isGuess(word []byte) bool {
	return !st.shell.assistant().Knows(word) && (st.current().Expects(string(word)) || !isAmong(lessonCommands(), ":"+string(word)))
}

// takesAsAnswer reports whether typed text is a prediction in several words. That is settled before
// the text is split, since "4 keys" would otherwise run KEYS four times.
func (st *study) takesAsAnswer(text string) bool {
	words := strings.Fields(text)
	return st.isAsking() && st.current().IsPrediction() && len(words) > 1 &&
		!st.shell.assistant().Knows([]byte(words[0])) && st.current().Expects(text)
}

// judge passes a task that is done. If it is not, only an attempt gets a reply, not a look around.
func (st *study) judge(ctx context.Context, line *argv.Line, isAttempt bool) error {
	switch short := st.assess(st.current(), line); {
	case short == nil:
		text := st.shell.newNarration()
		text.verdict(true, "That's it.")
		return st.pass(ctx, text, "passed")
	case short.Underway || !isAttempt:
		return nil
	case st.countKeys() != st.keys && !st.current().ChecksData():
		return st.nudge("The keys are not as the step left them. `:lesson restart` puts them back.")
	default:
		return st.nudge(cmp.Or(short.Reply, "The step is not done."))
	}
}

// watches reports whether a line may be an attempt at the lesson's question. A :load is not, but
// each line in its file is.
func (st *study) watches(line *argv.Line) bool {
	return st.isAsking() && !st.shell.scripted && !isBareShellCommand(line) &&
		(line.Kind != argv.Shell || !isAmong(slices.Concat(teachingCommands(), fileCommands()), string(line.Words[0])))
}

// forget clears the evidence, so that only what happens from now on can pass a check.
func (st *study) forget() {
	st.evidence = lesson.Evidence{}
	st.shell.reply.Reset()
}

// assess checks a task just after a line has run.
func (st *study) assess(step *lesson.Step, line *argv.Line) *lesson.Shortfall {
	s := st.shell
	st.evidence.Command, st.evidence.Reply = string(line.Words[0]), s.reply.Reader()
	return step.Assess(&st.evidence, func(words [][]byte) reply.Reader {
		var out reply.Buffer
		_ = s.backend.Peek(context.Background(), words, &out) // The embedded engine always replies.
		return out.Reader()
	})
}
