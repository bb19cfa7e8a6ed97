package remote

import (
	"slices"
	"strings"
	"testing"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A tester is a client under test. Replies are shown as wire text with spaces for line ends.
type tester struct {
	*Client
	t *testing.T
}

func dial(t *testing.T, options Options) tester {
	t.Helper()
	client, err := Dial(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return tester{client, t}
}

func start(t *testing.T) (tester, *redistest.Client) {
	t.Helper()
	server := redistest.Start(t)
	return dial(t, Options{Socket: server.Socket}), server.Dial(t)
}

func split(line string) [][]byte { return argv.Words(strings.Fields(line)...) }

func show(r reply.Reader) string { return strings.Join(strings.Fields(string(r)), " ") }

func lines(script ...string) []argv.Line {
	parsed := make([]argv.Line, len(script))
	for i, line := range script {
		parsed[i].Words = split(line)
	}
	return parsed
}

// run runs a script as one batch, and returns the replies, each followed by its note.
func (s tester) run(script ...string) (replies []string, err error) {
	err = s.Run(s.t.Context(), backend.Batch{
		Next: backend.Lines(lines(script...)...),
		Receive: func(_ *argv.Line, r *backend.Reply) bool {
			replies = append(replies, joinNotes(show(r.Reader), r.Note))
			return true
		},
	})
	return replies, err
}

func (s tester) try(line string) (string, error) {
	replies, err := s.run(line)
	return strings.Join(replies, "\n"), err
}

// check runs steps of the form "command => start of its reply", as one batch.
func (s tester) check(steps ...string) {
	s.t.Helper()
	script, wanted := make([]string, len(steps)), make([]string, len(steps))
	for i, step := range steps {
		script[i], wanted[i], _ = strings.Cut(step, " => ")
	}
	replies, err := s.run(script...)
	if err != nil || len(replies) != len(steps) {
		s.t.Fatalf("%d replies to %d commands from %s: %v", len(replies), len(steps), script[0], err)
	}
	for i, got := range replies {
		if !strings.HasPrefix(got, wanted[i]) {
			s.t.Errorf("%s: got %q, want %q", script[i], got, wanted[i])
		}
	}
}

// A walked is the outcome of an iteration.
type walked struct {
	names []string // sorted, each once
	doubt string
	stale string
	notes string
	err   error
}

var purposes = map[string]backend.Purpose{"step": backend.Step, "bulk": backend.Bulk}

// walk scans the keyspace. meanwhile, if given, is called after the first page.
func (s tester) walk(purpose backend.Purpose, meanwhile func()) walked {
	return s.iterate(backend.Query{Words: split("SCAN 0 COUNT 100"), CursorAt: 1, Purpose: purpose}, meanwhile)
}

func (s tester) iterate(query backend.Query, meanwhile func()) (w walked) {
	for page, err := range s.Scan(s.t.Context(), query) {
		if err != nil {
			w.err = err
			break
		}
		w.names = append(w.names, redistest.Strings(page.Items)...)
		w.doubt = page.Doubt
		w.stale = page.Stale
		w.notes = joinNotes(w.notes, page.Note)
		if meanwhile != nil {
			meanwhile()
			meanwhile = nil
		}
	}
	slices.Sort(w.names)
	w.names = slices.Compact(w.names)
	return w
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want %q in it", err, part)
		}
	}
}
