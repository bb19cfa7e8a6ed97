package repl

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/backend/remote"
	"scansh/repl/console/term"
	"scansh/repl/output"
)

// A driver feeds a shell a few lines at a time.
type driver struct {
	*REPL
	t              testing.TB
	stdout, stderr strings.Builder
}

// sampleWalk leaves a walk open.
const sampleWalk = ":for 1..20 SET user:{i} x\nSCAN 0 COUNT 3\n"

func newDriver(t testing.TB, format highlight.Format) *driver {
	d := &driver{t: t}
	d.REPL = New(d.config(format))
	return d
}

func (d *driver) config(format highlight.Format) Config {
	printer := highlight.Printer{Format: format, Delimiter: "\n", Terminator: "\n"}
	return Config{
		Options: output.Options{Stdout: &d.stdout, Stderr: &d.stderr, Printer: printer},
		Seed:    dict.DefaultSeed, RESP3: format == highlight.JSON,
	}
}

// connect replaces the shell with one on a server.
func (d *driver) connect(server *redistest.Server, format highlight.Format) {
	d.t.Helper()
	client, err := remote.Dial(d.t.Context(), remote.Options{Socket: server.Socket, RESP3: format == highlight.JSON})
	if err != nil {
		d.t.Fatal(err)
	}
	d.REPL = On(client, d.config(format))
}

// sitAtPrompt makes the shell print as it would for someone at a terminal.
func (d *driver) sitAtPrompt(interrupt <-chan struct{}) {
	d.Out = d.Out.AtPrompt(new(term.Terminal), interrupt)
}

// run returns what the lines print.
func (d *driver) run(lines string) string {
	d.t.Helper()
	d.stdout.Reset()
	if err := errors.Join(d.RunScript(d.t.Context(), "test", strings.NewReader(lines)), d.Out.Flush()); err != nil {
		d.t.Fatalf("%s: %v\n%s", lines, err, &d.stderr)
	}
	return d.stdout.String()
}

// ask decodes the last value that the lines print.
func ask[T any](d *driver, lines string) (value T) {
	d.t.Helper()
	printed := strings.TrimSpace(d.run(lines))
	if err := json.Unmarshal([]byte(printed[strings.LastIndex(printed, "\n")+1:]), &value); err != nil {
		d.t.Fatalf("%s printed %s: %v", lines, printed, err)
	}
	return value
}

func TestShellCommandExamplesRun(t *testing.T) {
	for _, command := range newDriver(t, highlight.Raw).Commands {
		t.Run(command.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("XDG_STATE_HOME", t.TempDir())
			d := newDriver(t, highlight.JSON)
			for line := range strings.Lines(d.run(command.Example)) {
				if !json.Valid([]byte(line)) {
					t.Errorf("not one JSON value: %s", line)
				}
			}
			if d.Failed() || !strings.Contains(command.Example, command.Name) {
				t.Errorf("the example fails, or does not use the command:\n%s\n%s", command.Example, &d.stderr)
			}
		})
	}
}

func TestShellCommandMistakesSayWhatToType(t *testing.T) {
	for lines, want := range map[string]string{
		":next":                           "SCAN 0",
		":skip":                           "SCAN 0",
		":all":                            "SCAN 0",
		":report":                         "SCAN 0",
		":why a":                          "SCAN 0",
		"SCAN 0\n:next":                   "SCAN 0 starts another",
		sampleWalk + "SELECT 2\n:next":    "SELECT 0",
		sampleWalk + "MULTI\n:all":        "EXEC or DISCARD",
		sampleWalk + ":next 0":            ":next 2",
		sampleWalk + ":all now":           "takes no arguments",
		":why":                            ":why user:7",
		":cursor -1":                      ":cursor 6",
		":match":                          ":match pattern [name]",
		":buckets nothing":                ":buckets alone",
		"SET s 1\n:buckets s t":           "[key [name]]",
		":rehash":                         ":rehash pause",
		":rehash step":                    ":rehash pause",
		":rehash pause 2":                 ":rehash pause",
		":order up":                       ":order plain",
		":seed xyz":                       "hexadecimal",
		":clock -5":                       ":clock +61",
		":clock nan":                      ":clock +61",
		":clock +1e300":                   "year 9999",
		":rewind":                         ":mark",
		":for 1-5 PING":                   ":for 1..100",
		":for 5..1 PING":                  "1..5",
		":for 1..5 :next":                 ":next 5",
		":each *":                         ":each session:*",
		"SET k2 x\n:for 1..5 INCR k{i}":   "stopped at INCR k2, after 1 command",
		":save two words":                 "double quotes",
		":save no/such/file":              "cannot save to no/such/file",
		":nxet":                           "HELP @shell",
		":for 1..2 AUHT hunter2 password": "(redacted)",
	} {
		d := newDriver(t, highlight.JSON)
		got := ask[struct {
			Error   bool
			Message string
		}](d, lines)
		if !got.Error || !strings.Contains(got.Message, want) || strings.Contains(got.Message, "hunter2") {
			t.Errorf("%q answered %q, which should mention %q", lines, got.Message, want)
		}
	}
}
