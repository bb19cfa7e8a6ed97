package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/repl/output"
)

// ErrStopped ends a run after a failure that has already been reported.
var ErrStopped = errors.New("stopped by an error")

// errInterrupted is ErrStopped for a Ctrl-C whose consequences have been reported.
var errInterrupted = errors.Join(ErrStopped, context.Canceled)

// A Mistake is a shell command that cannot be carried out. Like a Redis error, it is a reply.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// Mistakef formats a Mistake.
func Mistakef(format string, args ...any) error { return Mistake(fmt.Sprintf(format, args...)) }

// Fail counts and prints the error reply to words, which may be nil. It returns ErrStopped if the
// rules say that no further line should run.
func (s *Session) Fail(words [][]byte, message string) error {
	s.Tally.Errors++
	stops := s.StopOnError || s.StopOnOOM && strings.HasPrefix(message, "OOM ")
	failure := output.Failure{Message: redact.Message(message, words), Cause: invisibleCause(words), Stops: stops}
	if s.Advise != nil && len(words) > 0 {
		failure.Advise = func() string { return s.Advise(words, failure.Message) }
	}
	s.Out.Failure(failure)
	if stops {
		return ErrStopped
	}
	return nil
}

// Abort counts a failure that is no reply, says why on standard error, and returns ErrStopped.
func (s *Session) Abort(message string) error {
	s.Tally.Errors++
	s.Out.Log(message)
	return ErrStopped
}

func invisibleCause(words [][]byte) string {
	if slices.ContainsFunc(words, func(word []byte) bool { return bytes.ContainsRune(word, '\u00a0') }) {
		return "the line holds a no-break space, U+00A0, which looks like a space but does not separate words"
	}
	return ""
}

// Report says why the backend gave no reply, and returns what ends the run.
func (s *Session) Report(err error) error {
	if !s.Backend.InTransaction() {
		s.transaction = nil
	}
	s.Out.Trouble(err.Error())
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	}
	s.Tally.Errors++
	return ErrStopped
}

// Refresh readies the backend after a wait at the prompt. If it fails, do not run the line.
func (s *Session) Refresh() error {
	if err := s.Backend.Refresh(); err != nil {
		return s.Report(fmt.Errorf("%w, so this line was not run", err))
	}
	return nil
}

// hintAtEach helps a person who typed DEL with a pattern, and deleted nothing.
func (s *Session) hintAtEach(words [][]byte, r reply.Reader) {
	if string(r) != ":0\r\n" || len(words) != 2 || !bytes.ContainsAny(words[1], "*?[") {
		return
	}
	if commands.Is(words[0], "DEL") || commands.Is(words[0], "UNLINK") {
		name := string(bytes.ToUpper(words[0]))
		s.Out.Tip(name + " takes names, not patterns. For every key that matches, type :each " + argv.Spell(words[1:]) + " " + name + " {key}")
	}
}
