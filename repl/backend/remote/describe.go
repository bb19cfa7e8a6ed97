package remote

import (
	"bytes"
	"context"
	"slices"

	"scansh/commands"
	"scansh/commands/reply"
)

// Describe implements backend.Backend. Our own table wins, since some servers call a command
// read-only that is not.
func (c *Client) Describe(ctx context.Context, words [][]byte) (commands.Conduct, error) {
	if conduct, known := commands.Describe(words); known || len(words) == 0 {
		return conduct, nil
	}
	s := c.idleSession()
	conduct, err := s.askConduct(ctx, words)
	if err != nil {
		return commands.Conduct{}, c.noteFailure(s.fail(err))
	}
	return conduct, nil
}

// askConduct asks the server what a command does. Its read flag is believed only of a command that
// has a key and is not for administrators.
func (s *session) askConduct(ctx context.Context, words [][]byte) (commands.Conduct, error) {
	info, err := s.router.describe(ctx, words)
	if err != nil {
		return commands.Conduct{}, err
	}
	onlyReads := info.readOnly && !info.admin
	keys := info.keys(words)
	// A read's fixed places say it all, which saves a round trip for each line under --read-only.
	if info.keysVary || len(keys) > 0 && !onlyReads {
		if keys, err = s.askKeys(ctx, words, keys); err != nil {
			return commands.Conduct{}, err
		}
	}
	if !onlyReads || len(keys) == 0 {
		return commands.Conduct{Keys: keys}, nil
	}
	for i := range keys {
		keys[i].Effect = commands.Reads
	}
	return commands.Conduct{OnlyReads: true, Harmless: true, Keys: keys}, nil
}

// askKeys asks the server which words are keys. If it will not say, they are those of the fixed places.
func (s *session) askKeys(ctx context.Context, words [][]byte, fixed []commands.KeyUse) ([]commands.KeyUse, error) {
	to, err := s.router.anyNode(ctx, s.pool.home)
	if err != nil {
		return nil, err
	}
	for _, subcommand := range []string{"GETKEYSANDFLAGS", "GETKEYS"} {
		question := []string{"COMMAND", subcommand}
		for _, word := range words {
			question = append(question, string(word))
		}
		answer, err := to.ask(ctx, question...)
		if err != nil {
			return nil, err
		}
		if keys := locateKeys(words, answer.Values(), fixed); len(keys) > 0 {
			return keys, nil
		}
	}
	return fixed, nil
}

// locateKeys finds the keys that a server has named. The same text may stand in several words, so each
// name takes the first that is still free, and a fixed place before any other.
func locateKeys(words [][]byte, named []reply.Reader, fixed []commands.KeyUse) (keys []commands.KeyUse) {
	var free []int
	for _, key := range fixed {
		free = append(free, key.At)
	}
	for at := 1; at < len(words); at++ {
		if !slices.Contains(free, at) {
			free = append(free, at)
		}
	}
	for _, entry := range named {
		name, effect := entry, commands.Unknown
		if parts := entry.Values(); len(parts) == 2 {
			name, effect = parts[0], effectOf(parts[1].Values())
		}
		i := slices.IndexFunc(free, func(at int) bool { return bytes.Equal(words[at], name.Peek().Text) })
		if i >= 0 {
			keys = append(keys, commands.KeyUse{At: free[i], Effect: effect})
			free = slices.Delete(free, i, i+1)
		}
	}
	return keys
}

// effectOf reads a key's flags. RW with update tells nothing: it is what a module gets for saying nothing.
func effectOf(flags []reply.Reader) commands.Effect {
	has := func(name string) bool {
		return slices.ContainsFunc(flags, func(flag reply.Reader) bool { return is(flag.Peek().Text, name) })
	}
	switch {
	case has("RO"):
		return commands.Reads
	case has("RM"):
		return commands.Removes
	case has("insert") && !has("update") && !has("delete"):
		return commands.Changes
	case has("OW"):
		return commands.Overwrites
	}
	return commands.Unknown
}
