package remote

import (
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/backend"
)

// dialAs connects as a new user with these ACL rules.
func dialAs(t *testing.T, node *redistest.Node, rules string) tester {
	t.Helper()
	user := strings.ReplaceAll(rules, " ", "")
	node.Must(append([]string{"ACL", "SETUSER", user, "on", ">secret"}, strings.Fields(rules)...)...)
	return dial(t, Options{Socket: node.Socket, User: user, Password: "secret"})
}

func TestAReplicaIsStaleUnlessItsLinkIsUpAtBothEnds(t *testing.T) {
	t.Parallel()
	primary := redistest.StartNode(t, "--repl-diskless-sync-delay", "0")
	primary.Must("DEBUG", "POPULATE", "1000")
	primary.Must("EVAL", "for i = 1, 1000 do redis.call('SADD', KEYS[1], 'm' .. i) end", "1", "crowd")
	replica := redistest.StartReplica(t, primary)
	cut := func() {
		replica.Must("REPLICAOF", "127.0.0.1", redistest.FreePorts(t, 1)[0])
		replica.Await("master_link_status:down", "INFO", "replication")
	}
	mend := func() {
		replica.Must("REPLICAOF", "127.0.0.1", primary.Port)
		replica.Await("master_link_status:up", "INFO", "replication")
	}
	queries := []backend.Query{
		{Words: split("SCAN 0"), CursorAt: 1},
		{Words: split("SCAN 0"), CursorAt: 1, Purpose: backend.Bulk},
		{Words: split("SCAN 0 COUNT 5000"), CursorAt: 1, Purpose: backend.Bulk},
		{Words: split("SSCAN crowd 0"), CursorAt: 2, InKey: true},
		{Words: split("SSCAN crowd 0 COUNT 5000"), CursorAt: 2, InKey: true},
	}
	check := func(rules string, query backend.Query, meanwhile func(), want string) {
		t.Helper()
		got := dialAs(t, replica, rules).iterate(query, meanwhile)
		if got.err != nil || got.doubt != "" || !strings.Contains(got.stale, want) || want == "" && got.stale != "" {
			t.Errorf("%s, %s: stale %q, want %q; doubt %q, %v", rules, query.Words, got.stale, want, got.doubt, got.err)
		}
	}
	for _, query := range queries {
		check("~* +@all", query, nil, "")
		check("~* +@read +role", query, nil, "")
		check("~* +@read", query, nil, "does not tell")
		cut()
		check("~* +@read +role", query, nil, "is down")
		check("~* +@all", query, mend, "is down")
		if len(query.Words) < 4 {
			check("~* +@all", query, cut, "is down")
			mend()
		}
	}
}

func TestOnlyAPrimaryKnowsIdleTimes(t *testing.T) {
	t.Parallel()
	primary := redistest.StartNode(t)
	replica := redistest.StartReplica(t, primary)
	onlyAllowing := func(node *redistest.Node, command string) tester {
		port, _ := strconv.Atoi(redistest.Mock(t, func() func([]string) string {
			return func(words []string) string {
				if words[0] != command {
					return "-ERR Command is not available\r\n"
				}
				return string(node.Do(words...))
			}
		}))
		return dial(t, Options{Host: "127.0.0.1", Port: port})
	}
	for _, command := range []string{"HELLO", "INFO", "ROLE", "PING"} {
		if got := onlyAllowing(primary, command).About().IdleTimes; got != (command != "PING") {
			t.Errorf("a primary with only %s: %v", command, got)
		}
		if onlyAllowing(replica, command).About().IdleTimes {
			t.Errorf("a replica with only %s knows idle times", command)
		}
	}
}

func TestMemoryIsThatOfTheFullestPrimary(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	first := cluster.Primaries[0]
	cluster.Primaries[1].Must("CONFIG", "SET", "maxmemory", "90000000")
	cluster.Primaries[2].Must("CONFIG", "SET", "maxmemory", "50000000")
	port, _ := strconv.Atoi(first.Port)
	s := dial(t, Options{Host: "127.0.0.1", Port: port})
	if about := s.About(); !about.MemoryKnown || about.MaxMemory != 0 || about.UsedMemory == 0 {
		t.Errorf("before a scan: %+v", about)
	}
	s.walk(backend.Bulk, func() {
		if about := s.About(); !about.MemoryKnown || about.MaxMemory != 50_000_000 {
			t.Errorf("at the first page: %+v", about)
		}
	})
	if about := dialAs(t, first, "~* +@read").About(); about.MemoryKnown {
		t.Errorf("without INFO: %+v", about)
	}
}
