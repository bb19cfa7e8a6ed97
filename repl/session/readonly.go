package session

import (
	"context"
	"fmt"

	"scansh/commands"
	"scansh/commands/redact"
	"scansh/highlight"
)

// forbids returns why --read-only keeps a command from running, or "" if it does not.
func (s *Session) forbids(ctx context.Context, words [][]byte) (reason string, err error) {
	if !s.mayForbid(words) {
		return "", nil
	}
	conduct, err := s.Backend.Describe(ctx, words)
	if conduct.Harmless || err != nil {
		return "", err
	}
	masked, _ := redact.Mask(words)
	return fmt.Sprintf("--read-only does not send %s, which could change data or settings", highlight.Mention(masked[0])), nil
}

func (w *Workspace) mayForbid(words [][]byte) bool { return w.ReadOnly && !commands.IsHarmless(words) }
