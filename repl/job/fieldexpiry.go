package job

import (
	"context"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// fieldWays returns the counterparts of a key's ways for the fields of a hash. It returns none if no
// field can expire on this server. key is any hash there.
func fieldWays(ctx context.Context, a *asker, key []byte, keyWays []way) ([]way, error) {
	if can, err := fieldsCanExpire(ctx, a, key); !can {
		return nil, err
	}
	ways := slices.Clone(keyWays)
	for i := range ways {
		ways[i].words = argv.Words("H" + string(ways[i].words[0]))
	}
	return ways, nil
}

// fieldsCanExpire is false only if the server has none of the commands about it. Servers word that
// in many ways, so each refusal is compared with the refusal of a command that no server has.
func fieldsCanExpire(ctx context.Context, a *asker, key []byte) (bool, error) {
	usual, err := a.askOne(ctx, argv.Words("HPTTL", string(key), "FIELDS", "1", ""))
	if err != nil || !usual.IsError() {
		return err == nil, err
	}
	var refusals []string
	names := []string{"HNOSUCHCOMMAND", "HPTTL", "HTTL", "HPEXPIRETIME", "HEXPIRETIME", "HPEXPIRE", "HEXPIRE"}
	err = ask(ctx, a, names, lookup[string]{
		words: func(dst [][]byte, name string) [][]byte { return append(dst, []byte(name)) }, // With no key, none can write.
		take: func(name string, r reply.Reader) {
			refusals = append(refusals, strings.ReplaceAll(strings.ToUpper(r.Text()), name, ""))
		},
	})
	return len(slices.Compact(refusals)) > 1, err
}
