package repl

import (
	"testing"
	"time"

	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/session"
)

func TestAMarkIsOfTheMomentThatItIsSet(t *testing.T) {
	now := time.Unix(2e9, 0)
	d := newDriver(t, highlight.Raw)
	d.Home = session.NewWorkspace(backend.NewEmbedded(engine.New(dict.DefaultSeed, func() time.Time { return now }), false))
	d.run("SET brief x EX 10\nSET lasting x EX 100")
	now = now.Add(time.Minute)
	d.run(":mark")
	now = now.Add(time.Hour)
	d.run(":rewind")
	if got := d.run("EXISTS brief\nTTL lasting"); got != "0\n40\n" {
		t.Errorf("a minute after they were set, EXISTS and TTL give %q", got)
	}
}
