package remote

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

func TestCluster(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"redis-server", "valkey-server"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: program, Replicas: true})
			for _, step := range []struct {
				name string
				run  func(tester, *redistest.Cluster)
			}{
				{"routing", checkRouting},
				{"order across redirects", checkOrderAcrossRedirects},
				{"transactions", checkTransactions},
				{"disturbed walks", checkDisturbedWalks},
				{"lost primary", checkLostPrimary},
			} {
				t.Run(step.name, func(t *testing.T) {
					step.run(dial(t, at(t, "redis://"+cluster.Primaries[0].Addr())), cluster)
				})
			}
		})
	}
}

// The keys b, c and a belong to the first, second and third primary.
func checkRouting(s tester, cluster *redistest.Cluster) {
	var steps []string
	for i := range 3000 {
		steps = append(steps, fmt.Sprintf("INCR key:%d => :%d", i%1000, i/1000+1))
	}
	s.check(steps...)
	s.check("SET a 1 => +OK", "OBJECT ENCODING a => $3 int", "EVAL return(7) 1 c => :7", "MGET a b => -CROSSSLOT", "NOSUCH a => -ERR unknown")
	if got, _ := s.try("DBSIZE"); !strings.Contains(got, " DBSIZE reached only "+cluster.Primaries[0].Addr()+", one node of the cluster.") {
		s.t.Errorf("DBSIZE: %s", got)
	}
	s.check("RPUSH c x y => :2", "BLPOP c 0 => *2")
	if err := s.stopAt(0, backend.Lines(lines("BLPOP c 0", "SET a after")...)); err != nil {
		s.t.Errorf("a line overtook a blocking command: %v", err)
	}
	for _, key := range []string{"", "a", "123456789", "{a}b", "x{a}{b}", "{}a", "{}{a}", "{{a}}", "a{b", "}a{", "\xff\x00"} {
		if want := cluster.Primaries[0].Must("CLUSTER", "KEYSLOT", key); fmt.Sprint(backend.SlotOf([]byte(key))) != want {
			s.t.Errorf("%q is in slot %s, not %d", key, want, backend.SlotOf([]byte(key)))
		}
	}
}

func checkOrderAcrossRedirects(s tester, cluster *redistest.Cluster) {
	count := 0
	pushAll := func() {
		var steps []string
		for range 50 {
			count++
			for _, key := range []string{"{m}stays", "{m}goes", "{b}other"} {
				steps = append(steps, fmt.Sprintf("RPUSH %s x => :%d", key, count))
			}
		}
		s.check(steps...)
	}
	pushAll()
	migration := cluster.BeginMigration("m", cluster.Other(cluster.Owner("m")))
	migration.Move("{m}goes")
	pushAll() // ASK for one key of the slot
	s.check("MULTI => +OK", "LLEN {m}goes => +QUEUED", "LLEN {m}goes => +QUEUED", "EXEC => *2 :100 :100")
	migration.Finish()
	pushAll() // MOVED for both
	cluster.FailOver(0)
	pushAll() // MOVED from the dialled node
}

func checkTransactions(s tester, cluster *redistest.Cluster) {
	cluster.Fill(0)
	s.check("MULTI => +OK", "PING => +QUEUED", "INCR a => +QUEUED", "INCR {a}2 => +QUEUED", "EXEC => *3 +PONG :1 :1",
		"MULTI => +OK", "INCR b => +QUEUED", "INCR a => -CROSSSLOT", "EXEC => -",
		"MULTI => +OK", "INCR a => +QUEUED", "INCR c => -", "EXEC => -",
		"MULTI => +OK", "NOSUCH => -ERR", "INCR a", "EXEC => -EXECABORT",
		"GET a => $1 1", "GET b => $-1", "GET c => $-1",
		"WATCH a => +OK", "WATCH c => -MOVED", "GET b => $-1")
	cluster.Owner("a").Must("INCR", "a")
	s.check("MULTI => +OK", "INCR a => +QUEUED", "EXEC => *-1", "GET a => $1 2")
}

func checkDisturbedWalks(s tester, cluster *redistest.Cluster) {
	want := slices.Sorted(slices.Values(cluster.Fill(5000)))
	migrate := func(to *redistest.Node) { cluster.BeginMigration("key:1", to).Finish() }
	elsewhere := func() *redistest.Node { return cluster.Other(cluster.Owner("key:1")) }
	var open redistest.Migration
	for i, c := range []struct {
		name, reason   string
		meanwhile, end func()
	}{
		{name: "migration", reason: "slots moved", meanwhile: func() { migrate(elsewhere()) }},
		{name: "there and back", reason: "slots moved", meanwhile: func() {
			origin := cluster.Owner("key:1")
			migrate(elsewhere())
			migrate(origin)
		}},
		{name: "called off", reason: "slots moved", meanwhile: func() { cluster.BeginMigration("key:1", elsewhere()).CallOff() }},
		{name: "begun", reason: "slots moved", meanwhile: func() { open = cluster.BeginMigration("key:1", elsewhere()) }},
		{name: "still open", reason: "is being migrated", end: func() { open.Finish() }},
		{name: "failover", reason: "failed over", meanwhile: func() { cluster.FailOver(1) }},
		{name: "failover and back", reason: "took part in a failover", meanwhile: func() { cluster.FailOver(2); cluster.FailOver(2) }},
	} {
		purpose := []backend.Purpose{backend.Bulk, backend.Step}[i%2]
		if w := s.walk(purpose, c.meanwhile); !strings.Contains(w.doubt, c.reason) {
			s.t.Errorf("%s: got %q, %v; want %q", c.name, w.doubt, w.err, c.reason)
		}
		if c.end != nil {
			c.end()
		}
	}
	for name, purpose := range purposes {
		if w := s.walk(purpose, nil); w.err != nil || w.doubt != "" || !slices.Equal(w.names, want) {
			s.t.Errorf("undisturbed, %s: %d of %d keys, %q, %v", name, len(w.names), len(want), w.doubt, w.err)
		}
	}
}

