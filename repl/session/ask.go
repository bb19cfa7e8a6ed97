package session

import (
	"context"
	"fmt"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// MayAsk reports whether harm should be confirmed first: the data matters, and someone can answer.
func (s *Session) MayAsk() bool { return s.Out.Person().CanAsk() && s.Backend.About().Remote }

// Ask returns ErrStopped unless the user agrees to the consequences.
func (s *Session) Ask(ctx context.Context, consequences ...string) error {
	agreed, err := s.Out.Person().Ask(ctx, consequences...)
	switch {
	case err != nil:
		return err
	case !agreed:
		return ErrStopped
	}
	return s.Refresh() // A server may have closed the idle connection meanwhile.
}

// guardsCommands reports whether a Redis command may have to be confirmed. As in redis-cli, one
// given on the command line never is.
func (s *Session) guardsCommands() bool { return s.Out.HasTerminal() && s.MayAsk() }

func (s *Session) askIfHarmful(ctx context.Context, words [][]byte) error {
	if !s.guardsCommands() || !commands.AsksFirst(words) || s.mayForbid(words) {
		return nil
	}
	harm := s.harmOf(ctx, words)
	if harm == nil {
		return nil
	}
	return s.Ask(ctx, harm...)
}

// harmOf says what a command would destroy or hold up, if anything.
func (s *Session) harmOf(ctx context.Context, words [][]byte) []string {
	switch name := words[0]; {
	case commands.Is(name, "FLUSHALL"):
		return []string{"FLUSHALL deletes every key on " + s.nodeName() + "."}
	case commands.Is(name, "FLUSHDB"):
		return []string{fmt.Sprintf("FLUSHDB deletes every key of database %d on %s.", s.Backend.DB(), s.nodeName())}
	case commands.Is(name, "SHUTDOWN"):
		return []string{"SHUTDOWN stops " + s.nodeName() + "."}
	case commands.Is(name, "KEYS") && len(words) == 2:
		return s.harmOfKeys(ctx, words[1])
	}
	return nil
}

// The largest database in which KEYS runs without a question. --read-only may be for a whole class.
const (
	mostKeysUnasked         = 100_000
	mostKeysUnaskedReadOnly = 10_000
)

func (s *Session) harmOfKeys(ctx context.Context, pattern []byte) []string {
	keys := s.countKeys(ctx)
	if keys <= mostKeysUnaskedReadOnly || keys <= mostKeysUnasked && !s.ReadOnly {
		return nil
	}
	scan := argv.Spell(argv.Words("SCAN", "0", "MATCH", string(pattern), "COUNT", "1000"))
	return []string{
		fmt.Sprintf("KEYS blocks %s while it reads all %s.", s.nodeName(), prose.Count(keys, "key")),
		scan + " finds the same, a page at a time.",
	}
}

// nodeName names the place where a command without a key goes.
func (s *Session) nodeName() string {
	about := s.Backend.About()
	if len(s.primaries) > 0 {
		return "every primary of the cluster"
	}
	if about.Cluster {
		return "the cluster node " + about.Addr
	}
	return about.Addr
}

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
