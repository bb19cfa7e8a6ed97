package session

import (
	"context"
	"fmt"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
)

// OnlyReads reports whether a command reads keys and changes nothing. The backend vouches for those
// that scansh does not know.
func (s *Session) OnlyReads(ctx context.Context, words [][]byte) (bool, error) {
	if commands.ReadsKeys(words) {
		return true, nil
	}
	return s.Backend.OnlyReads(ctx, words)
}

// forbids returns why --read-only keeps a command from running, or "" if it does not.
func (s *Session) forbids(ctx context.Context, words [][]byte) (reason string, err error) {
	if !s.mayForbid(words) {
		return "", nil
	}
	onlyReads, err := s.Backend.OnlyReads(ctx, words)
	if onlyReads || err != nil {
		return "", err
	}
	masked, _ := redact.Mask(words)
	return fmt.Sprintf("--read-only does not send %.40s, which could change data or settings", argv.Quote(masked[0])), nil
}

func (w *Workspace) mayForbid(words [][]byte) bool { return w.ReadOnly && !commands.IsHarmless(words) }
