package backend_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/repl/backend"
	"scansh/repl/backend/remote"
)

func TestEmbedded(t *testing.T) {
	checkContract(t, func(*testing.T) backend.Backend { return backend.NewEmbedded(engine.New(dict.Seed{}, time.Now), false) })
}

func TestServer(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	checkContract(t, func(t *testing.T) backend.Backend {
		server.Dial(t).Do("FLUSHALL")
		return dial(t, remote.Options{Socket: server.Socket})
	})
}

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	port, _ := strconv.Atoi(cluster.Primaries[0].Port)
	checkContract(t, func(t *testing.T) backend.Backend {
		cluster.Fill(0)
		return dial(t, remote.Options{Host: "127.0.0.1", Port: port})
	})
}

func dial(t *testing.T, options remote.Options) backend.Backend {
	client, err := remote.Dial(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// checkContract holds a backend to what backend.Backend promises. open gives one with no data.
func checkContract(t *testing.T, open func(*testing.T) backend.Backend) {
	for name, check := range map[string]func(subject){
		"replies pair with commands": checkPairing,
		"stepwise":                   checkStepwise,
		"stopping":                   checkStopping,
		"cancelling":                 checkCancelling,
		"transactions":               checkTransactions,
		"going on":                   checkGoingOn,
	} {
		t.Run(name, func(t *testing.T) { check(subject{open(t), t}) })
	}
	for name, check := range map[string]func(subject, backend.Purpose){
		"commands between pages": checkCommandsBetweenPages,
		"in a key":               checkInKey,
		"refusals":               checkRefusals,
		"leaving early":          checkLeavingEarly,
	} {
		for kind, purpose := range map[string]backend.Purpose{"step": backend.Step, "bulk": backend.Bulk, "look": backend.Look} {
			t.Run(name+"/"+kind, func(t *testing.T) { check(subject{open(t), t}, purpose) })
		}
	}
}

// A subject is a backend under test.
type subject struct {
	backend.Backend
	t *testing.T
}

func words(line string) [][]byte { return argv.Words(strings.Fields(line)...) }

func lines(script ...string) (parsed []argv.Line) {
	for _, line := range script {
		parsed = append(parsed, argv.Line{Words: words(line)})
	}
	return parsed
}

// run returns the plain values of all the replies to a script.
func (s subject) run(script ...string) string {
	s.t.Helper()
	var values []string
	err := s.Run(s.t.Context(), backend.Batch{
		Next: backend.Lines(lines(script...)...),
		Receive: func(_ *argv.Line, r *backend.Reply) bool {
			values = append(values, redistest.Strings(r.Reader)...)
			return true
		},
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return strings.Join(values, " ")
}

func (s subject) want(replies string, script ...string) {
	s.t.Helper()
	if got := s.run(script...); got != replies {
		s.t.Errorf("%q: got %q, want %q", script, got, replies)
	}
}

// fill runs a command for each of n names, and returns them in order.
func (s subject) fill(format string, n int) (names []string) {
	var script []string
	for i := range n {
		names = append(names, fmt.Sprintf("name:%04d", i))
		script = append(script, fmt.Sprintf(format, names[i]))
	}
	s.run(script...)
	return names
}

func keyspace(purpose backend.Purpose) backend.Query {
	return backend.Query{Words: words("SCAN 0 MATCH name:* COUNT 20"), CursorAt: 1, Purpose: purpose}
}

func checkPairing(s subject) {
	const parts, perPart = 20, 300
	var memory [2][perPart]argv.Line // a part is overwritten as early as the contract allows
	given, answered := 0, 0
	err := s.Run(s.t.Context(), backend.Batch{
		Next: func() []argv.Line {
			if given == parts*perPart {
				return nil
			}
			part := memory[given/perPart%2][:]
			for i := range part {
				part[i] = argv.Line{Words: words(fmt.Sprint("INCR key:", i)), Number: given}
				if i%100 == 99 {
					part[i].Words = words("SELECT 0")
				}
				given++
			}
			return part
		},
		Receive: func(line *argv.Line, r *backend.Reply) bool {
			want := strconv.Itoa(answered/perPart + 1)
			if answered%100 == 99 {
				want = "OK"
			}
			if line.Number != answered || r.Text() != want {
				s.t.Errorf("reply %d is %q, for line %d", answered, r.Text(), line.Number)
			}
			answered++
			return !s.t.Failed()
		},
	})
	if err != nil || answered != parts*perPart {
		s.t.Errorf("%d replies, %v", answered, err)
	}
	err = s.Run(s.t.Context(), backend.Batch{
		Next: backend.Lines(lines("INCR key:1", "INCR key:1", "INCR key:1")...),
		Receive: func(_ *argv.Line, r *backend.Reply) bool {
			peeked, peekErr := s.Peek(s.t.Context(), words("TYPE key:1"))
			conduct, err := s.Describe(s.t.Context(), words("STRLEN key:1"))
			if peekErr != nil || err != nil || peeked.Text() != "string" || !conduct.OnlyReads || r.Peek().Kind != reply.Int {
				s.t.Errorf("asking from within Receive: %q, %v; %v, %v; the reply is %q", peeked, peekErr, conduct, err, r.Reader)
			}
			return true
		},
	})
	if err != nil {
		s.t.Error(err)
	}
	s.want("OK ERR value is not an integer or out of range x", "SET k x", "INCR k", "GET k")
}

func checkStepwise(s subject) {
	s.want("1", "INCR n")
	err := s.Run(s.t.Context(), backend.Batch{
		Next:     backend.Lines(lines("INCR n", "INCR n", "INCR n")...),
		Receive:  func(_ *argv.Line, r *backend.Reply) bool { return r.Text() != "3" },
		Stepwise: true,
	})
	if err != nil {
		s.t.Error(err)
	}
	s.want("3", "GET n")
}

func checkStopping(s subject) {
	s.want("1", "INCR n")
	received := 0
	err := s.Run(s.t.Context(), backend.Batch{
		Next: backend.Lines(lines("INCR n", "INCR n", "INCR n")...),
		Receive: func(*argv.Line, *backend.Reply) bool {
			received++
			return false
		},
	})
	if received != 1 {
		s.t.Errorf("%d replies were given to a receiver that refused the first", received)
	}
	if err == nil {
		s.want("2", "GET n")
	} else if err.Error() != "stopped; 2 more had been sent and may have run" {
		s.t.Error(err)
	}
	s.want("in-step", "ECHO in-step")
}

func checkCancelling(s subject) {
	s.fill("SET %s v", 500)
	for _, purpose := range []backend.Purpose{backend.Step, backend.Bulk, backend.Look} {
		ctx, cancel := context.WithCancel(s.t.Context())
		var last error
		pages := 0
		for _, last = range s.Scan(ctx, keyspace(purpose)) {
			cancel()
			pages++
		}
		cancel()
		if !errors.Is(last, context.Canceled) || pages != 2 {
			s.t.Errorf("purpose %d: yielded %d times, and last %v", purpose, pages, last)
		}
	}
	s.want("in-step", "ECHO in-step")
}

func checkTransactions(s subject) {
	s.want("OK OK QUEUED", "SET name:1 v", "MULTI", "INCR n")
	if got, err := s.Peek(s.t.Context(), words("TYPE name:1")); err != nil || got.Text() != "string" {
		s.t.Errorf("peeked %q, %v", got, err)
	}
	for command, want := range map[string]bool{"GET k": true, "DEL k": false, "NOSUCH k": false} {
		if got, err := s.Describe(s.t.Context(), words(command)); err != nil || got.OnlyReads != want {
			s.t.Errorf("%s only reads: %v, %v", command, got, err)
		}
	}
	if got := s.names(keyspace(backend.Look), nil); fmt.Sprint(got) != "[name:1]" {
		s.t.Errorf("looked at %v", got)
	}
	if err := s.Refresh(); err != nil || !s.InTransaction() {
		s.t.Errorf("the transaction is gone: %v", err)
	}
	s.want("1", "EXEC")
	if s.InTransaction() {
		s.t.Error("the transaction is still open")
	}
	if !s.About().Cluster {
		s.want("OK 0", "SELECT 3", "EXISTS n")
		if got := s.names(keyspace(backend.Bulk), nil); s.DB() != 3 || len(got) > 0 {
			s.t.Errorf("database %d holds %v", s.DB(), got)
		}
	}
}

// names runs a whole iteration, and returns the distinct names in order. It reads each page only
// after calling between, if that is given.
func (s subject) names(query backend.Query, between func(*backend.Page)) []string {
	s.t.Helper()
	found, isOver := map[string]bool{}, false
	for page, err := range s.Scan(s.t.Context(), query) {
		if err != nil || page.Doubt != "" || isOver {
			s.t.Fatalf("got %+v, %v; after the last page: %v", page, err, isOver)
		}
		if between != nil {
			between(page)
		}
		items := redistest.Strings(page.Items)
		if whole := redistest.Strings(page.Reply); len(items) != page.Len || !slices.Equal(whole, append([]string{page.Cursor}, items...)) {
			s.t.Fatalf("the parts of a page disagree: %+v", page)
		}
		for _, name := range items {
			found[name] = true
		}
		isOver = page.Last
	}
	if !isOver {
		s.t.Fatal("no page was the last")
	}
	return slices.Sorted(maps.Keys(found))
}

func checkCommandsBetweenPages(s subject, purpose backend.Purpose) {
	want := s.fill("SET %s v", 600)
	pages := 0
	got := s.names(keyspace(purpose), func(page *backend.Page) {
		pages++
		for _, name := range redistest.Strings(page.Items) {
			s.want("string v", "TYPE "+name, "GET "+name)
		}
		s.want(fmt.Sprint("OK QUEUED ", pages, " OK"), "MULTI", "INCR pages", "EXEC", "SELECT 0")
		if pages == 2 {
			if inner := s.names(keyspace(backend.Bulk), nil); !slices.Equal(inner, want) {
				s.t.Errorf("a scan within a scan found %d of %d keys", len(inner), len(want))
			}
		}
	})
	if !slices.Equal(got, want) || pages < 10 {
		s.t.Errorf("found %d of %d keys in %d pages", len(got), len(want), pages)
	}
}

func checkInKey(s subject, purpose backend.Purpose) {
	want := s.fill("SADD a %s", 600) // On a cluster, a is not on the node that was dialled.
	query := backend.Query{Words: words("SSCAN a 0 COUNT 50"), CursorAt: 2, InKey: true, Purpose: purpose}
	got := s.names(query, func(*backend.Page) { s.want("600 0", "SCARD a", "EXISTS b") })
	if !slices.Equal(got, want) || string(query.Words[2]) != "0" {
		s.t.Errorf("found %d of %d members, and the query is now %q", len(got), len(want), query.Words)
	}
}

func checkRefusals(s subject, purpose backend.Purpose) {
	s.want("OK", "SET k v")
	for want, query := range map[string]backend.Query{
		"ERR syntax error": {Words: words("SCAN 0 COUNT 0"), CursorAt: 1, Purpose: purpose},
		"WRONGTYPE":        {Words: words("HSCAN k 0"), CursorAt: 2, InKey: true, Purpose: purpose},
	} {
		var errs []error
		for _, err := range s.Scan(s.t.Context(), query) {
			errs = append(errs, err)
		}
		refused, ok := errors.AsType[*backend.RefusedError](errors.Join(errs...))
		if len(errs) != 1 || !ok || !strings.HasPrefix(refused.Message, want) {
			s.t.Errorf("%q: got %v", query.Words, errs)
		}
	}
	s.want("v", "GET k")
}

func checkLeavingEarly(s subject, purpose backend.Purpose) {
	s.fill("SET %s v", 300)
	s.want("OK", "WATCH k")
	for range s.Scan(s.t.Context(), keyspace(purpose)) {
		break
	}
	s.want("OK OK QUEUED ", "SET k v", "MULTI", "INCR {k}n", "EXEC") // The watch still holds.
}

// checkGoingOn takes one page at a time, each from an iteration of its own.
func checkGoingOn(s subject) {
	want := s.fill("SET %s v", 300)
	for _, purpose := range []backend.Purpose{backend.Step, backend.Look} {
		var got []string
		query := keyspace(purpose)
		for isOver := false; !isOver; {
			for page, err := range s.Scan(s.t.Context(), query) {
				if err != nil || page.Doubt != "" {
					s.t.Fatalf("got %+v, %v", page, err)
				}
				got = append(got, redistest.Strings(page.Items)...)
				place := page.Place
				query.From, query.Words[1] = &place, []byte(page.Cursor)
				isOver = page.Last
				break
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			s.t.Errorf("purpose %d: found %d of %d keys", purpose, len(got), len(want))
		}
	}
}
