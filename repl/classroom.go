package repl

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/lesson"
)

// A classroom is the shell's state for lessons and presentations, of which one runs at a time.
type classroom struct {
	study *study
	talk  *talk
	own   *workspace // the user's, set aside while a lesson has its own in place

	progress      lesson.Progress
	progressFails bool // and the user has been told
}

// What footers offer for a walk's next call: Enter, unless that may move a script on.
const (
	enterKey    = "Enter"
	nextCommand = ":next"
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

// rehearse sets everything aside for a new lesson workspace, until restore puts it all back.
func (s *Shell) rehearse() (restore func()) {
	before, class, step := s.workspace, s.classroom, s.painter.Step
	s.workspace, s.classroom, s.painter.Step = lessonWorkspace(), classroom{own: &before}, nextCommand
	return func() { s.workspace, s.classroom, s.painter.Step = before, class, step }
}

// dismiss ends any lesson or presentation, and gives back the user's workspace.
func (s *Shell) dismiss() {
	if s.own != nil {
		s.workspace = *s.own
	}
	s.study, s.talk, s.own, s.painter.Step = nil, nil, nil, enterKey
}

// leave ends a lesson or a presentation, and says where commands go now.
func (s *Shell) leave(sentence string) error {
	borrowed := s.own != nil
	switch s.dismiss(); {
	case borrowed && s.engine == nil:
		sentence += " " + s.painter.Warning.Paint("Commands go to the real server again.")
	case borrowed:
		sentence += " Your own keys are back."
	}
	return s.confirm(sentence)
}

// startNamed starts what a request names. A script stops if that fails, because its next lines
// were meant for a lesson's data and would reach the user's.
func (s *Shell) startNamed(ctx context.Context, r request, start func(context.Context, string) error) error {
	name, err := r.path()
	if err == nil {
		err = start(ctx, name)
	}
	if m, ok := errors.AsType[mistake](err); ok {
		return cmp.Or(s.fail(nil, "ERR "+string(m)), ErrStopped)
	}
	return err
}

// leadsOn returns what Enter on an empty line does, if that is not a walk's next call.
func (s *Shell) leadsOn() func(context.Context) error {
	switch st := s.study; {
	case s.talk != nil:
		return s.talk.next
	case st != nil && (!st.isAsking() || st.current().IsPrediction() || s.nextCall() == nil):
		return st.next
	}
	return nil
}

// perform runs a script's own lines, and returns their transcript if shown is set. It prints
// nothing, so that in every format the command that caused it has one answer.
func (s *Shell) perform(ctx context.Context, file string, lines []argv.Line, shown bool) (string, error) {
	defer s.switchSource(source{file: file, depth: s.depth, quiet: !shown, echo: true, stopOnError: true, scripted: true})()
	defer func(config Config, before outcomes) { s.config, s.outcomes = config, before }(s.config, s.outcomes)
	var complaints strings.Builder
	s.config.Printer.Format, s.config.Stderr, s.config.Interval = highlight.Pretty, &complaints, 0

	transcript, err := s.capture(func() error {
		for i := range lines {
			switch err := s.runLine(ctx, &lines[i]); {
			case errors.Is(err, ErrStopped):
				return mistake(strings.TrimSpace(complaints.String()))
			case errors.Is(err, ErrQuit):
				return mistakef("%s:%d: a lesson cannot quit the shell", file, lines[i].Number)
			case err != nil:
				return err
			}
		}
		return nil
	})
	return string(transcript), err
}

// outsideScripted keeps a lesson or a presentation from steering itself.
func (s *Shell) outsideScripted(r request) error {
	if s.scripted {
		return mistakef("%s cannot be used inside a lesson's or a presentation's script", r.name)
	}
	return nil
}
