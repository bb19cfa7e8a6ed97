package session

import (
	"fmt"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
)

// A transaction is the commands queued since MULTI. They can fail only inside the reply to EXEC,
// and must count all the same.
type transaction []queuedCommand

type queuedCommand struct {
	mustSucceed bool
	secret      [][]byte // its words, if they hold a credential
}

// followSession keeps track of the transaction. It returns ErrStopped if a reply shows that later
// lines would run in the wrong database or as the wrong user.
func (s *Session) followSession(words [][]byte, r reply.Reader) error {
	var err error
	switch {
	case s.Backend.InTransaction():
		s.transaction.add(words, r)
	case len(s.transaction) > 0:
		if commands.Is(words[0], "EXEC") {
			err = s.checkExec(r)
		}
		s.transaction = nil
	}
	if r.IsError() && commands.MustSucceed(words) {
		return ErrStopped
	}
	return err
}

func (t *transaction) add(words [][]byte, r reply.Reader) {
	if string(r.Peek().Text) != "QUEUED" {
		return
	}
	queued := queuedCommand{mustSucceed: commands.MustSucceed(words)}
	if _, hadSecret := redact.Mask(words); hadSecret {
		queued.secret = argv.Clone(words)
	}
	*t = append(*t, queued)
}

// checkExec counts the failures inside the reply to EXEC.
func (s *Session) checkExec(r reply.Reader) error {
	mustRun := slices.ContainsFunc(s.transaction, func(c queuedCommand) bool { return c.mustSucceed })
	head := r.Next()
	switch {
	case mustRun && head.Kind == reply.Error:
		return ErrStopped
	case mustRun && head.Kind == reply.Null:
		return s.Abort("the transaction did not run, so neither did the SELECT or AUTH in it")
	}
	var err error
	for i := range min(head.Len, len(s.transaction)) {
		result := r.Value()
		if !result.IsError() {
			continue
		}
		s.Tally.Errors++
		s.Out.Locate(fmt.Sprintf("command %d of the transaction: %s", i+1, result.Text()))
		if s.transaction[i].mustSucceed || s.StopOnError {
			err = ErrStopped
		}
	}
	return err
}

// hideSecrets takes the transaction's credentials out of the errors in a reply to EXEC.
func (t transaction) hideSecrets(r reply.Reader) reply.Reader {
	if len(t) == 0 || r.Peek().Kind != reply.Array {
		return r
	}
	if !slices.ContainsFunc(t, func(c queuedCommand) bool { return c.secret != nil }) {
		return r
	}
	var hidden reply.Buffer
	results := r.Values()
	hidden.Array(len(results))
	for i, result := range results {
		if result.IsError() && i < len(t) {
			hidden.Error(redact.Message(result.Text(), t[i].secret))
		} else {
			hidden.Raw(result)
		}
	}
	return hidden.Reader()
}

// OutsideTransaction refuses a scan while it would only be queued.
func (w *Workspace) OutsideTransaction() error {
	if w.Backend.InTransaction() {
		return Mistake("a transaction is open, so a scan would only be queued. Type EXEC or DISCARD first")
	}
	return nil
}
