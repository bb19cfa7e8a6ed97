package lessons

// These tests try on a real Redis what the lessons say about it.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// A redis is a client that takes lines as the lessons write them.
type redis struct {
	*redistest.Client
	t *testing.T
}

func dial(t *testing.T, server *redistest.Server) redis { return redis{server.Dial(t), t} }

func (r redis) do(format string, args ...any) []string {
	return redistest.Strings(r.Do(strings.Fields(fmt.Sprintf(format, args...))...))
}

// each runs a line for each number from 1 to n, in place of #.
func (r redis) each(n int, line string) {
	for i := 1; i <= n; i++ {
		r.do("%s", strings.ReplaceAll(line, "#", strconv.Itoa(i)))
	}
}

func (r redis) expect(line string, want ...string) {
	r.t.Helper()
	if got := r.do("%s", line); !slices.Equal(sorted(got), sorted(want)) {
		r.t.Errorf("%s gave %q, want %q", line, got, want)
	}
}

func (r redis) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("waited in vain for " + what)
		}
	}
}

// settle waits until the keyspace's table has a size, and no resize is under way.
func (r redis) settle(size int) {
	r.t.Helper()
	r.until(fmt.Sprint(size, " buckets"), func() bool {
		stats, _, _ := strings.Cut(r.Text("DEBUG", "HTSTATS", "0"), "[Expires HT]")
		return strings.Contains(stats, fmt.Sprintf("table size: %d\n", size)) && !strings.Contains(stats, "rehashing target")
	})
}

// walk goes on from a cursor to the end.
func (r redis) walk(cursor, options string) (pages [][]string, cursors []int) {
	for {
		reply := r.do("SCAN %s %s", cursor, options)
		next, err := strconv.Atoi(reply[0])
		if err != nil {
			r.t.Fatal(reply)
		}
		if cursor, pages, cursors = reply[0], append(pages, reply[1:]), append(cursors, next); next == 0 {
			return pages, cursors
		}
	}
}

// found returns the names in a first reply and in the rest of its walk.
func (r redis) found(first []string, options string) []string {
	pages, _ := r.walk(first[0], options)
	return slices.Concat(append(pages, first[1:])...)
}

func (r redis) runID() string {
	_, rest, _ := strings.Cut(r.Text("INFO", "server"), "run_id:")
	return rest[:40]
}

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

func distinct(names []string) int { return len(slices.Compact(sorted(names))) }

func TestPagesCountsAndFilters(t *testing.T) {
	server := redistest.StartPinned(t)
	r := dial(t, server)
	r.each(10, "SET mkey# #")
	r.settle(16)
	r.expect("SCAN 0 MATCH mkey1* COUNT 11", "0", "mkey1", "mkey10")

	r.do("FLUSHALL")
	r.do("MSET user:1 x user:2 x user:42 x user:admin x superuser:1 x User:7 x user:1:cart x")
	r.expect("SCAN 0 MATCH user", "0")
	r.expect("SCAN 0 MATCH user:[0-9]+", "0")
	r.expect("SCAN 0 MATCH user:[0-9]*", "0", "user:1", "user:2", "user:42", "user:1:cart")

	r.do("FLUSHALL")
	r.each(1000, "SET user:# x")
	r.do("MSET admin:ada x admin:lin x admin:sam x")
	r.settle(1024)
	pages, cursors := r.walk("0", "COUNT 100")
	if len(pages) < 10 || len(pages) > 11 || !slices.ContainsFunc(pages, func(page []string) bool { return len(page) > 100 }) {
		t.Errorf("%d pages, of which one should be longer than COUNT", len(pages))
	}
	if slices.IsSorted(cursors[:len(cursors)-1]) {
		t.Errorf("cursors %v never go down", cursors)
	}
	for _, filter := range []string{"MATCH admin:*", "TYPE hash"} {
		pages, filtered := r.walk("0", filter+" COUNT 100")
		if !slices.Equal(filtered, cursors) || !slices.ContainsFunc(pages[:len(pages)-1], func(page []string) bool { return len(page) == 0 }) {
			t.Errorf("%s should change no cursor, and leave empty pages: %v %q", filter, filtered, pages)
		}
	}
	if pages, _ := r.walk("0", "MATCH admin:* COUNT 3"); len(pages) < 250 || len(pages) > 350 {
		t.Errorf("%d calls at COUNT 3", len(pages))
	}

	// Another connection goes on with another COUNT, and no filter is remembered.
	first := r.do("SCAN 0 MATCH admin:* COUNT 100")
	rest, _ := dial(t, server).walk(first[0], "COUNT 7")
	if got, want := slices.Concat(rest...), slices.Concat(pages[1:]...); !slices.Equal(sorted(got), sorted(want)) {
		t.Errorf("the rest of the walk gave %d keys, want %d", len(got), len(want))
	}

	// Workers that each keep to a quarter of the cursors get almost nothing.
	moved := 0
	for start := 0; start < 1000; start += 250 {
		pages, cursors := r.walk(strconv.Itoa(start), "")
		calls := 1 + slices.IndexFunc(cursors, func(c int) bool { return c == 0 || c < start || c >= start+250 })
		moved += len(slices.Concat(pages[:calls]...))
	}
	if moved > 200 {
		t.Errorf("the four workers got %d keys", moved)
	}
}

