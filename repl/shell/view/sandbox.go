package view

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/backend"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// An origin is the user's data at the moment that the view opened. The user's shell waits meanwhile.
type origin struct {
	workspace *session.Workspace
	clock     *engine.Clock // stopped, so that the same keys have expired in every copy
	commands  shell.Table
	out       *output.Output
}

func newOrigin(user *shell.Shell) origin {
	o := origin{workspace: user.Workspace(), commands: slices.Clone(user.Commands), out: user.Out}
	for i, command := range o.commands {
		if command.InView == shell.NotInView {
			o.commands[i].Run = refuse
		}
	}
	return o
}

// mostLanes is how many copies of the data there can be at once.
const mostLanes = 2

func refuse(_ context.Context, c *shell.Call) error {
	return session.Mistakef("%s cannot be used inside the view. q leaves it", c.Command.Name)
}

// A sandbox is a shell on a copy of the user's data. What it prints is kept.
type sandbox struct {
	*session.Workspace
	shell   *shell.Shell
	quiet   *session.Session
	printed bytes.Buffer
}

func (o *origin) newSandbox() *sandbox {
	s := &sandbox{Workspace: o.workspace.Clone()}
	e := s.Engine()
	e.MaxMemory, _ = o.workspace.Engine().RoomForCopies(mostLanes)
	if o.clock == nil {
		e.Begin()
		e.Clock.Pause()
		o.clock = new(e.Clock)
	}
	e.Clock = *o.clock
	e.Begin()
	e.End()
	s.Discussed, s.Practice = nil, true
	s.shell = shell.New(o.commands, s.Workspace, o.out.Transcript(&s.printed, &s.printed))
	s.shell.StopOnError = true
	s.quiet = s.shell.With(s.shell.Out.Quiet()).Session()
	return s
}

// writeUntil runs the commands that next gives, until isDone holds after one or next gives nil. Their
// replies do not matter, unless one is an error.
func (s *sandbox) writeUntil(ctx context.Context, next func() [][]byte, isDone func() bool) error {
	var refusal error
	err := s.quiet.Run(ctx, session.Work{
		Next: func() []argv.Line {
			lines := make([]argv.Line, 0, backend.PrefetchSize)
			for len(lines) < cap(lines) {
				words := next()
				if words == nil {
					break
				}
				lines = append(lines, argv.Line{Words: words})
			}
			return lines
		},
		Receive: func(_ [][]byte, r reply.Reader) bool {
			if r.IsError() {
				refusal = errors.New(r.Text())
			}
			return refusal == nil && !isDone()
		},
	})
	return errors.Join(refusal, err)
}

// scan makes a cursor call.
func (s *sandbox) scan(ctx context.Context, words [][]byte) error {
	err := s.quiet.RunCommand(ctx, words)
	if errors.Is(err, session.ErrStopped) {
		return errors.New("the key now holds another type, so the walk cannot go on. b goes back")
	}
	return err
}

// A printedError is a failure that the shell has already put into words.
type printedError string

func (e printedError) Error() string { return string(e) }

// run runs a line as the prompt would, and returns what it printed in so many columns.
func (s *sandbox) run(ctx context.Context, line *argv.Line, width int) (string, error) {
	s.shell.Out.SetWidth(width)
	db := s.Backend.DB()
	s.printed.Reset()
	err := errors.Join(s.shell.RunLine(ctx, line), s.shell.Out.Flush(), ctx.Err())
	s.Engine().Clock.Pause()
	switch text := s.printed.String(); {
	case errors.Is(err, context.Canceled), errors.Is(err, shell.ErrQuit):
		return "", err
	case err != nil:
		return "", printedError(strings.TrimSuffix(text, "\n") + "\n")
	case s.Backend.DB() != db || s.Backend.InTransaction():
		return "", errors.New("the view stays in one database, and outside transactions")
	default:
		return text, nil
	}
}
