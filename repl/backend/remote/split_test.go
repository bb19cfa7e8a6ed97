package remote

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/backend"
)

// A splitWalk is what a walk with several cursors brought.
type splitWalk struct {
	times     map[string]int
	tentative int // pages
	restarts  int
}

// walkSplit calls meanwhile after each page.
func (s tester) walkSplit(line string, cursors int, meanwhile func()) splitWalk {
	s.t.Helper()
	w, share := splitWalk{times: map[string]int{}}, 0.0
	query := backend.Query{Words: split(line), CursorAt: 1, Purpose: backend.Bulk, Cursors: cursors}
	if !strings.HasPrefix(line, "SCAN") {
		query.CursorAt, query.InKey = 2, true
	}
	for page, err := range s.Scan(s.t.Context(), query) {
		if err != nil || page.Doubt != "" {
			s.t.Fatal(err, page)
		}
		for _, name := range redistest.Strings(page.Items) {
			w.times[name]++
		}
		if page.Tentative {
			w.tentative++
		}
		if page.Restarted {
			w.restarts++
		}
		if page.Share < share && w.restarts == 0 || page.Last && page.Share != 1 {
			s.t.Fatalf("the share done went from %v to %v", share, page.Share)
		}
		share = page.Share
		meanwhile()
	}
	return w
}

// onOwnKeys runs a command with each numbered name and 0, on the node that has that name. So EXPIRE deletes.
func onOwnKeys(nodes []*redistest.Node, command, prefix string, n int) {
	const script = `#!lua flags=allow-cross-slot-keys
		for i = tonumber(ARGV[3]), ARGV[4] - 1 do redis.pcall(ARGV[1], ARGV[2] .. i, 0) end`
	const chunk = 1000 // A long script would keep a node from its cluster and its other clients.
	for from := 0; from < n; from += chunk {
		for _, node := range nodes {
			node.Must("EVAL", script, "0", command, prefix, strconv.Itoa(from), strconv.Itoa(min(from+chunk, n)))
		}
	}
}

func TestSeveralCursorsMissNoKey(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"redis-server", "valkey-server"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			server := redistest.StartProgram(t, program)
			checkSeveralCursors(t, Options{Socket: server.Socket}, &redistest.Node{Server: server, Client: server.Dial(t)})
		})
		t.Run(program+" cluster", func(t *testing.T) {
			t.Parallel()
			nodes := redistest.StartCluster(t, redistest.ClusterPlan{Program: program}).Primaries
			port, _ := strconv.Atoi(nodes[0].Port)
			checkSeveralCursors(t, Options{Host: "127.0.0.1", Port: port}, nodes...)
		})
	}
}

func checkSeveralCursors(t *testing.T, options Options, nodes ...*redistest.Node) {
	const stable, tagged = 6000, 1000
	for _, node := range nodes {
		node.Must("CONFIG", "SET", "busy-reply-threshold", "600000") // however slow the machine
	}
	onOwnKeys(nodes, "SET", "key:", stable)
	onOwnKeys(nodes, "SET", "{heavy}:", tagged)
	s, random := dial(t, options), rand.New(rand.NewPCG(1, 2))
	check := func(w splitWalk, isQuiet bool) (stayedSplit bool) {
		for prefix, n := range map[string]int{"key:": stable, "{heavy}:": tagged} {
			for i := range n {
				if times := w.times[fmt.Sprint(prefix, i)]; times == 0 || times > 1 && isQuiet && w.restarts == 0 {
					t.Fatalf("%s%d came %d times", prefix, i, times)
				}
			}
		}
		return w.restarts == 0 && w.tentative > 10*len(nodes)
	}
	var quiet, busy int
	for _, cursors := range []int{2, 3, 7, 16, 64} {
		line := fmt.Sprint("SCAN 0 COUNT ", 10+random.IntN(20))
		if check(s.walkSplit(line, cursors, func() {}), true) {
			quiet++
		}
		// The walkers are at most 256 pages ahead, so most calls come after the first change.
		pages, crowd := 0, []string{"crowd:", "{heavy}:crowd:"}[cursors%2]
		crowdSize := stable // enough to double a table
		if cursors == 16 {
			crowdSize = 8 * stable // and for it to shrink again
		}
		changes := map[int]string{random.IntN(20): "SET", 20 + random.IntN(200): "EXPIRE"}
		w := s.walkSplit("SCAN 0 COUNT 10", cursors, func() {
			if command := changes[pages]; command != "" {
				onOwnKeys(nodes, command, crowd, crowdSize)
			}
			pages++
		})
		if check(w, false) {
			busy++
		}
	}
	if quiet == 0 || busy == 0 {
		t.Errorf("%d quiet walks and %d busy ones kept their cursors to the end", quiet, busy)
	}
	if w := s.walkSplit("SCAN 0 COUNT 10 MATCH {heavy}:*", 8, func() {}); len(w.times) != tagged {
		t.Errorf("found %d keys of one hash tag", len(w.times))
	}
}