func TestCompactCollections(t *testing.T) {
	r := dial(t, redistest.StartPinned(t))
	r.do("HSET user:1 name Ada city London")
	r.expect("HSCAN user:1 0 MATCH Ada", "0")
	r.expect("HSCAN user:1 0 MATCH name", "0", "name", "Ada")
	for add, limit := range map[string]int{"ZADD k # m#": 128, "SADD k m#": 128, "SADD k #": 512, "HSET k f# x": 512} {
		r.do("DEL k")
		r.each(limit, add)
		scan := add[:1] + "SCAN k 0 COUNT 3"
		if reply := r.do("%s", scan); reply[0] != "0" || len(reply) <= limit {
			t.Errorf("%s, %d times, does not come whole", add, limit)
		}
		r.each(limit+1, add)
		if reply := r.do("%s", scan); reply[0] == "0" || len(reply) > 20 {
			t.Errorf("%s, %d times, gave %q", add, limit+1, reply)
		}
	}
	r.do("ZADD board 3 c 1 a 2 b")
	if got := strings.Join(r.do("ZSCAN board 0 COUNT 1"), " "); got != "0 a 1 b 2 c 3" {
		t.Errorf("a small sorted set came as %s", got)
	}
	r.do("ZADD board 4 %s", strings.Repeat("x", 64))
	r.expect("OBJECT ENCODING board", "listpack")
	r.do("ZADD board 5 %s", strings.Repeat("x", 65))
	r.expect("OBJECT ENCODING board", "skiplist")
}

func TestResizesRepeatButNeverLose(t *testing.T) {
	r := dial(t, redistest.StartPinned(t))
	r.each(100, "SET old:# x")
	first := r.do("SCAN 0 COUNT 50")
	r.each(400, "SET new:# x")
	r.settle(512)
	names := r.found(first, "")
	old := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] != 'o' })
	if distinct(old) != 100 || distinct(names) == 500 || distinct(names) == 100 {
		t.Errorf("%d old keys among %d: want all the old and some of the new", distinct(old), distinct(names))
	}

	r.do("FLUSHALL")
	r.each(30, "SET user:# x")
	r.each(900, "SET tmp:# x")
	r.settle(1024)
	pages, cursors := r.walk("0", "MATCH user:* COUNT 5")
	r.each(900, "DEL tmp:#")
	repeats := 0
	for i, cursor := range cursors[:len(cursors)-1] {
		names := r.found(append([]string{strconv.Itoa(cursor)}, slices.Concat(pages[:i+1]...)...), "COUNT 100")
		if repeats += len(names) - 30; distinct(names) != 30 {
			t.Fatalf("a shrink at cursor %d left %d users", cursor, distinct(names))
		}
	}
	if repeats == 0 {
		t.Error("no key ever came twice")
	}
}

func TestDeletingByPattern(t *testing.T) {
	r := dial(t, redistest.Start(t))
	r.each(1000, "SET session:# x")
	r.do("MSET sessions:total 300 session-secret hush")
	r.expect("DEL session:*", "0")
	if !r.Do("UNLINK").IsError() {
		t.Error("UNLINK with no keys is no error")
	}
	for reply := r.do("SCAN 0 MATCH session:*"); ; reply = r.do("SCAN %s MATCH session:*", reply[0]) {
		if r.do("UNLINK %s", strings.Join(reply[1:], " ")); reply[0] == "0" {
			break
		}
	}
	r.expect("KEYS *", "sessions:total", "session-secret")
}

// expectBrokenCursor starts a walk of 1,000 keys on one server, and goes on with it on another.
func expectBrokenCursor(t *testing.T, first []string, before string, after redis) {
	t.Helper()
	after.until("the keys", func() bool { return after.Text("DBSIZE") == "1000" })
	if got := distinct(after.found(first, "")); got == 1000 {
		t.Error("the old cursor lost nothing")
	}
	if got := distinct(after.found([]string{"0"}, "")); got != 1000 || after.runID() == before {
		t.Errorf("a new walk found %d keys; run_id was %s and is %s", got, before, after.runID())
	}
}

func TestRestartBreaksACursor(t *testing.T) {
	server := redistest.Start(t)
	r := dial(t, server)
	r.each(1000, "SET job:# x")
	first := r.do("SCAN 0 COUNT 500")
	r.do("SAVE")
	expectBrokenCursor(t, first, r.runID(), dial(t, redistest.Start(t, "--dir", server.Dir)))
}

func TestClustersAndFailover(t *testing.T) {
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server", Replicas: true})
	cluster.Fill(3000)
	var all []string
	for _, node := range cluster.Primaries {
		names := redis{node.Client, t}.found([]string{"0"}, "COUNT 100")
		if all = append(all, names...); len(names) < 900 || len(names) > 1100 {
			t.Errorf("one primary of three gave %d of 3,000 keys", len(names))
		}
	}
	if distinct(all) != 3000 {
		t.Errorf("the primaries gave %d keys between them", distinct(all))
	}

	// A key that moves to a node already walked is missed.
	from, to := cluster.Owner("key:0"), cluster.Other(cluster.Owner("key:0"))
	names := redis{to.Client, t}.found([]string{"0"}, "COUNT 100")
	cluster.BeginMigration("key:0", to).Finish()
	if slices.Contains(append(names, redis{from.Client, t}.found([]string{"0"}, "COUNT 100")...), "key:0") {
		t.Error("the key that moved was found")
	}

	// Each slot has a table of its own, so the keys share one slot to show the damage clearly.
	cluster.Fill(0)
	i := slices.Index(cluster.Primaries, cluster.Owner("{job}"))
	primary, replica := redis{cluster.Primaries[i].Client, t}, redis{cluster.Replicas[i].Client, t}
	primary.each(1000, "SET {job}:# x")
	first := primary.do("SCAN 0 COUNT 500")
	cluster.FailOver(i)
	expectBrokenCursor(t, first, primary.runID(), replica)
}
