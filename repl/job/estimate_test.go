package job

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/backend/remote"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

var clusterSamples = flag.Int("cluster-samples", 4, "how many samples to draw from each cluster; 200 takes minutes")

func dial(t *testing.T, options remote.Options) backend.Backend {
	client, err := remote.Dial(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func TestIntervalsHoldOnTheEngine(t *testing.T) {
	for _, model := range []dict.Model{dict.Redis, dict.Valkey} {
		e := engine.New(dict.Seed([]byte("sixteen bytes ok")), time.Now)
		e.SetModel(model)
		checkIntervals(t, backend.NewEmbedded(e, false), 200)
	}
}

func TestIntervalsHoldOnAServer(t *testing.T) {
	for _, program := range []string{"redis-server", "valkey-server"} {
		t.Run(program, func(t *testing.T) {
			checkIntervals(t, dial(t, remote.Options{Socket: redistest.StartProgramPinned(t, program).Socket}), 200)
		})
	}
}

func TestIntervalsHoldOnACluster(t *testing.T) {
	for _, program := range []string{"redis-server", "valkey-server", redistest.Redis62} { // The last has no slot in its cursors.
		t.Run(program, func(t *testing.T) {
			port, _ := strconv.Atoi(redistest.StartCluster(t, redistest.ClusterPlan{Program: program}).Primaries[0].Port)
			checkIntervals(t, dial(t, remote.Options{Host: "127.0.0.1", Port: port}), *clusterSamples)
		})
	}
}

// checkIntervals samples data with both traps: a heavy hash tag, and a delete that was interrupted.
func checkIntervals(t *testing.T, b backend.Backend, samples int) {
	const spread, tagged, others = 20_000, 6000, 34_000
	sampleSeed = rand.New(rand.NewPCG(1, 2)).Uint64
	t.Cleanup(func() { sampleSeed = rand.Uint64 })
	var lines []argv.Line
	for prefix, n := range map[string]int{"a:": spread, "a:{heavy}:": tagged, "b:": others} {
		for i := range n {
			lines = append(lines, argv.Line{Words: argv.Words("SET", prefix+strconv.Itoa(i), "x")})
		}
	}
	runAll(t, b, lines)
	want := spread + tagged - deleteFirstPage(t, b, "SCAN", "0", "COUNT", "5000", "MATCH", "a:*")

	var printed bytes.Buffer
	out := output.New(output.Options{Stdout: &printed, Stderr: io.Discard, Printer: highlight.Printer{Format: highlight.JSON}})
	s := &session.Session{Workspace: session.NewWorkspace(b), Out: out, Tally: new(session.Tally)}
	held, widths := 0, 0
	for range samples {
		var e prose.Estimate
		err := errors.Join(Count(t.Context(), s, &Selection{Pattern: new("a:*")}, 0.01), out.Flush(), json.NewDecoder(&printed).Decode(&e))
		if err != nil || e.Share != 0.01 || e.Estimate < want/4 || e.Estimate > want*2 { // over 7 standard deviations
			t.Fatalf("got %+v for %d keys: %v", e, want, err)
		}
		if e.Low <= want && want <= e.High {
			held++
		}
		widths += e.High - e.Low
	}
	t.Logf("%d of %d intervals held %d, and were %d wide on average", held, samples, want, widths/samples)
	widest := want * 3 / 4
	if !b.About().SlotInCursor { // Keys are then drawn one by one, so the count is binomial.
		widest = int(1.2 * 2 * 1.96 * math.Sqrt(float64(want)/0.01))
	}
	if samples >= 200 && held < samples*9/10 || widths/samples > widest {
		t.Fail()
	}
}

func runAll(t *testing.T, b backend.Backend, lines []argv.Line) {
	receive := func(_ *argv.Line, r *backend.Reply) bool { return !r.IsError() }
	if err := b.Run(t.Context(), backend.Batch{Next: backend.Lines(lines...), Receive: receive}); err != nil {
		t.Fatal(err)
	}
}

func deleteFirstPage(t *testing.T, b backend.Backend, words ...string) (deleted int) {
	var lines []argv.Line
	for page, err := range b.Scan(t.Context(), backend.Query{Words: argv.Words(words...), CursorAt: 1}) {
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range redistest.Strings(page.Items) {
			lines = append(lines, argv.Line{Words: argv.Words("DEL", name)})
		}
		break
	}
	runAll(t, b, lines)
	return len(lines)
}
