package connected_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

func TestContainsFindsTextInEveryType(t *testing.T) {
	t.Parallel()
	const script = `SET yes:string "a 7-\xff7 b"
SETRANGE yes:edge 1048574 "7-\xff7"
SETRANGE no:long 3000000 "7-\xff"
HSET yes:field "x7-\xff7" v
HSET yes:value f "7-\xff7x" g other
:for 1..3000 HSET yes:value f{i} v
HSET no:hash 7- "\xff7"
SADD yes:set "7-\xff7"
ZADD yes:zset 1 "7-\xff7"
ZADD no:zset 424242 m
:for 1..3000 RPUSH yes:list {i}
RPUSH yes:list "7-\xff7"
:for 1..3000 RPUSH no:list {i}
XADD yes:stream 424242-1 f "7-\xff7"
SET "no:7-\xff7" ""
`
	onEveryKind(t, script, func(t *testing.T, flags ...string) {
		want := strings.Fields("yes:edge yes:field yes:list yes:set yes:stream yes:string yes:value yes:zset")
		if got := distinct(run(t, "", append(flags, "--scan", "--contains", "7-\xff7")...).want(t, 0).stdout); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		got := jsonLines[int](t, `:count --contains 424242
:count --in yes:value --contains "7-\xff7"
:count --in yes:field --contains "7-\xff7"
:count --in yes:zset --contains 1
:each --contains "7-\xff7" * UNLINK {key}
:count`, flags...)
		if want := []int{0, 1, 1, 0, 8, 5}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestContainsIsTestedAgainBeforeAWrite(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "MSET a ada b ada")
	port := node.Front(t, func(words []string) string {
		if redistest.Is(words, "UNLINK") { // The first window holds one key.
			send(node, "SET a bob XX", "SET b bob XX")
		}
		return ""
	})
	run(t, ":each --contains ada * UNLINK {key}", at(port)...).want(t, 0, "Left out 1 key")
	if left := node.Must("DBSIZE"); left != "1" {
		t.Errorf("%s keys are left", left)
	}
}

func TestAValueThatCannotBeReadIsUnknown(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SET s ada", "HSET h f ada")
	for _, job := range []string{":show --value whole *", ":show --value digest *", ":each --contains ada * UNLINK {key}"} {
		run(t, job, at(node.Port, asUser("~* +@all -hscan", node)...)...).want(t, 1, "skipped h: its value is unknown")
	}
	wantOnly(t, node, "h")
}

func TestReadingValuesLeavesIdleTimes(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SET old ada", "SET fresh ada", "SET other bob")
	makeIdle(node, "old", "other")
	run(t, ":stats\n:show --value whole *\n:count --contains ada\n:each --idle-above 1h --contains ada * UNLINK {key}", at(node.Port)...).want(t, 0)
	run(t, "", at(node.Port, "--scan", "--idle-above", "1h")...).want(t, 0, "other")
	wantOnly(t, node, "fresh", "other")
}

func TestWhereReadsResetIdleTimes(t *testing.T) {
	t.Parallel()
	node := redistest.StartProgramNode(t, "redis-server-6.2")
	send(node, "DEBUG POPULATE 1000 key 20")
	var names []string
	for i := range 1000 {
		names = append(names, fmt.Sprint("key:", i))
	}
	makeIdle(node, names...)
	run(t, ":stats", at(node.Port)...).want(t, 0, "longest of the largest")
	if n := jsonLines[int](t, ":count --idle-above 1h --contains value", at(node.Port)...)[0]; n < 990 {
		t.Errorf("only %d keys were still idle", n)
	}
	makeIdle(node, "key:1")
	run(t, ":each --idle-above 1h --contains value * UNLINK {key}", at(node.Port)...).want(t, 1, "nothing was changed", "NO-TOUCH")
}

// digestData has many pairs of values that are equal, or very nearly.
func digestData() string {
	script := `SET s1 12
SET s2 12
SET s3 ""
SET "s\x00\xff\n" 12
SET s4 "12 "
SET s5 12 EX 1000
SET s6 12 EX 2000
SETRANGE s7 2500000 x
SETRANGE s8 2500000 x
SETRANGE s9 2500000 y
RPUSH l1 a b
RPUSH l2 b a
RPUSH l3 ab ""
RPUSH l4 a b
SADD t1 a b
SADD t2 b a
SADD t3 ab
HSET h1 a b c d
HSET h2 c d a b
HSET h3 a d c b
HSET h4 b a d c
ZADD z1 0.1 a 1e21 b inf c 0 d
ZADD z2 0 d inf c 1e21 b 0.10000000000000001 a
ZADD z3 0.2 a 1e21 b inf c 0 d
XADD x1 1-1 a b
XADD x2 1-1 a b
XADD x3 1-2 a b
XADD x4 MAXLEN 0 1-1 a b
`
	for _, key := range []string{"a", "b", "c"} {
		script += strings.ReplaceAll(`:for 1..2500 HSET big-h-KEY f{i} {i}
:for 1..2500 SADD big-t-KEY {i}
:for 1..2500 ZADD big-z-KEY {i}.1 m{i}
:for 1..2500 RPUSH big-l-KEY {i}
:for 1..2500 XADD big-x-KEY {i}-0 f v
`, "KEY", key)
	}
	return script + "HSET big-h-c f7 8\nSREM big-t-c 7\nZADD big-z-c 7 m7\nLSET big-l-c 2400 x\nXDEL big-x-c 2400-0\n"
}

func TestDigestsAgreeJustWhenRedisDoes(t *testing.T) {
	t.Parallel()
	const job = ":show --value digest *"
	judge := redistest.StartNode(t)
	run(t, digestData(), at(judge.Port, "--pipe")...).want(t, 0)
	ours, theirs := map[string]string{}, map[string]string{}
	for _, row := range jsonLines[map[string]any](t, job, at(judge.Port)...) {
		name := strings.ReplaceAll(row["key"].(string), "\ufffd", "\xff")
		ours[name] = fmt.Sprint(row["type"], row["expires"], row["digest"])
		theirs[name] = judge.Do("DEBUG", "DIGEST-VALUE", name).Values()[0].Text()
	}
	if fmt.Sprint(len(ours)) != judge.Must("DBSIZE") {
		t.Errorf("there are rows only for %q", slices.Sorted(maps.Keys(ours)))
	}
	for a := range ours {
		for b := range ours {
			if (ours[a] == ours[b]) != (theirs[a] == theirs[b]) {
				t.Errorf("%q has %s, and %q has %s; Redis disagrees", a, ours[a], b, ours[b])
			}
		}
	}
	want := distinct(run(t, job, at(judge.Port, "--json")...).stdout)
	compare := func(t *testing.T, flags ...string) {
		if got := distinct(run(t, job, append(flags, "--json")...).want(t, 0).stdout); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	onEveryKind(t, digestData(), compare)
	for _, program := range []string{"valkey-server", "redis-server-6.2"} {
		t.Run(program+" in other encodings", func(t *testing.T) {
			node := redistest.StartProgramNode(t, program, "--hash-max-ziplist-entries", "0", "--zset-max-ziplist-entries", "0", "--set-max-intset-entries", "9999")
			run(t, digestData(), at(node.Port, "--pipe")...).want(t, 0)
			compare(t, at(node.Port)...)
		})
	}
}

func TestAnElementThatComesTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SADD s a b c")
	port := node.Front(t, func(words []string) string {
		switch {
		case !redistest.Is(words, "SSCAN"):
			return ""
		case words[2] == "0":
			return redistest.Page("1", "a", "b")
		}
		return redistest.Page("0", "b", "c")
	})
	run(t, ":show --value digest s", at(port)...).want(t, 0, run(t, ":show --value digest s", at(node.Port)...).stdout)
	run(t, ":show --value whole s", at(port)...).want(t, 0, `["a","b","c"]`)
}

func TestAJobReadsFromTheReplicas(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server", Replicas: true})
	cluster.Fill(300)
	cluster.Owner("h").Must("HSET", "h", "f", "v")
	first := cluster.Primaries[0]
	for i, replica := range cluster.Replicas {
		replica.Await(":"+cluster.Primaries[i].Must("DBSIZE")+"\r\n", "DBSIZE")
		first.Await(replica.ID, "CLUSTER", "SLOTS")
	}
	servedBy := func(nodes []*redistest.Node, job string) (stats string) {
		for _, node := range nodes {
			node.Must("CONFIG", "RESETSTAT")
		}
		if got := run(t, job, at(first.Port, "--replicas")...).want(t, 0); strings.Contains(got.stderr, "127.0.0.1") {
			t.Errorf("%s: nobody is watching, but it said %s", job, got.stderr)
		}
		for _, node := range nodes {
			stats += node.Must("INFO", "commandstats")
		}
		return stats
	}
	wantNone := func(stats string, commands ...string) {
		t.Helper()
		for _, command := range commands {
			if strings.Contains(stats, "cmdstat_"+command) {
				t.Errorf("the wrong nodes served %s", command)
			}
		}
	}
	reads := ":stats\n:show *\n:count --contains x\n:each key:* GET {key}\n:save " + newSaveFile(t) + " *"
	wantNone(servedBy(cluster.Primaries, reads), "type", "pttl", "memory", "get", "strlen", "hscan")
	wantNone(servedBy(cluster.Primaries, ":show --in h *"), "hget", "hexists", "hstrlen")
	wantNone(servedBy(cluster.Replicas, ":count --idle-above 1h\n:each * OBJECT IDLETIME {key}\nGET key:1"), "object", "get")
	wantNone(servedBy(cluster.Replicas, ":each key:1* APPEND {key} x\n:each key:1 RENAME {key} {key:1}new"), "type")

	one := at(cluster.Replicas[0].Port, "--one-node")
	if rows := jsonLines[shownKey](t, ":show *", one...); fmt.Sprint(len(rows)) != first.Must("DBSIZE") {
		t.Errorf("--one-node showed %d keys", len(rows))
	}
}

func TestTheRecipeForHotKeys(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t, "--maxmemory-policy", "allkeys-lfu", "--lfu-log-factor", "0", "--lfu-decay-time", "0")
	send(node, "MSET cold 1 hot 1", "GET hot", "GET hot")
	run(t, "", at(node.Port, ":each", "*", "OBJECT", "FREQ", "{key}")...).want(t, 0, "cold\t5\n", "hot\t7\n")
}
