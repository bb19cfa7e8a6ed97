package connected_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"scansh/commands/redistest"
)

// These tests are of partial scans that could pass for complete ones.

// relay is a mock that keeps a client's connection, and passes each command to whichever server
// choose returns. It answers with an error where that is nil.
func relay(t *testing.T, choose func(words []string) *redistest.Node) (port string) {
	var turn sync.Mutex
	return redistest.Mock(t, func() func([]string) string {
		return func(words []string) string {
			turn.Lock()
			defer turn.Unlock()
			if node := choose(words); node != nil {
				return string(node.Do(words...))
			}
			return "-unsupported command '" + words[0] + "'\r\n" // Envoy's Redis filter has answered so.
		}
	})
}

func TestAFailoverBehindAProxy(t *testing.T) {
	t.Parallel()
	primary := redistest.StartNode(t)
	primary.Must("DEBUG", "POPULATE", "10000")
	primary.Must("EVAL", "for i = 1, 1000 do redis.call('SADD', KEYS[1], 'm' .. i) end", "1", "crowd")
	standby := redistest.StartReplica(t, primary)
	standby.Must("REPLICAOF", "NO", "ONE")
	var calls atomic.Int32
	port := relay(t, func(words []string) *redistest.Node {
		if strings.HasSuffix(words[0], "SCAN") {
			calls.Add(1)
		}
		if calls.Load() > 3 {
			return standby
		}
		return primary
	})
	for script, args := range map[string][]string{
		"":                         {"--scan"},
		"SCAN 0 COUNT 1000\n:all":  nil,
		"SSCAN crowd 0\n:all":      nil,
		":each key:* UNLINK {key}": nil,
	} {
		calls.Store(0)
		run(t, script, append([]string{"-p", port}, args...)...).want(t, 1, "NOT COMPLETE", "restarted or was replaced")
	}
	if n := standby.Must("DBSIZE"); n != "10001" {
		t.Errorf("%s keys are left", n)
	}

	// A failover before a walk is no reason to doubt it.
	calls.Store(0)
	c := converse(t, "-p", port, "--pretty")
	c.say("PING\n", "PONG")
	calls.Store(4)
	c.end("SCAN 0 COUNT 5000\n:all\n").want(t, 0, "FINISHED · 10,001 keys")
}

func TestAReplicaThatLacksItsPrimary(t *testing.T) {
	t.Parallel()
	primary := redistest.StartNode(t)
	primary.Must("DEBUG", "POPULATE", "50")
	unsynced := redistest.StartNode(t, "--replicaof", "127.0.0.1", primary.Port, "--masterauth", "wrong", "--masteruser", "nobody",
		"--user", "reader", "on", ">secret", "~*", "+scan", "+hscan")
	run(t, "", "-p", unsynced.Port, "--scan").want(t, 1, "NOT COMPLETE", "has not synced")
	for _, script := range []string{"SCAN 0", "HSCAN h 0", ":each * TTL {key}"} {
		run(t, script, "-p", unsynced.Port).want(t, 1, "NOT COMPLETE", "has not synced")
	}
	for _, script := range []string{"SCAN 0", "HSCAN h 0"} {
		run(t, script, "-p", unsynced.Port, "--user", "reader", "-a", "secret").want(t, 1, "NOT COMPLETE", "without INFO")
	}

	replica := redistest.StartReplica(t, primary)
	if got := run(t, "", "-p", replica.Port, "--scan").want(t, 0, "key:49"); got.stderr != "" {
		t.Errorf("a replica in sync: %s", got.stderr)
	}
	replica.Must("ACL", "SETUSER", "reader", "on", ">secret", "~*", "+@read")
	run(t, "", "-p", replica.Port, "--user", "reader", "-a", "secret", "--scan").want(t, 0, "key:49", "does not tell whether its link")
	_ = primary.Process.Kill()
	replica.Await("master_link_status:down", "INFO", "replication")
	run(t, "", "-p", replica.Port, "--scan").want(t, 0, "key:49", "link to its primary is down")

	s, label := prompt(t, replica.Port)
	s.Expect("note: " + label + " is a replica whose link")
	s.ExpectLine("replica " + label + "> ")
	s.Type("REPLICAOF NO ONE\r")
	s.ExpectLine(label + "> ")
}

