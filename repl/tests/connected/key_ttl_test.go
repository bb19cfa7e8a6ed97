package connected_test

import (
	"strconv"
	"testing"

	"scansh/commands/redistest"
)

func TestAKeysTTLIsReadByWhateverTheUserMayRun(t *testing.T) {
	t.Parallel()
	node, spare := redistest.StartNode(t), redistest.StartNode(t)
	for _, denied := range []string{"-pttl", "-pexpiretime", "-pttl -pexpiretime", "-pttl -pexpiretime -@scripting"} {
		t.Run(denied, func(t *testing.T) {
			send(node, "SET lasting 1", "SET timed 2 EX 9000")
			flags, file := at(node.Port, asUser("~* +@all "+denied, node)...), newSaveFile(t)
			run(t, ":save "+file, flags...).want(t, 0)
			restored(t, spare, file).want(t, keyspaceOf(node))
			if ttl, _ := strconv.Atoi(spare.Must("TTL", "timed")); ttl < 8900 || ttl > 9001 {
				t.Errorf("a TTL of 9000 was saved as %d", ttl)
			}
			run(t, ":count --ttl-above 2h --ttl-below 3h *", flags...).want(t, 0, "1\n")
			run(t, ":each --no-ttl * UNLINK {key}", flags...).want(t, 0)
			wantOnly(t, node, "timed")
		})
	}
}

func TestAKeysTTLThatCannotBeReadFailsTheJob(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SET lasting 1", "SET timed 2 EX 9000")
	for name, flags := range map[string][]string{
		"refused": at(node.Port, asUser("~* +@all -pttl -ttl -pexpiretime -expiretime", node)...),
		"nil":     at(node.Front(t, redistest.Blank("PTTL", "TTL", "PEXPIRETIME", "EXPIRETIME"))),
	} {
		t.Run(name, func(t *testing.T) {
			run(t, ":each --no-ttl * UNLINK {key}", flags...).wantNamed(t, "lasting", "timed")
			wantOnly(t, node, "lasting", "timed")
			run(t, ":save "+newSaveFile(t), flags...).wantNamed(t, "lasting", "timed")

			file := newSaveFile(t)
			run(t, ":save --without-ttls "+file, flags...).want(t, 0)
			run(t, "MGET lasting timed", "--load", file).want(t, 0, "1\n2\n")
		})
	}
}
