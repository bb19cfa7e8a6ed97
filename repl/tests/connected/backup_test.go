package connected_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// fillWithEveryType makes keys of every type, large and small, whose names are binary and have a hash tag.
func fillWithEveryType(owner func(key string) *redistest.Node) {
	for i, size := range []int{1, 3, 1500} {
		do := func(command, kind string, words ...string) {
			key := fmt.Sprintf("old:{%s%d}\x00\xff\n \"'", kind, i)
			owner(key).Must(append([]string{command, key}, words...)...)
			if i == 1 {
				owner(key).Must("EXPIRE", key, "9000")
			}
		}
		var members, pairs []string
		for n := range size {
			members = append(members, fmt.Sprint("\xfe\r\n", n))
			pairs = append(pairs, fmt.Sprint(float64(n)/7), members[n])
			do("XADD", "stream", fmt.Sprint("5-", n), members[n], "")
		}
		do("SET", "string", strings.Repeat("\x00é\xff", size*i*200))
		do("RPUSH", "list", members...)
		do("SADD", "set", members...)
		do("ZADD", "zset", pairs...)
		do("HSET", "hash", pairs...)
		do("PFADD", "counter", members...)
	}
}

// digestOf joins the servers' own digests of their data.
func digestOf(nodes ...*redistest.Node) string {
	var all []string
	for _, node := range nodes {
		all = append(all, node.Must("DEBUG", "DIGEST"))
	}
	return strings.Join(all, " ")
}

func checkUndo(t *testing.T, flags []string, nodes ...*redistest.Node) {
	before := digestOf(nodes...)
	for _, job := range []string{
		"old:* UNLINK {key}",
		"old:* RENAME {key} new:{1}",
		"old:* SET {key} x",
		"old:* PERSIST {key}",
		"--no-ttl old:* EXPIRE {key} 500",
		"--type set old:* SUNIONSTORE copy:{1} {key}",
		"old:* SADD all {1}",
		`--in "old:{hash2}\x00\xff\n \"'" 1* HDEL {key} {field}`,
	} {
		file := newSaveFile(t)
		run(t, ":each --backup "+file+" "+job, flags...).want(t, 0, "newer values")
		if digestOf(nodes...) == before {
			t.Errorf("%s changed nothing", job)
		}
		run(t, ":load "+file, flags...).want(t, 0, "newer values")
		if digestOf(nodes...) != before {
			t.Fatalf("%s was not undone", job)
		}
	}
}

// pipeTo runs :save - into another scansh.
func pipeTo(t *testing.T, from, to []string) {
	saved := run(t, ":save - old:*", from...).want(t, 0)
	run(t, saved.stdout, append(to, "--pipe")...).want(t, 0, "errors: 0")
}

func TestABackupUndoesAJob(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	node.Must("SET", "old:bystander", "in database 0")
	node.Must("SELECT", "9")
	fillWithEveryType(func(string) *redistest.Node { return node })
	checkUndo(t, at(node.Port, "-n", "9"), node)

	before, file := digestOf(node), newSaveFile(t)
	run(t, ":each --backup "+file+" old:* DEL {key}", at(node.Port, "-n", "9")...).want(t, 0)
	run(t, ":load "+file, at(node.Port, "-n", "5")...).want(t, 1, "backup of database 9")
	run(t, ":load "+file+"\nGET old:bystander", at(node.Port)...).want(t, 0, "in database 0")
	if digestOf(node) != before {
		t.Error("a load from database 0 did not undo the job")
	}
}

func TestUndoAndCopyOnACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	fillWithEveryType(cluster.Owner)
	flags, before := at(cluster.Primaries[0].Port), digestOf(cluster.Primaries...)
	checkUndo(t, flags, cluster.Primaries...)

	spare := redistest.StartNode(t)
	pipeTo(t, flags, at(spare.Port))
	run(t, ":each old:* DEL {key}", flags...).want(t, 0)
	pipeTo(t, at(spare.Port), flags)
	if digestOf(cluster.Primaries...) != before {
		t.Error("the copy of the copy differs")
	}
}