func TestAStalledLink(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t)
	server.Must("DEBUG", "POPULATE", "100")
	var turn sync.Mutex
	port := redistest.Mock(t, func() func([]string) string {
		stalled := false
		return func(words []string) string {
			turn.Lock()
			defer turn.Unlock()
			stalled = stalled || words[0] == "GET" || words[0] == "SCAN" && words[1] != "0"
			if stalled {
				return ""
			}
			return string(server.Do(words...))
		}
	})
	s, label := prompt(t, port, "-t", "1")
	s.Type("GET k\r")
	blocked := converse(t, "-p", server.Port, "-t", "1", "--no-raw")
	blocked.say("PING\nBLPOP nothing 1.5\n", "PONG")
	scan, walk := converse(t, "-p", port, "-t", "1", "--scan", "--count", "10"), converse(t, "-p", port, "-t", "1")
	walk.say("SCAN 0\n:all\n", "key:")

	run(t, "PING\nGET k\nPING\n", "-p", port, "-t", "1").want(t, 1, "stdin:2: lost the connection", "no answer for 1s; -t sets", "1 more had been sent")
	scan.end("").want(t, 1, "NOT COMPLETE", "no answer for 1s")
	walk.end("").want(t, 1, "no answer for 1s")
	blocked.end("").want(t, 0, "(nil)")

	s.Expect("Still waiting for the server")
	s.Type("\x03")
	s.Expect("interrupted")
	s.ExpectLine(label + "> ")
}

// checkHiddenCluster has ACL rules refuse more and more of the ways to tell a cluster.
func checkHiddenCluster(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(90)
	first := cluster.Primaries[0]
	port := relay(t, func(words []string) *redistest.Node {
		if words[0] == "HELLO" { // ACL rules cannot refuse it.
			return nil
		}
		return first
	})
	allow := func(rules string) {
		first.Must(append([]string{"ACL", "SETUSER", "limited", "reset", "on", "nopass", "+acl", "+scan"}, strings.Fields(rules)...)...)
		first.Must("AUTH", "limited", "any")
	}
	defer first.Must("AUTH", "default", "any")
	for _, rules := range []string{"+@all -cluster|myid", "+@all -cluster|myid -info"} {
		allow(rules)
		if got := distinct(run(t, "", "-p", port, "--scan").want(t, 0).stdout); len(got) != 90 {
			t.Errorf("%s: %d keys", rules, len(got))
		}
	}
	for _, rules := range []string{"+info", "+cluster|nodes", "+cluster|info", "+exists ~*", "+asking"} {
		allow(rules)
		run(t, "", "-p", port, "--scan").want(t, 1, "cannot list the cluster's nodes", "--one-node")
	}
	run(t, "", "-p", port, "--scan", "--one-node").want(t, 0, "key:")
	allow("")
	run(t, "", "-p", port, "--scan").want(t, 1, "NOT COMPLETE", "does not tell whether it is one node of a cluster")
	run(t, "", "-p", port, "--scan", "-c").want(t, 1, "cannot list the cluster's nodes")
}

func checkOneNodeNotes(t *testing.T, cluster *redistest.Cluster) {
	first := cluster.Primaries[0]
	for _, script := range []string{
		"CONFIG SET maxmemory 0", "INFO", "SLOWLOG LEN", "MEMORY STATS", "SCRIPT FLUSH", "EVAL return(1) 0", "CLIENT LIST", "MULTI\nDBSIZE\nEXEC",
	} {
		run(t, script, "-p", first.Port).want(t, 0, "reached only "+first.Addr(), ":nodes")
	}
	script := "PING\nSELECT 0\nGET a\nMEMORY USAGE b\nEVAL return(1) 1 b\nXREAD STREAMS b 0\nMULTI\nGET a\nEXEC\nPUBLISH news x\n"
	if got := run(t, script, "-p", first.Port).want(t, 0); got.stderr != "" {
		t.Errorf("a needless note: %s", got.stderr)
	}
}
