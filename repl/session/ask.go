package session

import (
	"fmt"

	"scansh/commands"
)

// MayAsk reports whether harm should be confirmed first: the data matters, and someone can answer.
func (s *Session) MayAsk() bool { return s.Out.HasTerminal() && s.Backend.About().Lasting }

// Ask returns ErrStopped unless the user agrees to a consequence.
func (s *Session) Ask(consequence string) error {
	if !s.Out.Ask(consequence) {
		return ErrStopped
	}
	return nil
}

func (s *Session) askIfHarmful(words [][]byte) error {
	if !s.MayAsk() {
		return nil
	}
	harm := s.harmOf(words)
	if harm == "" {
		return nil
	}
	return s.Ask(harm)
}

// harmOf says what a command destroys, if it is one to ask about.
func (s *Session) harmOf(words [][]byte) string {
	switch name := words[0]; {
	case commands.Is(name, "FLUSHALL"):
		return "FLUSHALL deletes every key on " + s.nodeName() + "."
	case commands.Is(name, "FLUSHDB"):
		return fmt.Sprintf("FLUSHDB deletes every key of database %d on %s.", s.Backend.DB(), s.nodeName())
	case commands.Is(name, "SHUTDOWN"):
		return "SHUTDOWN stops " + s.nodeName() + "."
	}
	return ""
}

// nodeName names the place where a command without a key goes.
func (s *Session) nodeName() string {
	about := s.Backend.About()
	if about.Cluster {
		return "the cluster node " + about.Addr
	}
	return about.Addr
}
