package repl

import (
	"bufio"
	"context"
	"errors"
	"strings"
	"time"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/lesson"
)

// lessonWorkspace returns the empty workspace that every lesson starts from, on any machine.
func lessonWorkspace() workspace {
	e := engine.New(dict.DefaultSeed, time.Now)
	e.Clock.PauseAt(time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC))
	return newWorkspace(e)
}

// borrow runs build on a new lesson workspace. If that works, the workspace stays, and the user's
// is set aside; if not, all is as it was.
func (s *Shell) borrow(build func() error) error {
	before, step := s.workspace, s.painter.Step
	s.workspace, s.painter.Step = lessonWorkspace(), nextCommand
	if s.own != nil {
		s.explained = before.explained
	}
	if err := build(); err != nil {
		s.workspace, s.painter.Step = before, step
		return err
	}
	if s.own == nil {
		s.own = &before
	}
	return nil
}

// perform runs a script's own lines, and returns their transcript if shown is set. It prints
// nothing, so that in every format the command that caused it has one answer.
func (s *Shell) perform(ctx context.Context, file string, lines []argv.Line, shown bool) (string, error) {
	defer func(config Config, from source, out *bufio.Writer, replies, failures int) {
		s.config, s.source, s.out, s.replies, s.errors = config, from, out, replies, failures
	}(s.config, s.source, s.out, s.replies, s.errors)

	var transcript, complaints strings.Builder
	s.out = bufio.NewWriter(&transcript)
	s.config.Printer.Format, s.config.Stderr, s.config.Echo, s.config.Interval = highlight.Pretty, &complaints, true, 0
	s.source = source{file: file, depth: s.depth, quiet: !shown, stopOnError: true, scripted: true}
	for i := range lines {
		switch err := s.runLine(ctx, &lines[i]); {
		case errors.Is(err, ErrStopped):
			return "", mistake(strings.TrimSpace(complaints.String()))
		case errors.Is(err, ErrQuit):
			return "", mistakef("%s:%d: a lesson cannot quit the shell", file, lines[i].Number)
		case err != nil:
			return "", err
		}
	}
	err := s.out.Flush()
	return transcript.String(), err
}

// outsideScripted keeps a lesson or a presentation from steering itself.
func (s *Shell) outsideScripted(r request) error {
	if s.scripted {
		return mistakef("%s cannot be used inside a lesson's or a presentation's script", r.name)
	}
	return nil
}

// verify plays the whole lesson unseen, so that its author hears of a mistake before the class does.
func (st *study) verify(ctx context.Context) error {
	s := st.shell
	defer func(w workspace, c classroom) { s.workspace, s.classroom = w, c }(s.workspace, s.classroom)
	s.workspace, s.study, s.own = lessonWorkspace(), st, new(s.workspace)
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
