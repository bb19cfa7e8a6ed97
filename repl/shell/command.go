package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/commands/redact"
	"scansh/repl/session"
)

// A Command is one of the shell's own commands, which start with a colon.
type Command struct {
	Name     string
	Syntax   string // the arguments, in the notation of package grammar
	Min, Max int    // how many arguments it takes
	Summary  string
	Example  string // lines that run without error on an empty keyspace
	Group    string // under which HELP lists it; "shell" if empty

	InView       ViewRole
	NeedsEngine  bool // it reaches inside the tables
	NeedsNoData  bool // it is as useful on an empty keyspace
	HoldsCommand bool // its last argument may be a Redis command, and so hold a password
	OnFile       bool // it reads or writes a file, which is never the answer to a lesson's task
	Unsplit      bool // its argument does not follow Redis's quoting, so it reads the text itself
	MustSucceed  When // later lines count on it, so a mistake in it stops a script
	OnPattern    When // it works on the keys that match, so without data it can only mislead
	Writes       When // it changes data by itself, and not through Redis commands

	// Run answers with c.Out. A session.Mistake is printed as an error reply; any other error ends the script.
	Run func(ctx context.Context, c *Call) error
}

// A ViewRole says how a command runs in the live view, which works on copies of the data.
type ViewRole uint8

// The roles.
const (
	NotInView ViewRole = iota // It would reach outside the copy, or could not be run again to the same effect.
	Looks
	Steps
	Changes
)

// A When says for which arguments something is so. A nil one is for none.
type When func(args [][]byte) bool

// Always is the When for any arguments.
func Always([][]byte) bool { return true }

// Holds reports whether it is so for these arguments.
func (w When) Holds(args [][]byte) bool { return w != nil && w(args) }

// Unlimited is the Max of a command that takes any number of arguments.
const Unlimited = 1 << 30

// A Table is commands, in the order that help lists them.
type Table []Command

// Find returns the command with this name in any case, or nil.
func (t Table) Find(name []byte) *Command {
	i := slices.IndexFunc(t, func(c Command) bool { return strings.EqualFold(c.Name, string(name)) })
	if i < 0 {
		return nil
	}
	return &t[i]
}

// Called returns the command that a line calls, with or without its colon, or nil.
func (t Table) Called(line *argv.Line) *Command {
	if name := ColonName(line); name != "" {
		return t.Find([]byte(name))
	}
	return t.Find(line.Words[0])
}

// Masker returns what finds the passwords in a line that may call one of these commands.
func (t Table) Masker() redact.Masker {
	return func(name []byte) (before int, holdsCommand bool) {
		command := t.Find(name)
		if command == nil { // It may be a slip for any.
			return 1, true
		}
		return max(command.Min-1, 0), command.HoldsCommand
	}
}

// runCommand runs a line that calls one of the shell's own commands.
func (s *Shell) runCommand(ctx context.Context, line *argv.Line) error {
	executor := s.Session()
	if err := executor.Proceed(ctx); err != nil {
		return err
	}
	defer s.Pacer.Restart()
	call, err := s.newCall(executor, line)
	var args [][]byte
	if err == nil {
		args = call.Args // The handler uses them up.
		err = call.Command.Run(ctx, call)
	}
	if mistake, ok := errors.AsType[session.Mistake](err); ok {
		err = executor.Fail(line.Words, "ERR "+string(mistake))
		if s.Commands.mustSucceed(line.Words[0], args) {
			return session.ErrStopped
		}
	}
	return err
}

// mustSucceed reports whether a word names such a command, or is most likely a slip for one.
func (t Table) mustSucceed(name []byte, args [][]byte) bool {
	var names []string
	for _, c := range t {
		names = append(names, c.Name)
	}
	command := cmp.Or(t.Find(name), t.Find([]byte(grammar.Nearest(string(name), names))))
	return command != nil && command.MustSucceed.Holds(args)
}

// newCall finds a line's command, and checks that it can run.
func (s *Shell) newCall(executor *session.Session, line *argv.Line) (*Call, error) {
	command := s.Commands.Called(line)
	if command == nil {
		return nil, session.Mistakef("unknown shell command %s. HELP @shell, @lab and @lessons list them", argv.Quote(line.Words[0]))
	}
	call := &Call{Session: executor, Shell: s, Command: command, Args: line.Words[1:]}
	if command.Unsplit {
		_, text, _ := strings.Cut(string(line.Text), string(line.Words[0]))
		call.setText(text)
	}
	switch {
	case command.NeedsEngine && executor.Engine() == nil:
		return nil, session.Mistakef("%s needs the embedded engine: it cannot be done or known from outside a real server", command.Name)
	case len(call.Args) < command.Min || len(call.Args) > command.Max:
		return nil, call.Usage()
	case executor.ReadOnly && command.Writes.Holds(call.Args):
		return nil, session.Mistakef("--read-only does not run this %s, which could change data", command.Name)
	}
	return call, nil
}

// NewReader returns a reader that knows the commands. Every syntax error ends it.
func (t Table) NewReader(in io.Reader) *argv.Reader {
	reader := argv.NewReader(in)
	reader.IsCommand = t.isCommand
	reader.Unsplit = func(name []byte) bool {
		command := t.Find(name)
		return command != nil && command.Unsplit
	}
	return reader
}

// isCommand reports whether words name a command and, as far as is known, have as many as it takes.
func (t Table) isCommand(words [][]byte) bool {
	if command := commands.Find(words); command != nil {
		return command.Accepts(len(words))
	}
	line := argv.Line{Words: words}
	return commands.IsRedis(words[0]) || t.Find(words[0]) != nil || isQuit(&line) || ColonName(&line) != ""
}

// newScriptReader returns the reader for a script or a paste, which may have lines to skip.
func (s *Shell) newScriptReader(in io.Reader) *argv.Reader {
	reader := s.Commands.NewReader(in)
	reader.SkipBad = true
	reader.LimitMemory(s.MaxMemory)
	return reader
}