func checkLostPrimary(s tester, cluster *redistest.Cluster) {
	s.check("SET b kept => +OK", "WAIT 1 0 => :1")
	w := s.walk(backend.Bulk, func() { _ = cluster.Primaries[0].Process.Kill() })
	wantError(s.t, w.err, cluster.Primaries[0].Addr())
	cluster.Replicas[0].Must("CLUSTER", "FAILOVER", "TAKEOVER")
	for got := ""; !strings.HasPrefix(got, "$4 kept"); { // until the survivors have heard
		got, _ = s.try("GET b")
	}
}

func TestDiscoveredNodesGetTheSameCredentialsAndTLS(t *testing.T) {
	t.Parallel()
	certificate := redistest.NewCertificate(t, "localhost") // while the nodes announce 127.0.0.1
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server", Certificate: &certificate})
	for _, node := range cluster.Nodes() {
		node.Must("ACL", "SETUSER", "ann", "on", ">secret", "~*", "+@all")
		node.Must("ACL", "SETUSER", "bob", "on", ">secret", "~*", "+@read")
		node.Must("CONFIG", "SET", "requirepass", "another")
	}
	options := at(t, "rediss://localhost:"+cluster.Primaries[0].Port)
	options.CACert, options.Cert, options.Key = certificate.Cert, certificate.Cert, certificate.Key
	client := dial(t, options)
	client.check("AUTH ann secret => +OK", "SET a 1 => +OK", "SET b 2 => +OK", "SET c 3 => +OK")
	if w := client.walk(backend.Bulk, nil); w.err != nil || fmt.Sprint(w.names) != "[a b c]" {
		t.Errorf("scanned %v, %v", w.names, w.err)
	}
	client.check("AUTH bob secret => +OK", "GET a => $1 1", "SET a 9 => -NOPERM")
	// Nor may bob ask which commands have keys.
	for line, hasNote := range map[string]bool{"GET b": false, "DBSIZE": true, "KEYS *": true} {
		if got, _ := client.try(line); strings.Contains(got, "reached only") != hasNote {
			t.Errorf("%s: %s", line, got)
		}
	}
	wantError(t, client.walk(backend.Bulk, nil).err, "cannot list the cluster's nodes", "NOPERM")
	if w := client.walk(backend.Step, nil); fmt.Sprint(w.names) != "[b]" || !strings.Contains(w.doubt, "would not list the cluster's nodes") {
		t.Errorf("stepped through %v, %q, %v", w.names, w.doubt, w.err)
	}
}

func TestOvertaking(t *testing.T) {
	node := &conn{}
	turnedAway := request{to: node, words: split("MSET {t}a 1 {t}b 1"), key: []byte("{t}a")}
	for line, want := range map[string]bool{
		"INCR {t}a => :1":             true,
		"INCR {t}b => :1":             true,
		"RENAME {t}c {t}a => +OK":     true,
		"SET {t}c 1 => +OK":           false,
		"SET other {t}a => +OK":       false,
		"INCR {t}a => -MOVED 1 x:1":   false,
		"MGET {t}a {t}c => -TRYAGAIN": false,
	} {
		sent, answer, _ := strings.Cut(line, " => ")
		later := request{to: node, words: split(sent), key: split(sent)[1], reply: reply.Reader(answer)}
		if turnedAway.wasOvertakenBy(later) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestClusterScan(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "valkey-server", Replicas: true})
	want := slices.Sorted(slices.Values(cluster.Fill(2000)))
	client := dial(t, at(t, "redis://"+cluster.Primaries[1].Addr()))
	query := backend.Query{Words: split("CLUSTERSCAN 0 COUNT 100"), CursorAt: 1}
	for name, meanwhile := range map[string]func(){"undisturbed": nil, "a failover": func() { cluster.FailOver(2) }} {
		if w := client.iterate(query, meanwhile); w.err != nil || w.doubt != "" || !slices.Equal(w.names, want) {
			t.Errorf("%s: %d of %d keys, %q, %v", name, len(w.names), len(want), w.doubt, w.err)
		}
	}
	w := client.iterate(query, func() { cluster.BeginMigration("key:1", cluster.Other(cluster.Owner("key:1"))).Move("key:1") })
	if slices.Contains(w.names, "key:1") || !strings.Contains(w.doubt, "migrated") && !strings.Contains(w.doubt, "slots moved") {
		t.Errorf("an open migration: %d of %d keys, %q, %v", len(w.names), len(want), w.doubt, w.err)
	}
}
