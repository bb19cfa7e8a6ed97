package connected_test

import (
	"strings"
	"testing"

	"scansh/commands/redistest"
)

func TestAJobDoesTheRestAndNamesTheKeysThatAnACLForbids(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "DEBUG POPULATE 200 ours", "SET theirs:text x", "HSET theirs:hash f 1")
	flags := at(node.Port, asUser("~ours:* +@all", node)...)
	failing := func(job string) result {
		t.Helper()
		return run(t, job, flags...).wantNamed(t, "theirs:text", "theirs:hash")
	}
	failing(":count --no-ttl *")
	failing(":stats")
	if shown := strings.Count(failing(":show *").stdout, "ours:"); shown != 200 {
		t.Errorf(":show lists %d of the 200 allowed keys", shown)
	}

	file := newSaveFile(t)
	failing(":save " + file)
	allowed := keyspaceOf(node).where(func(name string, _ held) bool { return strings.HasPrefix(name, "ours:") })
	if lacking := restored(t, redistest.StartNode(t), file).differences(allowed); len(lacking) > 0 {
		t.Errorf("the file is wrong about %d keys, such as %s", len(lacking), lacking[0])
	}

	failing(":each --no-ttl * UNLINK {key}")
	wantOnly(t, node, "theirs:text", "theirs:hash")
}
