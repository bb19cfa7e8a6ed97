package connected_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"scansh/commands/redistest"
)

// beforeWriting is a hook that acts once, at the last moment before the server gets a write to a name, or a script for it.
func beforeWriting(name string, act func()) redistest.Hook {
	act = sync.OnceFunc(act)
	return func(words []string) string {
		if slices.Contains(words, name) && redistest.Is(words, "UNLINK", "HDEL", "SET", "EXPIRE", "RENAME", "RENAMENX", "EVAL", "EVALSHA") {
			act()
		}
		return ""
	}
}

// inBothAtomicWays runs a test with the ACL rules that leave only scripts, and then only transactions.
func inBothAtomicWays(t *testing.T, test func(t *testing.T, rules string)) {
	t.Run("script", func(t *testing.T) { test(t, "~* +@all -@transaction") })
	t.Run("WATCH", func(t *testing.T) { test(t, "~* +@all -@scripting") })
}

func TestEachTestsAndWritesInOneStep(t *testing.T) {
	t.Parallel()
	lasting, timed := held{kind: "string", value: "text"}, held{kind: "string", value: "text", expires: true}
	cases := []struct {
		job, prepare, change string // the change takes key:7 out of the selection
		spared, others       held
	}{
		{job: "--no-ttl * UNLINK {key}", change: "EXPIRE key:7 9000", spared: timed},
		{job: "--no-ttl * SET {key} new", change: "EXPIRE key:7 9000", spared: timed, others: held{kind: "string", value: "new"}},
		{job: "--ttl-below 1h * UNLINK {key}", prepare: "EXPIRE {key} 600", change: "PERSIST key:7", spared: lasting},
		{job: "--size-above 1kb * UNLINK {key}", prepare: "SETRANGE {key} 5000 x", change: "SET key:7 text", spared: lasting},
		{job: "--idle-above 1d * UNLINK {key}", change: "SET key:7 text", spared: lasting},
	}
	for _, program := range []string{"redis-server", redistest.Redis62} {
		t.Run(program, func(t *testing.T) {
			node := redistest.StartProgramNode(t, program)
			inBothAtomicWays(t, func(t *testing.T, rules string) {
				for _, c := range cases {
					t.Run(c.job, func(t *testing.T) {
						want := keyspace{}
						for i := range 30 {
							name := "key:" + strconv.Itoa(i)
							lasting.put(node, name)
							makeIdle(node, name)
							if c.prepare != "" {
								send(node, strings.ReplaceAll(c.prepare, "{key}", name))
							}
							want[name] = c.others
						}
						want["key:7"] = c.spared
						port := node.Front(t, beforeWriting("key:7", func() { send(node, c.change) }))
						run(t, ":each "+c.job, at(port, asUser(rules, node)...)...).want(t, 0, "29\n")
						keyspaceOf(node).want(t, want)
					})
				}
			})
		})
	}
}

func TestEachTestsAndWritesAFieldInOneStep(t *testing.T) {
	t.Parallel()
	inBothAtomicWays(t, func(t *testing.T, rules string) {
		node := redistest.StartNode(t)
		send(node, "HSET h a 1 b 2 renewed 3 c 4 d 5")
		port := node.Front(t, beforeWriting("renewed", func() { send(node, "HEXPIRE h 9000 FIELDS 1 renewed") }))
		run(t, ":each --in h --no-ttl * HDEL {key} {field}", at(port, asUser(rules, node)...)...).want(t, 0, "4\n")
		keyspaceOf(node).want(t, keyspace{"h": {kind: "hash", value: "renewed 3", timedFields: "renewed"}})
	})
}

func TestEachTestsAndWritesInOneStepOnACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	owner := cluster.Owner("key:7")
	var hook atomic.Pointer[redistest.Hook]
	hook.Store(new(redistest.Blank()))
	port := cluster.Front(func(*redistest.Node) redistest.Hook {
		return func(words []string) string { return (*hook.Load())(words) }
	})
	inBothAtomicWays(t, func(t *testing.T, rules string) {
		cluster.Fill(300)
		hook.Store(new(beforeWriting("key:7", func() { send(owner, "EXPIRE key:7 9000") })))
		run(t, ":each --no-ttl * UNLINK {key}", at(port, asUser(rules, cluster.Primaries...)...)...).want(t, 0, "299\n")
		keyspaceOf(cluster.Primaries...).want(t, keyspace{"key:7": {kind: "string", value: "7", expires: true}})
	})
}

func TestWithoutScriptsOrWATCHEachRefusesOnlyATestedRemoval(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "MSET a x b x", "HSET h f 1")
	before := keyspaceOf(node)
	for _, denied := range []string{"-watch", "-multi", "-exec", "-@transaction"} {
		flags := at(node.Port, asUser("~* +@all -@scripting "+denied, node)...)
		for _, job := range []string{"--no-ttl * UNLINK {key}", "--size-above 1 * SET {key} y", "--in h --no-ttl * HDEL {key} {field}"} {
			got := run(t, ":each "+job, flags...).want(t, 1)
			if !regexp.MustCompile(`(?i)eval|scripting|watch`).MatchString(got.stderr) {
				t.Errorf("%s, %s names no permission: %s", denied, job, got.stderr)
			}
			if changed := keyspaceOf(node).differences(before); len(changed) > 0 {
				t.Fatalf("%s, %s changed %q", denied, job, changed)
			}
		}
	}

	flags := at(node.Port, asUser("~* +@all -@scripting -@transaction", node)...)
	run(t, ":each --no-ttl a EXPIRE {key} 9000\n:each b UNLINK {key}\n:each --type hash * UNLINK {key}", flags...).want(t, 0)
	keyspaceOf(node).want(t, keyspace{"a": {kind: "string", value: "x", expires: true}})
}

func TestANilInPlaceOfAScriptsReplyIsNoProofOfAWrite(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "DEBUG POPULATE 20")
	scripts := 0
	port := node.Front(t, func(words []string) string {
		if redistest.Is(words, "EVAL", "EVALSHA") {
			if scripts++; scripts == 10 {
				return redistest.Nil
			}
		}
		return ""
	})
	got := run(t, ":each --no-ttl * UNLINK {key}", at(port)...)
	if left := keyspaceOf(node).names(); len(left) > 0 {
		got.want(t, 1)
	}
}
