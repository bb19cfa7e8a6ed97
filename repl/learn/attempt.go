package learn

import (
	"context"
	"fmt"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/learn/lesson"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// attemptCommands concern the open question.
func attemptCommands() shell.Table {
	return shell.Table{
		{
			Name: ":answer", Syntax: "text...", Min: 1, Max: shell.Unlimited, Unsplit: true, Run: answer,
			Summary: "Give your prediction in a lesson, or the vote in a presentation.",
			Example: ":lesson 2\n:answer b",
		},
		{
			Name: ":hint", Run: onQuestion((*study).hint),
			Summary: "Get a nudge on a lesson's step.",
			Example: ":lesson 1\n:hint",
		},
		{
			Name: ":solution", Run: onQuestion((*study).solution),
			Summary: "Show and run the answer to a lesson's step.",
			Example: ":lesson 1\n:solution",
		},
	}
}

// onQuestion returns a handler that needs an open question. Between questions it goes on instead.
func onQuestion(do func(*study, context.Context, *shell.Call) error) func(context.Context, *shell.Call) error {
	return func(ctx context.Context, c *shell.Call) error {
		return inLesson(c.Shell, func(st *study) error {
			if !st.isAsking() {
				return st.Next(ctx, c.Shell)
			}
			return do(st, ctx, c)
		})
	}
}

func answer(ctx context.Context, c *shell.Call) error {
	if p, ok := c.Shell.Guide.(*presentation); ok {
		return p.vote(ctx, c.Shell, c.Phrase())
	}
	return onQuestion((*study).answer)(ctx, c)
}

func (st *study) answer(ctx context.Context, c *shell.Call) error {
	step := st.current()
	if !step.IsPrediction() {
		return st.refuse(c.Shell, "This step wants a command, not an answer. Type it without `:answer`.")
	}
	text := newNarration(c.Out)
	verdict, reply := step.Judge(c.Phrase())
	if verdict == lesson.Right {
		text.verdict(true, "Right: "+step.Answer())
		return st.solve(ctx, c.Shell, text, lesson.Passed)
	}
	text.judgement(step, verdict, reply)
	if verdict == lesson.Unread {
		text.footer("Stuck? `:hint` or `:solution`")
		return st.show(c.Shell, text, "unread")
	}
	st.missed[st.step] = true
	text.footer(st.options())
	return st.show(c.Shell, text, "refused")
}

func (st *study) hint(_ context.Context, c *shell.Call) error {
	hints, hint := st.current().Hints, "There is none for this step."
	if len(hints) > 0 {
		hint = hints[min(st.hints, len(hints)-1)]
	}
	st.hints++
	text := newNarration(c.Out)
	text.block(st.current().Question)
	text.block(lesson.Block{Mark: lesson.Hint, Text: hint})
	if st.hints < len(hints) {
		text.footer("Have a go, or type `:hint` for another.")
	} else {
		text.footer("Have a go, or type `:solution` to see it done.")
	}
	return st.show(c.Shell, text, "hinted")
}

func (st *study) solution(ctx context.Context, c *shell.Call) error {
	text := newNarration(c.Out)
	if step := st.current(); step.IsPrediction() {
		text.block(lesson.Block{Mark: lesson.Answer, Text: step.Answer()})
	}
	return st.solve(ctx, c.Shell, text, lesson.Shown)
}

// refuse answers an attempt at a task that is not accepted.
func (st *study) refuse(s *shell.Shell, reply string) error {
	st.missed[st.step] = true
	text := newNarration(s.Out)
	text.verdict(false, "Not yet. "+reply)
	text.footer(st.options())
	return st.show(s, text, "refused")
}

// Interpret implements shell.Guide.
func (st *study) Interpret(s *shell.Shell, typed []byte) []byte {
	return interpret(s, st.prediction(), typed)
}

// RunLine runs a learner's line, and sees what it did for the step.
func (st *study) RunLine(ctx context.Context, s *shell.Shell, line *argv.Line) error {
	if way := st.wayTo(line); way != "" {
		text := newNarration(s.Out)
		text.footer(way)
		return st.show(s, text, "unread")
	}
	line = interpretLine(s, st.prediction(), line)
	if !mayBeAttempt(s, line) {
		return s.Execute(ctx, line)
	}
	before, walks := s.Tally, st.workspace.Walks
	if err := s.Execute(ctx, line); err != nil || st.workspace.Backend.InTransaction() {
		return err
	}
	st.easel.showChange(s.Out, st.workspace)
	if !st.isAsking() || st.current().IsDoneOutside() {
		return nil
	}
	failed, calledRedis := s.Tally.Errors > before.Errors, s.Tally.Replies > before.Replies
	if st.workspace.Walks != walks { // A :rewind has replaced the walk that the evidence points to.
		st.evidence = lesson.Evidence{}
	}
	isPrediction := st.current().IsPrediction()
	switch {
	case !isPrediction && !failed:
		return st.judge(ctx, s, line, calledRedis)
	case isPrediction && failed && line.Kind == argv.Command && s.Assistant().Knows(line.Words[0]):
		remind(s, "If that was your answer, put `:answer` before it.")
	case isPrediction && !failed && calledRedis:
		remind(s, "The question is still open. `Enter` shows it again.")
	}
	return nil
}

// wayTo answers a word that asks to move about in the lesson, since the command of that name does
// something else. It returns "" for any other line.
func (st *study) wayTo(line *argv.Line) string {
	if len(line.Words) != 1 || st.prediction() != nil && st.current().Foresees(string(line.Words[0])) {
		return ""
	}
	switch strings.ToLower(string(line.Words[0])) {
	case "back", ":back":
		return fmt.Sprintf("`:lesson step %d` goes back a step, and `:lesson restart` undoes this one.", max(1, st.step))
	case "skip", "next":
		if st.isAsking() {
			return "`:solution` shows this step done, and goes on."
		}
		return st.options()
	}
	return ""
}

// mayBeAttempt reports whether a line may be meant for the question. A :load is not, but each line
// in its file is.
func mayBeAttempt(s *shell.Shell, line *argv.Line) bool {
	if len(line.Words) == 0 || shell.ColonName(line) != "" {
		return false
	}
	command := s.Commands.Find(line.Words[0])
	if line.Kind != argv.Shell || command == nil {
		return true
	}
	return command.Group != group && !command.OnFile
}

// remind adds a footer to a command's own reply.
func remind(s *shell.Shell, footer string) {
	text := newNarration(s.Out)
	text.footer(footer)
	s.Out.Prose(text.String())
}

// judge passes a task that is done. If it is not, only an attempt gets a reply, not a look around.
func (st *study) judge(ctx context.Context, s *shell.Shell, line *argv.Line, isAttempt bool) error {
	short := assess(st.current(), st.workspace, &st.evidence, line)
	switch {
	case short == nil:
		return st.accept(ctx, s)
	case short.Underway || !isAttempt:
		return nil
	case short.Reply == "" || st.current().IsChallenge():
		text := newNarration(s.Out)
		if short.Reply != "" {
			st.missed[st.step] = true
			text.verdict(false, "Not yet. "+short.Reply)
		}
		text.footer("Keep going. Stuck? `:hint`, `:solution`, or `:lesson restart` to undo")
		return st.show(s, text, "refused")
	case st.countKeys() != st.keys && !st.current().ChecksData():
		return st.refuse(s, "The keys are not as the step left them. `:lesson restart` puts them back.")
	}
	return st.refuse(s, short.Reply)
}

// judgeOutside passes a task that waits for --check, if that has passed in any process.
func (st *study) judgeOutside(ctx context.Context, s *shell.Shell) error {
	st.room.warnOnce(s.Out, st.room.Progress.Load())
	st.evidence.Checked = st.room.Progress.Passes()
	short := st.current().Assess(&st.evidence, peekInto(st.workspace))
	if short == nil {
		return st.accept(ctx, s)
	}
	return st.refuse(s, short.Reply)
}

// accept passes a task that the learner has done.
func (st *study) accept(ctx context.Context, s *shell.Shell) error {
	text := newNarration(s.Out)
	text.verdict(true, "That's it.")
	text.block(lesson.Block{Mark: lesson.Why, Text: st.current().Why})
	return st.pass(ctx, s, text, lesson.Passed)
}

// assess checks a task just after a line has run.
func assess(step *lesson.Step, w *session.Workspace, evidence *lesson.Evidence, line *argv.Line) *lesson.Shortfall {
	evidence.Command, evidence.Scanned = string(line.Words[0]), w.Scanned
	return step.Assess(evidence, peekInto(w))
}

func peekInto(w *session.Workspace) func([][]byte) reply.Reader {
	return func(words [][]byte) reply.Reader {
		r, _ := w.Backend.Peek(context.Background(), words) // A lesson's engine always replies.
		return r
	}
}
