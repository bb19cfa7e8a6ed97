package shell

import (
	"bytes"
	"context"
	"errors"
	"math"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl/job/save"
)

// ErrQuit ends a run because a line asked for that.
var ErrQuit = errors.New("quit")

// RunWords runs a line that is already split, so many times; a negative number means for ever.
func (s *Shell) RunWords(ctx context.Context, words [][]byte, times int) error {
	line := argv.Line{Words: words, Repeat: times}
	if times < 0 {
		line.Repeat = math.MaxInt
	}
	if bytes.HasPrefix(words[0], []byte(":")) {
		line.Kind = argv.Shell
	}
	return s.RunLine(ctx, &line)
}

// RunLine runs one line. It reports a command that fails, and returns an error only if no further
// line should run.
func (s *Shell) RunLine(ctx context.Context, line *argv.Line) error {
	s.Out.Line = line.Number
	if s.Echo {
		s.Out.Echo(line, s.Commands.Masker())
	}
	if s.Guide != nil {
		return s.Guide.RunLine(ctx, s, line)
	}
	return s.Execute(ctx, line)
}

// Execute is RunLine without the echo and the guide.
func (s *Shell) Execute(ctx context.Context, line *argv.Line) error {
	if len(line.Words) == 0 {
		return nil
	}
	if isQuit(line) {
		return ErrQuit
	}
	for range line.Repeat {
		var err error
		failures := s.Tally.Errors
		if isShellCommand(line) {
			err = s.runCommand(ctx, line)
		} else {
			err = s.Session().RunCommand(ctx, line.Words)
		}
		if err != nil || s.Tally.Errors > failures && !s.mayYetWork(line) {
			return err
		}
	}
	return nil
}

// mayYetWork reports whether a line that has failed is worth repeating: it is a whole command that the
// backend has, so the fault may be the data's.
func (s *Shell) mayYetWork(line *argv.Line) bool {
	if command := commands.Find(line.Words); command != nil {
		return command.Accepts(len(line.Words))
	}
	return s.Workspace().Backend.About().Remote && commands.IsRedis(line.Words[0])
}

// isShellCommand reports whether a line calls one of the shell's own commands.
func isShellCommand(line *argv.Line) bool { return line.Kind == argv.Shell || ColonName(line) != "" }

// ColonName returns the : command that a line calls without its colon, or "". As in redis-cli, HELP
// and CLEAR need none.
func ColonName(line *argv.Line) string {
	if line.Kind != argv.Command {
		return ""
	}
	switch name := line.Words[0]; {
	case commands.Is(name, "HELP"), string(name) == "?":
		return ":help"
	case commands.Is(name, "CLEAR"):
		return ":clear"
	}
	return ""
}

// NeedsNoColon reports whether a word is one of the shell's own commands as it stands, such as HELP or QUIT.
func NeedsNoColon(name []byte) bool {
	line := &argv.Line{Kind: argv.Command, Words: [][]byte{name}}
	return ColonName(line) != "" || isQuit(line)
}

func isQuit(line *argv.Line) bool {
	name := line.Words[0]
	return commands.Is(name, "QUIT") || line.Kind != argv.Frame && commands.Is(name, "EXIT")
}

// isPlain reports whether a line is one command for the backend, and nothing else.
func isPlain(line *argv.Line) bool {
	isRedis := line.Kind == argv.Command || line.Kind == argv.Frame
	return isRedis && line.Repeat == 1 && !isQuit(line) && ColonName(line) == "" && !save.IsMark(line.Words)
}
