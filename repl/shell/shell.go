// Package shell runs lines. It gives a Redis command to the session and a : command to its handler,
// whether the line was typed, piped, loaded or written in a lesson.
package shell

import (
	"context"

	"scansh/commands/argv"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell/assist"
)

// A Shell runs lines by some rules. It is a small value: to run some lines by other rules, copy it
// and change the copy. All copies share the data and the open guide. They are for one goroutine.
type Shell struct {
	session.Rules
	Out      *output.Output
	Echo     bool // print each line before its reply
	Scripted bool // a lesson or a presentation runs the lines, and not the user
	Lenient  bool // a line with a stray quote is skipped even under StopOnError
	Untimed  bool // the output is for print, so it leaves out times, which differ on each run
	Depth    int  // of nested :load commands

	// IsFlag reports whether a word is one of the program's lettered flags, such as -n or -n3.
	// It is nil unless the running words came from the command line.
	IsFlag func(word []byte) bool

	*shared
}

// shared is what all copies of a shell have in common.
type shared struct {
	Commands  Table
	Home      *session.Workspace // the user's own data
	Guide     Guide              // nil unless a lesson or a presentation is open
	Tally     session.Tally
	MaxMemory int64 // bounds what one line may take; 0 for no bound

	painter   *prose.Painter
	assistant *assist.Assistant // is made on first use, which most scripts never come to
}

// A Guide is a lesson or a presentation. While it is open, it sees every line.
type Guide interface {
	// Workspace returns the data that lines run on meanwhile.
	Workspace() *session.Workspace
	// RunLine passes a line to s.Execute, and may look at what it did.
	RunLine(ctx context.Context, s *Shell, line *argv.Line) error
	// StepKey returns what footers offer for a walk's next call.
	StepKey() string

	// TakesEnter reports whether Enter on an empty line calls Next, and does not step a walk.
	TakesEnter() bool
	Next(ctx context.Context, s *Shell) error
	// Interpret returns the line that typed text stands for.
	Interpret(s *Shell, typed []byte) []byte
	// Clicker returns the lines that a clicker's two buttons stand for, or none.
	Clicker() (forward, back string)
}

// New returns a shell with these : commands.
func New(commands Table, home *session.Workspace, out *output.Output) *Shell {
	return &Shell{Out: out, shared: &shared{Commands: commands, Home: home, painter: &out.Painter}}
}

// With returns a copy of the shell that prints to out.
func (s Shell) With(out *output.Output) *Shell {
	s.Out = out
	return &s
}

// Workspace returns the data that a line would run on now.
func (s *shared) Workspace() *session.Workspace {
	if s.Guide != nil {
		return s.Guide.Workspace()
	}
	return s.Home
}

// Session returns the executor for one line.
func (s *Shell) Session() *session.Session {
	out := s.Out
	if s.Guide != nil {
		out = out.WithStepKey(s.Guide.StepKey())
	}
	return &session.Session{Workspace: s.Workspace(), Rules: s.Rules, Out: out, Tally: &s.Tally, Advise: s.advise}
}