func TestSeveralCursorsMissNoField(t *testing.T) {
	t.Parallel()
	const fields = 6000
	for _, program := range []string{"redis-server", "valkey-server"} {
		node := redistest.StartProgramNode(t, program)
		onFields := func(call, prefix string, n int) {
			node.Must("EVAL", "for i = 1, ARGV[2] do local f = ARGV[1] .. i redis.call("+call+") end", "1", "h", prefix, strconv.Itoa(n))
		}
		const add, remove = "'HSET', KEYS[1], f, 'same'", "'HDEL', KEYS[1], f"
		onFields(add, "f", fields)
		s := dial(t, Options{Socket: node.Socket})

		quiet := s.walkSplit("HSCAN h 0 COUNT 20", 8, func() {})
		if len(quiet.times) != fields+1 || quiet.times["same"] != fields || quiet.tentative < 100 || quiet.restarts > 0 {
			t.Errorf("%s: %d fields and %d values came on %d pages", program, len(quiet.times)-1, quiet.times["same"], quiet.tentative)
		}
		pages, changes := 0, map[int]string{5: add, 100: remove}
		busy := s.walkSplit("HSCAN h 0 COUNT 5", 8, func() {
			if call := changes[pages]; call != "" {
				onFields(call, "crowd", 10*fields)
			}
			pages++
		})
		for i := 1; i <= fields; i++ {
			if busy.times[fmt.Sprint("f", i)] == 0 {
				t.Fatalf("%s: f%d was missed", program, i)
			}
		}
	}
}

func TestOnlyDistanceCallsForMoreCursors(t *testing.T) {
	for _, c := range []struct {
		roundTrip   time.Duration
		count, want int
	}{
		{100 * time.Microsecond, 10, 1},
		{time.Millisecond, 1000, 1},
		{20 * time.Millisecond, 1000, 24},
		{20 * time.Millisecond, 50_000, 1},
		{time.Second, 1000, 64},
	} {
		if got := cursorsFor(c.roundTrip, c.count); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestCallsAreSpacedByWhatAPageCostsTheServer(t *testing.T) {
	p := &pace{count: 1000, roundTrip: time.Minute}
	gap := func() time.Duration {
		now := p.due
		p.noteCall(now, 1000)
		return p.due.Sub(now)
	}
	p.notePage(time.Minute + time.Hour)
	for pages := range 20 { // One slow page may be the link's doing, but many are the server's.
		p.notePage(time.Minute + 5*time.Hour)
		if got := gap(); pages == 0 && got != time.Hour || pages == 19 && got != 5*time.Hour {
			t.Errorf("after %d slow pages, calls are %v apart", pages+1, got)
		}
	}
	late := p.due.Add(100 * time.Hour)
	p.noteCall(late, 1000)
	if got := p.due.Sub(late); got < 3*time.Hour {
		t.Errorf("after a late call, the next is due in %v", got)
	}
}

func TestAReplicaIsSplitByItsPrimarysSlots(t *testing.T) {
	place := backend.Place{Nodes: []string{"a", "b", "c"}, Before: []backend.NodeState{
		{Replica: true}, {Slots: strings.Fields("7 3-4 [9-<-id]")}, {Replica: true}, {Slots: []string{"0-2"}}, {Slots: []string{"5-6"}},
	}}
	if got := fmt.Sprint(slotsWalked(place, 0), slotsWalked(place, 1), slotsWalked(place, 2)); got != "[0 1 2] [3 4 7] [5 6]" {
		t.Error(got)
	}
}
