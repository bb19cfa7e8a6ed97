package connected_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// wantOutcome runs a job on fresh data in each backend. Then it checks the status, the names in the
// messages, and the last line of JSON that a check prints.
func wantOutcome(t *testing.T, data, job, check, last string, status int, names ...string) {
	t.Run(job, func(t *testing.T) {
		onBothBackends(t, func(t *testing.T, flags ...string) {
			got := run(t, data+"\n"+job+"\n"+check, append(flags, "--json")...)
			result{stderr: got.stderr, status: got.status}.want(t, status, slices.Clone(names)...)
			if !strings.HasSuffix(got.stdout, "\n"+last+"\n") {
				t.Errorf("%s should give %s:\n%s", check, last, got.stdout)
			}
		})
	})
}

func TestEachRefusesAPlanInWhichTwoCommandsOverwriteOneKey(t *testing.T) {
	t.Parallel()
	const texts, unchanged = "MSET u:1 a u:2 b u:3 c", `["a","b","c",null]`
	wantOutcome(t, texts, ":each u:* RENAME {key} new:*", "MGET u:1 u:2 u:3 new:*", unchanged, 1, "new:*", "RENAME u:")
	wantOutcome(t, texts, ":each --yes --replace u:* RENAME {key} one", "MGET u:1 u:2 u:3 one", unchanged, 1, "one", "RENAME u:")
	wantOutcome(t, texts, ":each u:* SET one {key}", "MGET u:1 u:2 u:3 one", unchanged, 1, "SET one u:")
	wantOutcome(t, texts, ":each u:* COPY {key} one REPLACE", "MGET u:1 u:2 u:3 one", unchanged, 1, "COPY u:")
	wantOutcome(t, "SADD s:1 a\nSADD s:2 b", ":each s:* SUNIONSTORE all {key}", "EXISTS all", "0", 1, "SUNIONSTORE all s:")
	// One command overwrites the key that another removes.
	wantOutcome(t, "MSET k a k:old b", ":each --replace k* RENAME {key} {key}:old", "MGET k k:old k:old:old", `["a","b",null]`, 1, "k:old")
}

func TestEachStillGathersIntoOneKey(t *testing.T) {
	t.Parallel()
	wantOutcome(t, "MSET u:1 a u:2 b u:3 c", ":each u:* SADD all {key}", "SCARD all", "3", 0)
	wantOutcome(t, "HSET big a:1 x a:2 x b x", ":each --in big a:* HDEL big {field}", "HKEYS big", `["b"]`, 0)
	wantOutcome(t, "SADD s:1 a\nSADD s:2 b\nSADD all c", ":each s:* SUNIONSTORE all all {key}", "SCARD all", "3", 0)
	wantOutcome(t, "MSET u:1 a u:2 b", ":each u:1 SET one {key}", "GET one", `"u:1"`, 0)
}

func TestEachRenamesOntoAKeyThatExistsOnlyUnderReplace(t *testing.T) {
	t.Parallel()
	const data, check = "MSET u:1 a u:2 b u:3 c new:u:2 precious", "MGET u:1 u:2 u:3 new:u:1 new:u:2 new:u:3"
	wantOutcome(t, data, ":each u:* RENAME {key} new:{key}", check, `["a","b","c",null,"precious",null]`, 1, "new:u:2", "--replace")
	wantOutcome(t, data, ":each --yes --no-ttl u:* rename {key} new:{key}", check, `["a","b","c",null,"precious",null]`, 1, "new:u:2")
	wantOutcome(t, data, ":each --replace u:* RENAME {key} new:{key}", check, `[null,null,null,"a","b","c"]`, 0)
	wantOutcome(t, data, ":each u:[13] RENAME {key} new:{key}", check, `[null,"b",null,"a","precious","c"]`, 0)
}

func TestEachSparesARenamesTargetThatAppearsAfterThePlan(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ options, rules string }{
		"plain":     {"", ""},
		"by script": {"--no-ttl", "-watch"},
		"by WATCH":  {"--no-ttl", "-@scripting"},
	} {
		t.Run(name, func(t *testing.T) {
			node := redistest.StartNode(t)
			send(node, "MSET u:1 a u:2 b u:3 c")
			port := node.Front(t, beforeWriting("u:2", func() { send(node, "SET new:u:2 precious") }))
			run(t, ":each "+c.options+" u:* RENAME {key} new:{key}", at(port, asUser("~* +@all "+c.rules, node)...)...).wantNamed(t, "u:2")
			if got := redistest.Strings(node.Do("MGET", "u:2", "new:u:2")); !slices.Equal(got, []string{"b", "precious"}) {
				t.Errorf("the key and its target hold %q", got)
			}
		})
	}
}

func TestEachOnTheCommandLineRefusesALetteredFlagAmongItsWords(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "RPUSH u:1 a b c d")
	before, seed := keyspaceOf(node), newSaveFile(t)
	run(t, ":save "+seed, at(node.Port)...).want(t, 0)
	for flag, job := range map[string]string{"-n": ":each u:* UNLINK {key} -n 3", "-e": ":each u:* UNLINK {key} -e", "-i": ":each --yes u:* RPUSH {key} -i 1"} {
		for _, flags := range [][]string{{"--load", seed}, at(node.Port)} {
			if got := run(t, "", append(flags, strings.Fields(job)...)...); got.status == 0 || !strings.Contains(got.stdout+got.stderr, flag) {
				t.Errorf("%s was not refused for its %s: %+v", job, flag, got)
			}
		}
		keyspaceOf(node).want(t, before)
	}

	before["u:1"].put(node, "u:1")
	run(t, "", at(node.Port, ":each", "u:*", "LTRIM", "{key}", "-3", "-2")...).want(t, 0)
	run(t, "", at(node.Port, ":each", "--", "u:*", "RPUSH", "{key}", "-n", "3")...).want(t, 0)
	run(t, ":each u:* RPUSH {key} -e", at(node.Port)...).want(t, 0)
	keyspaceOf(node).want(t, keyspace{"u:1": {kind: "list", value: "b c -n 3 -e"}})
}

func TestEachRefusesACommandWhoseKeysSpanSlots(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	keys := []string{"untagged"}
	for i := range 40 {
		keys = append(keys, fmt.Sprintf("{%d}tagged", i))
	}
	for _, key := range keys {
		cluster.Owner(key).Must("SET", key, "x")
	}
	before, flags := keyspaceOf(cluster.Primaries...), at(cluster.Primaries[0].Port)
	for _, command := range []string{"RENAME {key} {key}:old", "COPY {key} {key}:old", "UNLINK {key} {key}:old"} {
		run(t, ":each *tagged "+command, flags...).wantNamed(t, "untagged:old")
		if changed := keyspaceOf(cluster.Primaries...).differences(before); len(changed) > 0 {
			t.Fatalf("%s changed %d keys", command, len(changed))
		}
	}
	run(t, ":each {* RENAME {key} {key}:old\n:count *:old", flags...).want(t, 0, "40\n40\n")
}
