package connected_test

import (
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// These tests are of servers that do not say whether they are part of a cluster.

// allowing is a front that passes on only these commands, and gives any other a fixed answer.
func allowing(t *testing.T, node *redistest.Node, commands, answer string) (port string) {
	return node.Front(t, func(words []string) string {
		if redistest.Is(words, strings.Fields("AUTH SCAN UNLINK "+commands)...) {
			return ""
		}
		return answer
	})
}

const notAvailable = "-ERR Command is not available\r\n"

func TestAnyKeyedReadShowsACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{
		Program: "redis-server", Options: strings.Fields("--user narrow on >secret ~key:* +@all"),
	})
	cluster.Fill(90)
	first := cluster.Primaries[0]
	keys := first.Must("DBSIZE")
	for _, read := range []string{"MGET", "TYPE", "GET", "HGETALL"} {
		port := allowing(t, first, read, notAvailable)
		run(t, ":each * UNLINK {key}", "-p", port).want(t, 1, "cannot list the cluster's nodes", "--one-node")
		run(t, "", "-p", port, "--user", "narrow", "-a", "secret", "--scan").want(t, 1, "cannot list the cluster's nodes")
		run(t, "SCAN 0\n:all", "-p", port).want(t, 1, "NOT COMPLETE")
	}
	for _, answer := range []string{notAvailable, redistest.Nil} {
		port := allowing(t, first, "", answer)
		run(t, ":each * UNLINK {key}", "-p", port).want(t, 1, "NOT COMPLETE", "does not tell whether it is one node", "--one-node")
		run(t, "", "-p", port, "--scan", "--one-node").want(t, 0, "key:")
	}

	// This front has the node pass for a server on its own, until a command is redirected.
	liar := allowing(t, first, "GET", "-ERR This instance has cluster support disabled\r\n")
	run(t, "GET a\nGET b\nGET c\n:each * UNLINK {key}", "-p", liar).want(t, 1, "NOT COMPLETE", "has redirected a command")
	if left := first.Must("DBSIZE"); left != keys {
		t.Errorf("%s of %s keys are left", left, keys)
	}
}

func TestOneSlotElsewhereShowsACluster(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t)
	slots := redistest.StartNode(t, "--cluster-enabled", "yes", "--cluster-port", redistest.FreePorts(t, 1)[0])
	port := server.Front(t, func(words []string) string {
		switch {
		case words[0] == "SCAN":
			return ""
		case words[0] != "TTL" || len(words) != 2:
			return notAvailable
		case slots.Must("CLUSTER", "KEYSLOT", words[1]) == "9999":
			return "-MOVED 9999 " + slots.Addr() + "\r\n"
		}
		return ":-2\r\n"
	})
	run(t, "", "-p", port, "--scan").want(t, 1, "cannot list the cluster's nodes")
}

func TestAnyKeyedReadShowsAServerOnItsOwn(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t, strings.Fields("--user narrow on >secret ~u:* +@all")...)
	server.Must("DEBUG", "POPULATE", "100000")
	server.Must("SET", "u:1", "x")
	for _, read := range []string{"EXISTS", "MGET", "GET"} {
		port := allowing(t, server, read, notAvailable)
		run(t, "", "-p", port, "--user", "narrow", "-a", "secret", "--scan", "--pattern", "u:*").want(t, 0, "u:1")
	}
}
