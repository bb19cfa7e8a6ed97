package connected_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

func TestChoosingNodes(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"redis-server", "valkey-server"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: program, Replicas: true})
			checkHiddenCluster(t, cluster)
			checkOneNodeNotes(t, cluster)
			checkOneNode(t, cluster)
			checkEveryNode(t, cluster)
			checkReplicas(t, cluster)
			checkUnreachable(t, cluster)
		})
	}
}

func keysOf(nodes ...*redistest.Node) (keys []string) {
	for _, node := range nodes {
		keys = append(keys, redistest.Strings(node.Do("KEYS", "*"))...)
	}
	return slices.Sorted(slices.Values(keys))
}

func wantKeys(t *testing.T, got result, nodes ...*redistest.Node) {
	t.Helper()
	if scanned, want := distinct(got.stdout), keysOf(nodes...); len(want) == 0 || !slices.Equal(scanned, want) {
		t.Errorf("scanned %d of %d keys\n%s", len(scanned), len(want), got.stderr)
	}
}

func checkOneNode(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(300)
	second := cluster.Primaries[1]
	wantKeys(t, run(t, "", "-p", second.Port, "--one-node", "--scan").want(t, 0), second)
	run(t, "SCAN 0\n:all\nGET a\n", "-p", second.Port, "--one-node", "--pretty").
		want(t, 1, fmt.Sprintf("FINISHED · %d keys", len(keysOf(second))), "MOVED 15495 "+cluster.Primaries[2].Addr())
}

func checkEveryNode(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(30)
	port := cluster.Primaries[0].Port
	var text, json, csv string
	for _, node := range cluster.Primaries {
		size := node.Must("DBSIZE")
		text += fmt.Sprintf("%s: (integer) %s\n", node.Addr(), size)
		json += fmt.Sprintf("{\"node\":%q,\"reply\":%s}\n", node.Addr(), size)
		csv += fmt.Sprintf("%q,%s\n", node.Addr(), size)
	}
	for format, want := range map[string]string{"--pretty": text, "--json": json, "--csv": csv} {
		if got := run(t, "", "-p", port, format, ":nodes", "DBSIZE").want(t, 0); got.stdout != want || got.stderr != "" {
			t.Errorf("%s: %+v", format, got)
		}
	}
	run(t, ":nodes INCR a\nGET a\n", "-p", port, "--no-raw").want(t, 1, cluster.Primaries[0].Addr()+": (error) MOVED", `"1"`)
	run(t, ":nodes MULTI\nPING\n", "-p", port).want(t, 1, "about the connection", "PONG")
	if got := run(t, ":nodes ACL SETUSER ann hunter2\n", "-p", port, "--echo").want(t, 1); strings.Contains(got.stdout+got.stderr, "hunter2") {
		t.Errorf("a password was shown: %+v", got)
	}

	s, _ := prompt(t, port)
	cluster.Primaries[2].Must("DEBUG", "POPULATE", "100001", "{a}")
	s.Type(":nodes KEYS none\r")
	s.Expect("KEYS blocks every primary")
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("n\r")
	s.Expect("Not run.")
	cluster.Fill(30)
	for _, answer := range []string{"n", "y"} {
		s.Type("CLEAR\r:nodes FLUSHALL\r")
		s.Expect("FLUSHALL deletes every key on every primary")
		s.ExpectLine("Go ahead? [y/N] ")
		s.Type(answer + "\r")
		s.ExpectLine("cluster " + cluster.Primaries[0].Addr() + "> ")
		if left := keysOf(cluster.Primaries...); (len(left) == 0) != (answer == "y") {
			t.Errorf("%d keys are left after %s", len(left), answer)
		}
	}
}

func checkReplicas(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(3000)
	first := cluster.Replicas[0]
	for i, replica := range cluster.Replicas {
		replica.Await(":"+cluster.Primaries[i].Must("DBSIZE")+"\r\n", "DBSIZE")
		first.Await(replica.ID, "CLUSTER", "SLOTS")
	}
	wantKeys(t, run(t, "", "-p", first.Port, "--scan").want(t, 0), cluster.Primaries...)
	run(t, ":count", "-p", first.Port, "--pretty").want(t, 0, "is a replica, but scans go to the primaries", "--replicas")

	for _, primary := range cluster.Primaries {
		primary.Must("CONFIG", "RESETSTAT")
	}
	wantKeys(t, run(t, "", "-p", first.Port, "--replicas", "--scan").want(t, 0), cluster.Primaries...)
	run(t, "SCAN 0 COUNT 500\n:all\n:report\n", "-p", first.Port, "--replicas", "--json").want(t, 0, `"finished":true`, `"distinct":3000`)
	for _, primary := range cluster.Primaries {
		if strings.Contains(primary.Must("INFO", "commandstats"), "cmdstat_scan") {
			t.Errorf("%s was scanned", primary.Addr())
		}
	}

	walk := converse(t, "-p", first.Port, "--replicas", "--pretty")
	walk.say("SCAN 0 COUNT 500\n", "NOT FINISHED")
	migrate(cluster, "key:1")
	walk.end(":all\n").want(t, 1, "NOT COMPLETE", "slots moved")

	s, label := prompt(t, first.Port)
	s.ExpectLine("cluster replica " + label + "> ")
}

func checkUnreachable(t *testing.T, cluster *redistest.Cluster) {
	first, lost := cluster.Primaries[0], cluster.Primaries[1]
	for _, node := range []*redistest.Node{cluster.Replicas[1], cluster.Replicas[2]} {
		_ = node.Process.Kill()
		_, _ = node.Process.Wait()
	}
	wantKeys(t, run(t, "", "-p", first.Port, "--replicas", "--scan").want(t, 0, lost.Addr()+" has no replica"), cluster.Primaries...)

	_ = lost.Process.Kill()
	_, _ = lost.Process.Wait()
	got := run(t, "", "-p", first.Port, "--scan").want(t, 1, "NOT COMPLETE", "cannot connect to "+lost.Addr(), "--one-node")
	wantKeys(t, got, first, cluster.Primaries[2])
	run(t, "", "-p", first.Port, "SCAN", "0").want(t, 0, "key:")
	run(t, "SCAN 0 COUNT 500\n:all\n", "-p", first.Port).want(t, 1, "NOT COMPLETE", lost.Addr())
	run(t, ":each * UNLINK {key}\n", "-p", first.Port).want(t, 1, "NOT COMPLETE")
	run(t, ":nodes PING\n", "-p", first.Port).want(t, 1, "cannot connect to "+lost.Addr(), cluster.Primaries[2].Addr()+": PONG")
	run(t, "GET c\n", "-p", first.Port).want(t, 1, "--one-node talks only to "+first.Addr())
}
