package connected_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// infoNumber returns one figure of INFO.
func infoNumber(node *redistest.Node, name string) int {
	n, _ := strconv.Atoi(regexp.MustCompile(`(?m)^` + name + `:(\d+)`).FindStringSubmatch(node.Must("INFO"))[1])
	return n
}

// A server reads once for each command that waits for the one before, and far less often from a pipeline.
func TestEachPipelinesEveryWriteExceptUnderEAndI(t *testing.T) {
	t.Parallel()
	const keys = 400
	node := redistest.StartNode(t)
	for _, job := range []string{"* SET {key} x", "* APPEND {key} x", "* RENAME {key} new:{key}", "--no-ttl * UNLINK {key}"} {
		for _, flags := range [][]string{nil, {"-e"}, {"-i", "0.0001"}} {
			send(node, "FLUSHALL", "DEBUG POPULATE "+strconv.Itoa(keys), "CONFIG RESETSTAT")
			run(t, ":each "+job, at(node.Port, flags...)...).want(t, 0, "400\n")
			reads := infoNumber(node, "total_reads_processed")
			if flags == nil && reads > keys/4 || flags != nil && reads < keys {
				t.Errorf("%v %s took %d reads for %d keys", flags, job, reads, keys)
			}
		}
	}
}

func TestEachPrintsAWritesValueWithItsKey(t *testing.T) {
	t.Parallel()
	onBothBackends(t, func(t *testing.T, flags ...string) {
		for _, options := range []string{"", "--no-ttl"} {
			script := "MSET u:1 first u:2 second\n:each " + options + " u:* GETDEL {key}\nEXISTS u:1 u:2"
			run(t, script, flags...).want(t, 0, "u:1\tfirst\n", "u:2\tsecond\n", "\n0\n")
			run(t, script, append(flags, "--json")...).want(t, 0, `{"key":"u:1","reply":"first"}`, `{"key":"u:2","reply":"second"}`)
		}
		run(t, "RPUSH q a b c\n:each q LPOP {key} 2", append(flags, "--json")...).want(t, 0, `{"key":"q","reply":["a","b"]}`)
	})
}

func TestADryRunsScriptIsTheUsersCommands(t *testing.T) {
	t.Parallel()
	onBothBackends(t, func(t *testing.T, flags ...string) {
		for _, c := range []struct{ db, job, script string }{
			{"0", "--no-ttl * UNLINK {key}", "UNLINK k\n"},
			{"3", "--no-ttl * UNLINK {key}", "SELECT 3\nUNLINK k\n"},
			{"0", "* SET {key}:args -a GET", "SET k:args -a GET\n"},
			{"0", "* RPUSH {key}:args ls -a folder", "RPUSH k:args ls -a folder\n"},
		} {
			got := run(t, "SELECT "+c.db+"\nSET k x\n:each --dry-run "+c.job+"\nDBSIZE", flags...).want(t, 0)
			if want := "OK\nOK\n" + c.script + "1\n"; got.stdout != want {
				t.Errorf("%s printed %q, want %q", c.job, got.stdout, want)
			}
		}
	})
}

func TestADryRunsScriptDoesTheJobInItsOwnDatabase(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "MSET u:1 x u:2 x", "SELECT 3", "MSET u:1 x u:2 x other x")
	giveToRedisCLI(t, node, run(t, "", at(node.Port, "-n", "3", ":each", "--dry-run", "u:*", "UNLINK", "{key}")...).want(t, 0).stdout)
	wantOnly(t, node, "other")
	send(node, "SELECT 0")
	wantOnly(t, node, "u:1", "u:2")
}

func TestADryRunMasksARealSecret(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SET k x")
	got := run(t, ":each --dry-run * MIGRATE 127.0.0.1 "+node.Port+" {key} 1 1000 AUTH hunter2", at(node.Port)...).want(t, 0, " k 1 1000 AUTH ")
	if strings.Contains(got.stdout+got.stderr, "hunter2") {
		t.Errorf("the password shows: %+v", got)
	}
}

func TestEachsQuestionShowsCommandsFilledIn(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "DEBUG POPULATE 50 a")
	s := termtest.Start(t, termtest.Options{Args: at(node.Port, ":each", "a:*", "RENAME", "{key}", "new:{key}")})
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("\r")
	s.Wait()
	shown := regexp.MustCompile(`RENAME (a:\d+) new:(a:\d+)`).FindAllStringSubmatch(s.Output(), -1)
	if len(shown) == 0 || slices.ContainsFunc(shown, func(m []string) bool { return m[1] != m[2] }) {
		t.Errorf("the question was:\n%s", s.Output())
	}
	if len(redistest.Strings(node.Do("KEYS", "a:*"))) != 50 {
		t.Error("keys were renamed after a no")
	}
}
