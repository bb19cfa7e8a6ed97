package remote

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"scansh/commands"
	"scansh/commands/redistest"
)

// Each command has a name that is outside our table, and the real server's description.
func TestDescribeAsksTheServerOfOtherCommands(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t).Dial(t)
	use := func(at int, effect commands.Effect) commands.KeyUse { return commands.KeyUse{At: at, Effect: effect} }
	const unknown = commands.Unknown
	for _, c := range []struct {
		line, refused string
		onlyReads     bool
		keys          []commands.KeyUse
	}{
		{"x.MGET a b", "", true, []commands.KeyUse{use(1, commands.Reads), use(2, commands.Reads)}},
		{"x.ZUNION 2 a b WITHSCORES", "", true, []commands.KeyUse{use(2, commands.Reads), use(3, commands.Reads)}},
		{"x.DBSIZE", "", false, nil},
		{"x.NOSUCH a", "", false, nil},
		{"x.HSET {key} {key} v", "", false, []commands.KeyUse{use(1, unknown)}},
		{"x.DEL a", "", false, []commands.KeyUse{use(1, commands.Removes)}},
		{"x.SETNX a v", "", false, []commands.KeyUse{use(1, commands.Changes)}},
		{"x.MSET a a a b", "", false, []commands.KeyUse{use(1, commands.Overwrites), use(3, commands.Overwrites)}},
		{"x.ZUNIONSTORE a 1 a", "", false, []commands.KeyUse{use(1, commands.Overwrites), use(3, commands.Reads)}},
		{"x.ZUNIONSTORE a 1 a", "GETKEYSANDFLAGS", false, []commands.KeyUse{use(1, unknown), use(3, unknown)}},
		{"x.MSET a 1 b 2", "GETKEYSANDFLAGS GETKEYS", false, []commands.KeyUse{use(1, unknown), use(3, unknown)}},
		{"x.GET a", "INFO GETKEYSANDFLAGS GETKEYS", false, nil},
	} {
		port := redistest.Mock(t, func() func([]string) string {
			return func(words []string) string {
				if words[0] != "COMMAND" || slices.Contains(strings.Fields(c.refused), words[1]) {
					return "-ERR unknown command\r\n"
				}
				words[2] = strings.TrimPrefix(words[2], "x.")
				return string(redis.Do(words...))
			}
		})
		got, err := dial(t, at(t, "redis://127.0.0.1:"+port)).Describe(t.Context(), split(c.line))
		if err != nil || got.OnlyReads != c.onlyReads || got.Harmless != c.onlyReads || got.InScript || !slices.Equal(got.Keys, c.keys) {
			t.Errorf("%s, without %q: %+v, %v", c.line, c.refused, got, err)
		}
	}
}

// Redis 5 gives MEMORY no key position, and a node answers nil for another's key.
func TestAClusterIsRoutedWithoutItsDescriptions(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	for _, node := range cluster.Primaries {
		node.Must("ACL", "SETUSER", "default", "-command")
	}
	s := dial(t, at(t, "redis://"+cluster.Primaries[0].Addr()))
	s.check("SET a 1 => +OK", "MEMORY USAGE a => :", "OBJECT ENCODING a => $3 int", "EVAL return(7) 1 c => :7")
	for _, node := range cluster.Primaries {
		if errors := node.Must("INFO", "errorstats"); strings.Contains(errors, "MOVED") {
			t.Errorf("%s was sent another node's key", node.Addr())
		}
	}
}

func TestFindingAKeyAllocatesNothing(t *testing.T) {
	r := newRouter(nil)
	for _, line := range []string{"get k", "memory usage k", "EVAL s 1 k", "XREAD COUNT 1 STREAMS k 0", "MIGRATE h 1 k 0 5"} {
		words := split(line)
		var key []byte
		allocations := testing.AllocsPerRun(10, func() {
			info, _ := r.described(words)
			key, _ = info.key(words)
		})
		if got := fmt.Sprintf("%s, %v allocations", key, allocations); got != "k, 0 allocations" {
			t.Errorf("%s: %s", line, got)
		}
	}
}
