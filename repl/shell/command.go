package shell

import (
	"context"
	"errors"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/grammar"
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

	NeedsEngine bool // it reaches inside the tables
	MustSucceed bool // later lines count on it, so a mistake in it stops a script
	OnPattern   bool // it works on the keys that match, so without data it can only mislead
	Unsplit     bool // its argument does not follow Redis's quoting, so it reads the text itself

	// Run answers with c.Out. A session.Mistake is printed as an error reply; any other error ends the script.
	Run func(ctx context.Context, c *Call) error
}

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

// runCommand runs a line that calls one of the shell's own commands.
func (s *Shell) runCommand(ctx context.Context, line *argv.Line) error {
	executor := s.Session()
	if err := executor.Proceed(ctx); err != nil {
		return err
	}
	defer s.Pacer.Restart()
	call, err := s.newCall(executor, line)
	if err == nil {
		err = call.Command.Run(ctx, call)
	}
	if mistake, ok := errors.AsType[session.Mistake](err); ok {
		err = executor.Fail(line.Words, "ERR "+string(mistake))
		if s.Commands.mustSucceed(line.Words[0]) {
			return session.ErrStopped
		}
	}
	return err
}

// mustSucceed reports whether a word names such a command, or is most likely a slip for one.
func (t Table) mustSucceed(name []byte) bool {
	command := t.Find(name)
	if command == nil {
		var names []string
		for _, c := range t {
			names = append(names, c.Name)
		}
		command = t.Find([]byte(grammar.Nearest(string(name), names)))
	}
	return command != nil && command.MustSucceed
}

// newCall finds a line's command, and checks that it can run.
func (s *Shell) newCall(executor *session.Session, line *argv.Line) (*Call, error) {
	name := line.Words[0]
	if colonName := ColonName(line); colonName != "" {
		name = []byte(colonName)
	}
	command := s.Commands.Find(name)
	if command == nil {
		return nil, session.Mistakef("unknown shell command %s. HELP @shell, @lab and @lessons list them", argv.Quote(line.Words[0]))
	}
	call := &Call{Session: executor, Shell: s, Command: command, Args: line.Words[1:]}
	if command.Unsplit {
		_, text, _ := strings.Cut(string(line.Text), string(name))
		call.setText(text)
	}
	switch {
	case command.NeedsEngine && executor.Engine() == nil:
		return nil, session.Mistakef("%s needs the embedded engine: it cannot be done or known from outside a real server", command.Name)
	case len(call.Args) < command.Min || len(call.Args) > command.Max:
		return nil, call.Usage()
	}
	return call, nil
}