func TestACopyToValkeyHasTheSameDigest(t *testing.T) {
	t.Parallel()
	from, to := redistest.StartNode(t), redistest.StartProgramNode(t, "valkey-server")
	fillWithEveryType(func(string) *redistest.Node { return from })
	to.Must("SET", "old:{list1}\x00\xff\n \"'", "newer")
	pipeTo(t, at(from.Port), at(to.Port))
	if digestOf(from) != digestOf(to) {
		t.Error("the copy differs")
	}
}

func TestWithoutAWholeBackupNothingChanges(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SET k:DB 1", "XADD events 1-1 a b", "XGROUP CREATE events readers 0")
	before, folder := digestOf(node), t.TempDir()
	taken := filepath.Join(folder, "taken")
	if err := os.WriteFile(taken, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(folder, "new")
	for job, complaint := range map[string]string{
		taken + " k:* DEL {key}":          "never replaces",
		file + "/in k:* DEL {key}":        "no such file",
		"--dry-run k:* DEL {key}":         "name of a new file",
		file + " k:* EVAL return 1 {key}": "which keys",
		file + " k:* PUBLISH news {key}":  "which keys",
		file + " k:* MOVE {key} 3":        "outside this database",
		file + " k:* COPY {key} to DB 3":  "outside this database",
		file + " k:* COPY {key} to {1} 3": "outside this database",
		file + " k:* GET {key}":           "writes no key",
		file + " * DEL {key}":             "consumer groups",
	} {
		run(t, ":each --backup "+job, at(node.Port)...).want(t, 1, complaint)
	}
	for _, command := range []string{"TYPE", "GETRANGE GET"} {
		port := node.Front(t, redistest.Refuse("ERR no", strings.Fields(command)...))
		run(t, ":each --backup "+file+" k:* DEL {key}", at(port)...).want(t, 1, "nothing was changed")
	}
	run(t, ":each --backup "+file+" --dry-run k:* DEL {key}", at(node.Port)...).want(t, 0)
	if text, _ := os.ReadFile(taken); string(text) != "mine" || digestOf(node) != before {
		t.Errorf("the data has changed, or the old file, which holds %q", text)
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a file was left behind")
	}
}

func TestABackupDoesNotMakeAKeyLookUsed(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"redis-server", redistest.Redis62} {
		inBothAtomicWays(t, func(t *testing.T, rules string) {
			node := redistest.StartProgramNode(t, program)
			send(node, "SET stale text", "SADD stale:set a", "SET fresh text")
			makeIdle(node, "stale", "stale:set")
			run(t, ":each --idle-above 30d --backup "+newSaveFile(t)+" * UNLINK {key}", at(node.Port, asUser(rules, node)...)...).want(t, 0)
			wantOnly(t, node, "fresh")
		})
	}
}

func TestAKeyThatIsUsedDuringTheQuestionIsNotIdle(t *testing.T) {
	t.Parallel()
	node := redistest.StartProgramNode(t, redistest.Redis62)
	send(node, "SET stale text", "SET woken text")
	makeIdle(node, "stale", "woken")
	s := termtest.Start(t, termtest.Options{Args: at(node.Port)})
	s.Type(":each * UNLINK {key}\r")
	s.Expect("put --backup FILE")
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("\r")
	s.Expect("Not run.")
	s.Type("CLEAR\r:each --backup ~/undo --idle-above 30d * UNLINK {key}\r")
	s.Expect("will first be backed up")
	s.ExpectLine("Go ahead? [y/N] ")
	send(node, "GET woken")
	s.Type("y\r")
	s.Expect("Left out 1 key")
	wantOnly(t, node, "woken")
}

func TestAStreamThatLacksAKeyFailsItsReader(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "XADD events 1-1 a b", "XGROUP CREATE events readers 0")
	saved := run(t, ":save - *", at(node.Port)...).want(t, 1, "consumer groups")
	run(t, saved.stdout, "--pipe").want(t, 1, "no end mark")
}

func TestAnRDBFileIsExplained(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"redis-server", "valkey-server"} {
		node := redistest.StartProgramNode(t, program)
		send(node, "SET a 1", "SAVE")
		file := filepath.Join(redistest.Strings(node.Do("CONFIG", "GET", "dir"))[1], "dump.rdb")
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		run(t, "", "--load", file, "DBSIZE").want(t, 1, "--dbfilename")
		run(t, string(data), "--pipe").want(t, 1, "--dbfilename")
	}
}
