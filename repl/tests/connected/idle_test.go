package connected_test

import (
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// makeIdle makes keys look as if they had not been used for 60 days.
func makeIdle(node *redistest.Node, keys ...string) {
	for _, key := range keys {
		node.Must("RESTORE", key, "0", node.Must("DUMP", key), "REPLACE", "IDLETIME", strconv.Itoa(60*24*3600))
	}
}

func TestASharedIntegerHasNoKnownIdleTime(t *testing.T) {
	t.Parallel()
	for _, program := range []string{redistest.Redis62, redistest.Redis74} {
		t.Run(program, func(t *testing.T) {
			node := redistest.StartProgramNode(t, program)
			send(node, "SET earlier 1", "SET stale text", "SET stale:number 123456", "SET fresh text")
			makeIdle(node, "earlier", "stale", "stale:number")
			send(node, "RENAME earlier counter", "SET lock 1")
			makeIdle(node, "counter") // This winds back the clock that all the keys of value 1 share.
			if idle, _ := strconv.Atoi(node.Must("OBJECT", "IDLETIME", "lock")); idle < 30*24*3600 {
				t.Fatalf("the new key reads as idle for only %d s, so this tests nothing", idle)
			}
			run(t, ":count --idle-above 30d *", at(node.Port)...).wantNamed(t, "lock")
			run(t, ":each --idle-above 30d * UNLINK {key}", at(node.Port)...).wantNamed(t, "lock", "counter")
			wantOnly(t, node, "lock", "counter", "fresh")
		})
	}
}

func TestAReplicaKnowsNoIdleTime(t *testing.T) {
	t.Parallel()
	primary := redistest.StartNode(t)
	replica := redistest.StartReplica(t, primary)
	send(primary, "SET popular text")
	makeIdle(primary, "popular")
	send(primary, "GET popular", "SET synced text")
	replica.Await("synced", "KEYS", "*")
	for name, flags := range map[string][]string{
		"administrator": at(replica.Port),
		"reader":        at(replica.Port, asUser("~* +@read", replica)...),
	} {
		t.Run(name, func(t *testing.T) {
			for _, job := range []string{":count --idle-above 30d *", ":show --idle-above 30d *", ":each --dry-run --idle-above 30d * UNLINK {key}", "--scan --idle-above 30d"} {
				got := run(t, "", append(flags, strings.Fields(job)...)...).want(t, 1)
				if strings.Contains(got.stdout, "popular") {
					t.Errorf("%s chose a key that is in use: %s", job, got.stdout)
				}
			}
		})
	}
}
