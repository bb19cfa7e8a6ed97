// Package session is the one executor. A typed line, a script, :for, :each, :all and a lesson all
// run their commands here, so pacing, Ctrl-C, questions, transactions and the exit status cannot
// differ between them.
package session

import (
	"context"
	"time"

	"scansh/commands/reply"
	"scansh/repl/backend"
	"scansh/repl/output"
)

// A Session runs commands on a workspace, and reports to an output. It is a small value: to run
// some commands by other rules, copy it and change the copy.
type Session struct {
	*Workspace
	Rules
	Out   *output.Output
	Tally *Tally

	// Advise, if set, returns lines that help a person with an error reply.
	Advise func(words [][]byte, message string) string

	primaries []string // where the next command goes, while RunOnNodes asks about it
}

// Rules say how a run of commands goes.
type Rules struct {
	StopOnError bool
	StopOnOOM   bool   // for a file of data, whose rest would not fit either
	Pacer       *Pacer // nil for no waiting
}

// A Tally counts how the user's commands have fared.
type Tally struct {
	Replies, Errors int
	Unknown         int // commands that were sent, and had no reply
	Skipped         int // lines that were not run: pasted replies, and those with a stray quote, which are also Errors
}

// Proceed waits until the next command is due. It returns an error if work should stop instead.
// Call Pacer.Restart when that command is over.
func (s *Session) Proceed(ctx context.Context) error {
	wait := s.Pacer.remaining()
	if wait <= 0 {
		return s.mustStop(ctx)
	}
	if err := s.Out.Flush(); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return backend.Ended(ctx)
	case <-time.After(wait):
		return nil
	}
}

// mustStop returns an error if the user has interrupted the work, or its output is lost.
func (s *Session) mustStop(ctx context.Context) error {
	if err := s.Out.Err(); err != nil {
		return err
	}
	return backend.Ended(ctx)
}

// AnswerCount answers a shell command with a number, as Redis would.
func (s *Session) AnswerCount(n int) {
	var count reply.Buffer
	count.Int(int64(n))
	s.observeReply(count.Reader())
	s.Out.Value(count.Reader())
}

func (s *Session) note(text string) {
	if text != "" {
		s.Out.Note(text)
	}
}
