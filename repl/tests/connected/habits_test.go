package connected_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

func TestAWalkSendsAnyCursorBackAsItCame(t *testing.T) {
	t.Parallel()
	cursors := []string{"0", "007", "a word", "00", "18446744073709551616", "\x1b[2J", "0"}
	port := scanMock(t, func(cursor string) string {
		i := slices.Index(cursors, cursor)
		if i < 0 {
			return "-ERR invalid cursor\r\n"
		}
		return redistest.Page(cursors[i+1], fmt.Sprint("k", i))
	})
	got := run(t, "SCAN 0 SOME option\nSCAN 007 SOME option\n:next\n:all\n:report", "-p", port, "--pretty").
		want(t, 0, "cursor 0 → 007 · call 1 · 1 key\n", `Enter runs SCAN "a word" SOME option`, "FINISHED · 6 keys in 6 calls")
	if strings.Contains(got.stdout, "\x1b") {
		t.Errorf("a cursor drove the terminal: %q", got.stdout)
	}
}

func TestValkeysCursorCommandsAreWalks(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "valkey-server"})
	flags := []string{"-p", cluster.Primaries[0].Port, "--pretty"}
	run(t, ":for 1..300 ZADD z {i} m{i}\nZSCAN z 0 NOSCORES\n:all", flags...).want(t, 0, "FINISHED · 300 members")
	cluster.Fill(200)
	slot := cluster.Primaries[0].Must("CLUSTER", "KEYSLOT", "a")
	run(t, "CLUSTERSCAN 0 COUNT 20\n:next\n:all\n:report\n:cursor x-{a}-31879", flags...).
		want(t, 0, "Enter runs CLUSTERSCAN ", "\nslot ", "FINISHED · 200 keys", "in slot "+slot, "50% of the slot")
}

func TestAClustersCursorShowsItsSlot(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	owner := cluster.Owner("a")
	slot := owner.Must("CLUSTER", "KEYSLOT", "a")
	run(t, ":for 1..100 SET {a}{i} x", "-p", owner.Port).want(t, 0)
	cursor := owner.Do("SCAN", "0").Values()[0].Text()
	run(t, "SCAN 0\n:cursor "+cursor, "-p", owner.Port, "--pretty").want(t, 0, "\nslot "+slot+" · ", "is in slot "+slot)
	run(t, "DEL a b", "-p", owner.Port, "--pretty").want(t, 1, "CROSSSLOT", ":each")
}

func TestReadOnlyChangesNothing(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	judge, flags := server.Dial(t), []string{"-s", server.Socket, "--read-only"}
	judge.Text("SET", "a", "1")
	run(t, "PING\nINFO server\nSELECT 1\nSELECT 0\nMULTI\nGET a\nEXEC\nSCAN 0\nCONFIG GET hz\nDUMP a\nEVAL_RO 'return 1' 0\n:each * TTL {key}\n:stats", flags...).want(t, 0)
	judge.Text("CONFIG", "RESETSTAT")
	for _, line := range []string{
		"SET a 2", "GETEX a EX 1", "FLUSHALL", "CONFIG SET hz 5", "CONFIG RESETSTAT", "EVAL 'return 1' 0", "DEBUG POPULATE 5", "SHUTDOWN", "PUBLISH c m",
		"CLIENT KILL TYPE normal", "ACL SETUSER x", "SCRIPT FLUSH", "SORT a STORE b", "SWAPDB 0 1", "REPLICAOF NO ONE", "BGSAVE", "NOSUCH",
		"GET a\nDEL a\nGET a", "MULTI\nDEL a\nEXEC", ":for 1..2 DEL a", ":each * DEL {key}", ":nodes FLUSHALL", "3 INCR a",
	} {
		run(t, line, flags...).want(t, 1, "--read-only")
	}
	for line := range strings.Lines(judge.Text("INFO", "commandstats")) {
		name, _, _ := strings.Cut(strings.TrimPrefix(line, "cmdstat_"), ":")
		if strings.HasPrefix(line, "cmdstat_") && !slices.Contains(strings.Fields("get multi exec hello info command|info config|resetstat"), name) {
			t.Errorf("the server ran %s", line)
		}
	}
}

func TestFlagsThatBuildACommandAreRedisCLIs(t *testing.T) {
	t.Parallel()
	server, script := redistest.Start(t), filepath.Join(t.TempDir(), "pair.lua")
	if err := os.WriteFile(script, []byte("return {KEYS, ARGV}"), 0o600); err != nil {
		t.Fatal(err)
	}
	server.Dial(t).Text("SET", "a\xff b", "x")
	for _, args := range [][]string{
		{"-X", "tag", "EVAL", "return ARGV", "0", "tag", "last"},
		{"--quoted-input", "GET", `"a\xff b"`},
		{"--scan", "--quoted-pattern", `"a\xff*"`},
		{"--eval", script, "k1", "k2", ",", "a1", "a2"},
		{"--eval", script},
	} {
		args = append([]string{"-s", server.Socket}, args...)
		want := finish(t, exec.CommandContext(t.Context(), redistest.Need(t, "redis-cli"), args...), "from stdin")
		if got := run(t, "from stdin", args...); got != want {
			t.Errorf("%q gave %+v, and redis-cli %+v", args, got, want)
		}
	}
}

func TestRedisCLIsOtherModesAreNamed(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"--cluster call host:1 PING", "--cluster-yes", "--stat", "--latency-history", "--rdb dump.rdb", "--hotkeys"} {
		run(t, "", strings.Fields(args)...).want(t, 2, "Use redis-cli")
	}
}

func TestDelWithAPatternPointsToEach(t *testing.T) {
	t.Parallel()
	port, _ := serverWithKeys(t, "5")
	s, _ := prompt(t, port)
	s.Type("DEL a:*\r")
	s.Expect("(integer) 0", "not patterns", ":each")
}
