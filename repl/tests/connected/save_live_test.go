package connected_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// The key goes just before one of the commands that name it, and is back just before a later one. Every such pair is tried.
func TestAKeyThatIsDeletedAndSetAgainIsSavedWithAValueThatItHad(t *testing.T) {
	t.Parallel()
	node, spare := redistest.StartNode(t), redistest.StartNode(t)
	reader := asUser("~* +@read", node)
	const mostCommands = 7
	for goes := range mostCommands {
		for returns := goes + 1; returns <= mostCommands; returns++ {
			send(node, "SET flicker before")
			node.Must("SET", "empty", "")
			seen := 0
			port := node.Front(t, func(words []string) string {
				if !slices.Contains(words, "flicker") {
					return ""
				}
				switch seen {
				case goes:
					send(node, "DEL flicker")
				case returns:
					send(node, "SET flicker afterwards")
				}
				seen++
				return ""
			})
			file := newSaveFile(t)
			run(t, ":save "+file+" *", at(port, reader...)...).want(t, 0)
			saved := restored(t, spare, file)
			if h, found := saved["flicker"]; found && h.value != "before" && h.value != "afterwards" {
				t.Errorf("gone from command %d to %d, it was saved as %q", goes, returns, h.value)
			}
			if saved["empty"] != (held{kind: "string"}) {
				t.Errorf("an empty string was saved as %+v", saved["empty"])
			}
		}
	}
}

func TestAReplicaWhoseLinkIsDownIsSavedOnlyToANewFile(t *testing.T) {
	t.Parallel()
	primary := redistest.StartNode(t)
	send(primary, "SET rescued text")
	replica := redistest.StartReplica(t, primary)
	good := newSaveFile(t)
	send(replica, "CONFIG SET masteruser nobody", "CONFIG SET masterauth wrong")
	send(primary, "CLIENT KILL TYPE replica")
	replica.Await("master_link_status:down", "INFO", "replication")
	send(primary, "SET later text")
	run(t, ":save "+good, at(primary.Port)...).want(t, 0)
	before, _ := os.ReadFile(good)

	for _, job := range []string{":save " + good, ":save --replace " + good, ":save --replace " + good + " *"} {
		run(t, job, at(replica.Port)...).want(t, 1)
		if after, _ := os.ReadFile(good); string(after) != string(before) {
			t.Fatalf("%s replaced the file with:\n%s", job, after)
		}
	}
	rescue := newSaveFile(t)
	run(t, ":save "+rescue, at(replica.Port)...).wantNamed(t, "link")
	restored(t, redistest.StartNode(t), rescue).want(t, keyspace{"rescued": {kind: "string", value: "text"}})
}

func TestSaveKeepsToItsRate(t *testing.T) {
	t.Parallel()
	onBothBackends(t, func(t *testing.T, flags ...string) {
		file := newSaveFile(t)
		cmd, start := scansh(t, flags...), time.Now()
		finish(t, cmd, "DEBUG POPULATE 100\nSELECT 3\nSET far away\n:save "+file+" --rate 200").want(t, 0)
		if took := time.Since(start); took < 400*time.Millisecond {
			t.Errorf("101 keys took only %v", took)
		}
		run(t, "DBSIZE\nSELECT 3\nGET far", "--load", file).want(t, 0, "100\nOK\naway\n")
	})
}

func TestSaveSaysWhichDatabasesItWrote(t *testing.T) {
	t.Parallel()
	onBothBackends(t, func(t *testing.T, flags ...string) {
		file := newSaveFile(t)
		got := run(t, "SELECT 7\nSET a x\nSELECT 11\nSET b x\nSELECT 5\n:save "+file, flags...).want(t, 0, "database")
		said := strings.ReplaceAll(got.stdout+got.stderr, file, "")
		for db, written := range map[int]bool{7: true, 11: true, 5: false} {
			if regexp.MustCompile(fmt.Sprintf(`\b%d\b`, db)).MatchString(said) != written {
				t.Errorf("it is wrong about database %d: %s", db, said)
			}
		}
	})
}
