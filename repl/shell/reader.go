package shell

import (
	"io"

	"scansh/commands"
	"scansh/commands/argv"
)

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
