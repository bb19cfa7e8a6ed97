package conformance

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
)

var update = flag.Bool("update", false, "rewrite the files that tests generate or record from a real Redis")

// embedded is a session that is called like a test client of Redis.
type embedded struct {
	*commands.Session
	resp3 bool
}

func newEmbedded(now func() time.Time) *embedded {
	return &embedded{Session: commands.NewSession(engine.New(dict.DefaultSeed, now))}
}

func (e *embedded) Do(words ...string) reply.Reader {
	out, copied := reply.Buffer{RESP3: e.resp3}, argv.Words(words...)
	e.Session.Do(copied, &out)
	e.resp3 = out.RESP3
	for _, word := range copied { // Callers reuse their words, so nothing may depend on them afterwards.
		clear(word)
	}
	return out.Reader()
}

// expect runs a line of plain words, and checks the start of its reply.
func (e *embedded) expect(t testing.TB, line, want string) {
	t.Helper()
	if got := string(e.Do(strings.Fields(line)...)); !strings.HasPrefix(got, want) {
		t.Fatalf("%.200s: got %.200q, want %q", line, got, want)
	}
}

// keepCurrent checks that a file has these contents, or with -update makes it so.
func keepCurrent(t *testing.T, path, contents string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(contents), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || string(stored) != contents {
		t.Errorf("%s is out of date (%v): run go test ./commands/conformance -run '^%s$' -update", path, err, t.Name())
	}
}
