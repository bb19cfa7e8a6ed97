package connected_test

import (
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server", Replicas: true})
	checkWalks(t, cluster)
	checkNodesWithoutAHost(t, cluster)
	checkPrompt(t, cluster)
	checkDisturbedWalks(t, cluster)
	checkScan(t, cluster)
}

func migrate(cluster *redistest.Cluster, key string) {
	cluster.BeginMigration(key, cluster.Other(cluster.Owner(key))).Finish()
}

func checkWalks(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(60)
	first, second := cluster.Primaries[0], cluster.Primaries[1]
	pretty := []string{"-p", second.Port, "--pretty"}
	run(t, "SCAN 0 COUNT 1000\nGET key:1\n:next\n:all\n:report\n", pretty...).want(t, 0,
		"node 1 of 3, "+second.Addr(), "node 1 of 3 done, NOT FINISHED", "node 2 of 3, "+first.Addr(), "node 2 of 3 done, NOT FINISHED",
		"FINISHED · 60 keys in 3 calls", "every primary was walked")
	run(t, "SCAN 0 COUNT 1000\nSCAN 0 COUNT 1000\n:report\n", pretty...).want(t, 0, "NOT FINISHED after 1 call", "1 of 3 primaries")
	run(t, "SCAN 0 COUNT 2\n:all\n:report\n", "-p", cluster.Replicas[0].Port, "--json").want(t, 0, `"finished":true`, `"distinct":60`)
	if got := run(t, "", "-p", first.Port, "SCAN", "0", "COUNT", "1000").want(t, 0); !strings.Contains(got.stderr, "node 1 of 3 done, NOT FINISHED") {
		t.Errorf("a plain format gave no warning: %+v", got)
	}
	run(t, ":each key:* INCRBY {key} 100\nGET key:59\n", pretty...).want(t, 0, "(integer) 60", "159", "from node 3 of 3")
	run(t, ":cursor 6\n", pretty...).want(t, 0, "in slot 6")
	for _, command := range []string{"DBSIZE", "KEYS *", "FLUSHALL"} {
		run(t, "GET a\n"+command+"\n", pretty...).want(t, 0, "reached only "+second.Addr())
	}
}

func checkNodesWithoutAHost(t *testing.T, cluster *redistest.Cluster) {
	first := cluster.Primaries[0]
	first.Dial(t).Do("CONFIG", "SET", "cluster-preferred-endpoint-type", "unknown-endpoint")
	defer first.Dial(t).Do("CONFIG", "SET", "cluster-preferred-endpoint-type", "ip")
	for _, protocol := range []string{"-2", "-3"} {
		run(t, "", "-p", first.Port, protocol, "--pretty", ":count").want(t, 0, "from node 3 of 3, 127.0.0.1:")
	}
}

func checkDisturbedWalks(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(300)
	run(t, ":for 1..1000 SADD crowd m{i}\nSSCAN crowd 0\n:all\n", "-p", cluster.Primaries[0].Port, "--pretty").want(t, 0, "FINISHED · 1,000 members")
	for call, reason := range map[string]string{"SCAN 0": "slots moved", "SSCAN crowd 0": "the key moved"} {
		c := converse(t, "-p", cluster.Primaries[0].Port, "--pretty")
		c.say(call+"\n", "NOT FINISHED")
		migrate(cluster, "crowd")
		if got := c.end(":all\nECHO later\n").want(t, 1, "NOT COMPLETE", reason); strings.Contains(got.stdout, "later") {
			t.Errorf("%s: the script went on", call)
		}
	}
	open := cluster.BeginMigration("key:1", cluster.Other(cluster.Owner("key:1")))
	run(t, ":each * UNLINK {key}\n", "-p", cluster.Primaries[0].Port).want(t, 1, "is being migrated")
	open.CallOff()
	run(t, "EXISTS key:2\n", "-p", cluster.Primaries[0].Port, "--no-raw").want(t, 0, "(integer) 1")
}

func checkScan(t *testing.T, cluster *redistest.Cluster) {
	want := slices.Sorted(slices.Values(cluster.Fill(100_000)))
	if got := distinct(run(t, "", "-p", cluster.Primaries[0].Port, "--scan").want(t, 0).stdout); !slices.Equal(got, want) {
		t.Errorf("scanned %d keys", len(got))
	}
	for _, c := range []struct {
		reason    string
		meanwhile func()
	}{
		{"slots moved", func() { migrate(cluster, "key:1") }},
		{"failed over", func() { cluster.FailOver(2) }},
		{"lost the connection", func() { _ = cluster.Primaries[1].Process.Kill() }},
	} {
		// The keys are far more than a pipe holds, so the scan stands still until they are read.
		scan := converse(t, "-p", cluster.Primaries[0].Port, "--scan")
		scan.say("", "key:")
		c.meanwhile()
		scan.end("").want(t, 1, "the scan is NOT COMPLETE", c.reason)
	}
}
