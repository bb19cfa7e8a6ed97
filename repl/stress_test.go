package repl

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/job"
)

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestLongCommandsCanBeInterrupted(t *testing.T) {
	for _, line := range []string{"DEBUG POPULATE 100000 new", "KEYS *", ":for 1..100000 SET new:{i} x"} {
		d := newDriver(t, highlight.JSON)
		d.run("DEBUG POPULATE 1000")
		err := d.RunWords(&countdown{t.Context(), 102}, argv.Words(strings.Fields(line)...), 1)
		if size := ask[int](d, "DBSIZE"); !errors.Is(err, context.Canceled) || size > 1100 {
			t.Errorf("%s: %v, with %d keys", line, err, size)
		}
		if line[0] == ':' && !strings.Contains(d.stderr.String(), "stopped after 100 commands") {
			t.Errorf("%s does not say how far it came: %s", line, &d.stderr)
		}
	}
}

func TestAnInterruptLeavesNoTransactionHalfRun(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run("MULTI\nDEBUG POPULATE 1000")
	if err := d.RunWords(&countdown{t.Context(), 2}, argv.Words("EXEC"), 1); err != nil || ask[int](d, "DBSIZE") != 1000 {
		t.Errorf("%v, with %s keys", err, d.run("DBSIZE"))
	}
}

func TestAnInterruptCutsOnlyAHugeReplyShort(t *testing.T) {
	pressed := make(chan struct{})
	close(pressed)
	for _, format := range []highlight.Format{highlight.Pretty, highlight.Raw} {
		d := newDriver(t, format)
		d.run("DEBUG POPULATE 50000")
		d.sitAtPrompt(pressed)
		for line, cut := range map[string]bool{"KEYS *": true, "SCAN 0 COUNT 50000": true, "KEYS key:1??": false} {
			if got := d.run(line); strings.Contains(got, "\ninterrupted; the rest of the reply is not shown\n") != cut || len(got) > 128<<10 {
				t.Errorf("%s printed %d bytes, ending in %q", line, len(got), got[len(got)-100:])
			}
		}
	}
}

func TestRawScanKeepsANameOnOneLine(t *testing.T) {
	for terminator, want := range map[string]string{"\n": `"s:a\nkeep"` + "\n", ";": "s:a\nkeep;"} {
		d := &driver{t: t}
		config := d.config(highlight.Raw)
		config.Printer.Terminator = terminator
		d.REPL = New(config)
		d.run(`SET "s:a\nkeep" 1`)
		d.stdout.Reset()
		if err := errors.Join(d.PrintKeys(t.Context(), &job.Selection{}), d.Out.Flush()); err != nil || d.stdout.String() != want {
			t.Errorf("got %q, %v; want %q", &d.stdout, err, want)
		}
	}
}

// FuzzShell runs whole scripts. None may panic, drive the terminal, or spoil the JSON.
func FuzzShell(f *testing.F) {
	for _, command := range newDriver(f, highlight.Raw).Commands {
		f.Add(command.Example)
	}
	f.Add("MSET \"\\x1b[2J\" 1 \"\\xc2\\x9b\" 2\nSCAN 0 COUNT 1 MATCH \"*\\x1b*\"\n:buckets\n:why \"\\x1b[2J\"\n:match \"[\\a-z]\" \"\\a\"\n:report")
	f.Add(":rehash pause\n:for 1..9 SET k{i} x PX 900\nRPUSH l a b\nSCAN 0 COUNT 1\nMULTI\nLPOP l\n:mark\n:seed 7\nEXEC\n:clock +1\n:rewind\nEXEC\n:all\n:why k1")
	// Files are out of bounds, and so are counts that would take long. Quotes or UTF-16 could hide a name.
	unsafe := regexp.MustCompile(`(?i)save|load|lesson|present|:\S*["']|\\x3a|\d{5}|\x00`)
	f.Fuzz(func(t *testing.T, script string) {
		if len(script) > 2000 || unsafe.MatchString(script) {
			t.Skip()
		}
		for _, format := range []highlight.Format{highlight.Pretty, highlight.JSON} {
			d := newDriver(t, format)
			d.Echo, d.Home.Engine().MaxMemory = true, 8<<20
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			_ = d.RunScript(ctx, "test", strings.NewReader(script)) // Most scripts are wrong.
			cancel()
			_ = d.Out.Flush()
			shown := d.stderr.String()
			if format == highlight.Pretty {
				shown += d.stdout.String()
			}
			if strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) || !utf8.ValidString(shown) {
				t.Errorf("unescaped bytes in %q", shown)
			}
			for line := range strings.Lines(d.stdout.String()) {
				if format == highlight.JSON && !json.Valid([]byte(line)) {
					t.Errorf("not one JSON value: %s", line)
				}
			}
		}
	})
}
