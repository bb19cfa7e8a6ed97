// Package repl wires the shell together, and offers the work that a front can ask for.
// It knows of no terminal, process or socket.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/repl/backend"
	"scansh/repl/job"
	"scansh/repl/learn"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
	"scansh/repl/shell/builtin"
)

// Config is what a front decides.
type Config struct {
	output.Options
	RESP3        bool
	Echo         bool
	StopOnError  bool
	Interval     time.Duration // to wait between commands
	Seed         dict.Seed
	Model        dict.Model
	MaxMemory    int64
	LessonMemory int64 // which no flag changes, so that a lesson is the same for all

	Progress   lesson.Store                             // keeps the learner's progress; nil for the file beside the history
	OpenLesson func(name string) (io.ReadCloser, error) // opens a lesson's file; nil for the file system
}

// A REPL is a shell with every : command.
type REPL struct {
	*shell.Shell
	classroom *learn.Classroom
}

// New returns a shell on an empty embedded engine.
func New(config Config) *REPL {
	e := engine.New(config.Seed, time.Now)
	e.MaxMemory = config.MaxMemory
	e.SetModel(config.Model)
	return On(backend.NewEmbedded(e, config.RESP3), config)
}

// On returns a shell on any backend.
func On(b backend.Backend, config Config) *REPL {
	classroom := &learn.Classroom{RESP3: config.RESP3, MaxMemory: config.LessonMemory, OpenFile: config.OpenLesson}
	classroom.Progress.Store = config.Progress
	commands := slices.Concat(builtin.Commands(), classroom.Commands())
	s := shell.New(commands, session.NewWorkspace(b), output.New(config.Options))
	s.Echo = config.Echo
	s.MaxMemory, s.Home.Walks.MaxMemory = config.MaxMemory, config.MaxMemory
	s.Rules = session.Rules{StopOnError: config.StopOnError, Pacer: session.NewPacer(config.Interval)}
	return &REPL{s, classroom}
}

// Load runs a script before anything else. It prints only errors, and stops at the first.
func (r *REPL) Load(ctx context.Context, path string) error { return r.preparer().RunFile(ctx, path) }

// LoadForPrompt is Load with a person there to deal with syntax errors. It skips a line with a stray
// quote where it can. If it stops with shell.ErrSyntax, it leaves no transaction open.
func (r *REPL) LoadForPrompt(ctx context.Context, path string) error {
	s := r.preparer()
	s.Lenient = true
	err := s.RunFile(ctx, path)
	if errors.Is(err, shell.ErrSyntax) && s.Workspace().Backend.InTransaction() {
		return cmp.Or(s.RunWords(ctx, argv.Words("DISCARD"), 1), err)
	}
	return err
}

// Select switches to a database before anything else runs, and prints nothing unless that fails.
func (r *REPL) Select(ctx context.Context, db int) error {
	if db == r.Workspace().Backend.DB() {
		return nil
	}
	return r.preparer().RunWords(ctx, argv.Words("SELECT", strconv.Itoa(db)), 1)
}

// preparer returns the shell for what comes before the job itself. It is quiet and not paced.
func (r *REPL) preparer() *shell.Shell {
	s := r.With(r.Out.Quiet())
	s.Echo, s.Rules = false, session.Rules{StopOnError: true}
	return s
}

// Pipe is RunScript that prints only errors, and a count at the end.
func (r *REPL) Pipe(ctx context.Context, name string, in io.Reader) error {
	r.Tally.Replies = 0
	s := r.With(r.Out.Quiet())
	s.Echo = false
	err := s.RunScript(ctx, name, in)
	r.Out.Print(fmt.Sprintf("errors: %d, replies: %d\n", r.Tally.Errors, r.Tally.Replies))
	return err
}

// PrintKeys prints every selected key, one a line.
func (r *REPL) PrintKeys(ctx context.Context, selection *job.Selection) error {
	return job.PrintNames(ctx, r.Session(), selection)
}

// PrintStats sums up the selected keys, as :stats does.
func (r *REPL) PrintStats(ctx context.Context, selection *job.Selection, options job.StatsOptions) error {
	return job.Stats(ctx, r.Session(), selection, options)
}

// StartLesson opens a built-in lesson by its number, or else a file.
func (r *REPL) StartLesson(ctx context.Context, name string) error {
	return r.classroom.StartLesson(ctx, r.Shell, name)
}

// Lesson returns where the learner is in the open lesson, or nil if none is open.
func (r *REPL) Lesson() *learn.State { return learn.StateOf(r.Shell) }

// Lessons lists the built-in lessons, with their ticks.
func (r *REPL) Lessons() ([]learn.Listed, error) { return r.classroom.List(r.Shell) }

// Present starts to present a built-in lesson by its number, or else a file.
func (r *REPL) Present(ctx context.Context, name string) error {
	return r.classroom.Present(ctx, r.Shell, name)
}

// Failed reports whether any command has failed.
func (r *REPL) Failed() bool { return r.Tally.Errors > 0 }
