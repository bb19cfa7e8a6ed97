package repl

import (
	"fmt"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/history"
)

// isVital reports whether later lines would reach the wrong data if this command failed.
func isVital(words [][]byte) bool {
	return commands.Is(words[0], "SELECT") || commands.Is(words[0], "AUTH") || commands.Is(words[0], "HELLO") && len(words) > 2
}

// followTransaction is called with each command that succeeded in or at the end of a transaction.
// The commands queued there fail only inside the reply to EXEC, and must count all the same.
func (s *Shell) followTransaction(words [][]byte) error {
	r := s.reply.Reader()
	head := r.Next()
	if s.backend.InTransaction() {
		if commands.Is(words[0], "MULTI") {
			s.queued = nil
		} else if string(head.Text) == "QUEUED" {
			s.queued = append(s.queued, isVital(words))
		}
		return nil
	}
	queued := s.queued
	if s.queued = nil; !commands.Is(words[0], "EXEC") {
		return nil
	}
	if head.Kind == reply.Null && slices.Contains(queued, true) {
		s.errors++
		s.log("the transaction did not run, so neither did the SELECT or AUTH in it")
		return ErrStopped
	}
	var err error
	for i := range min(head.Len, len(queued)) {
		if result := r.Value(); result.IsError() {
			if s.errors++; s.file != "" {
				s.log(fmt.Sprintf("command %d of the transaction: %s", i+1, result.Peek().Text))
			}
			if queued[i] || s.stopOnError {
				err = ErrStopped
			}
		}
	}
	return err
}

// hideQueuedSecrets follows a transaction, and takes its credentials out of the errors in EXEC's reply.
func (v *server) hideQueuedSecrets(words [][]byte, out *reply.Buffer) {
	if v.InTransaction() {
		if _, hadSecret := history.Mask(words); hadSecret {
			v.queuedSecrets = append(v.queuedSecrets, argv.Clone(words))
		}
		return
	}
	secrets := v.queuedSecrets
	if v.queuedSecrets = nil; len(secrets) == 0 || out.Reader().Peek().Kind != reply.Array {
		return
	}
	results := slices.Clone(out.Reader()).Values()
	out.Reset()
	out.Array(len(results))
	for _, result := range results {
		if !result.IsError() {
			out.Raw(result)
			continue
		}
		message := result.Text()
		for _, command := range secrets {
			message = hideSecrets(message, command)
		}
		out.Error(message)
	}
}
