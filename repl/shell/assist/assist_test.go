package assist

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/commands/redact"
	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/backend/remote"
	"scansh/repl/output/prose"
)

// testShell answers from a backend, and counts the pages that are asked for.
type testShell struct {
	counted countingBackend
	next    string
	home    string
}

type countingBackend struct {
	backend.Backend
	pages int
}

func (b *countingBackend) Scan(ctx context.Context, query backend.Query) iter.Seq2[*backend.Page, error] {
	return func(yield func(*backend.Page, error) bool) {
		for page, err := range b.Backend.Scan(ctx, query) {
			b.pages++
			if !yield(page, err) {
				return
			}
		}
	}
}

func (s *testShell) Backend() backend.Backend { return &s.counted }

func (s *testShell) NextCall() [][]byte { return wordsOf(s.next) }

func (s *testShell) ExpandHome(path string) (string, error) {
	return strings.Replace(path, "~", s.home, 1), nil
}

func (s *testShell) run(line string) (answer reply.Reader) {
	receive := func(_ *argv.Line, r *backend.Reply) bool {
		answer = bytes.Clone(r.Reader)
		return true
	}
	_ = s.counted.Run(context.Background(), backend.Batch{Next: backend.Lines(argv.Line{Words: wordsOf(line)}), Receive: receive})
	return answer
}

func wordsOf(line string) (words [][]byte) {
	split, _ := argv.Split([]byte(line))
	for _, word := range split {
		words = append(words, word.Value)
	}
	return words
}

func setUp(lines ...string) (*Assistant, *testShell) {
	shell := &testShell{counted: countingBackend{Backend: backend.NewEmbedded(engine.New(dict.Seed{}, time.Now), false)}}
	for _, line := range lines {
		shell.run(line)
	}
	return New(shell, &prose.Painter{Width: 200}, []Entry{
		{Name: ":for", Syntax: "range command...", Group: "shell"},
		{Name: ":load", Syntax: "file", Group: "shell"},
		{Name: ":rehash", Syntax: "(PAUSE|STEP [count]|RESUME)", Group: "shell"},
		{Name: "HELP", Syntax: "[topic]", Group: "shell"},
	}), shell
}

// The handlers and the lines of syntax are written apart, and could drift.
func TestEverySyntaxFitsItsExampleAndArity(t *testing.T) {
	a, _ := setUp()
	for _, command := range commands.All() {
		syntax, err := grammar.Parse(command.Syntax)
		if err != nil {
			t.Fatal(err)
		}
		least := len(strings.Fields(command.Name))
		for m := syntax.Match(); !m.Complete(); least++ {
			next := m.Next()[len(m.Next())-1]
			if next.Role != grammar.Keyword {
				next.Name = "1"
			}
			if m.Take([]byte(next.Name)).Role == grammar.Mistake || least > 20 {
				t.Fatalf("%s %s cannot be completed", command.Name, command.Syntax)
			}
		}
		if least < command.Arity || least < -command.Arity || command.Arity > 0 && least != command.Arity {
			t.Errorf("%s %s needs %d words, but its arity is %d", command.Name, command.Syntax, least, command.Arity)
		}
		for line := range strings.Lines(command.Example) {
			words, _ := argv.Split([]byte(line))
			if r, roles := a.read(words); slices.Contains(roles, grammar.Mistake) || !r.matcher.Complete() {
				t.Errorf("%q does not fit %s", line, r.entry.usage())
			}
		}
	}
}

func TestPaint(t *testing.T) {
	a, _ := setUp()
	mark := func(letter string) highlight.Style { return highlight.Style{Open: letter} }
	a.painter.Palette = highlight.Palette{
		Command: mark("C"), Option: mark("O"), Key: mark("K"), Cursor: mark("U"), Glob: mark("G"),
		String: mark("S"), Number: mark("N"), Bad: mark("!"), Faint: mark("F"),
	}
	for _, c := range [][2]string{
		{`hscan h 0 MATCH "a*[bc]" count 5`,
			`CCCCC K U OOOOO KKGGGGGK OOOOO N`},
		{`SCNA 0`,
			`!!!! N`},
		{`SCAN x CONT 1 MAT`,
			`CCCC ! !!!! ! SSS`},
		{`SET k "a"b c`,
			`CCC K !!!!!!`},
		{`SET k "open`,
			`CCC K SSSSS`},
		{`:for 1..3 CONFIG GET x`,
			`CCCC NNNN CCCCCC CCC S`},
		{`3 INCR n`,
			`N CCCC K`},
		{`HELLO 3 AUTH ann pw`,
			`CCCCC N OOOO *** **`},
		{`ACL SETUSER x on <pw !00`,
			`CCC SSSSSSS S SS *** ***`},
		{`# GET`,
			`FFFFF`},
	} {
		got := bytes.Repeat([]byte(" "), len(c[0]))
		for _, span := range a.Paint([]byte(c[0])) {
			if span.Secret {
				span.Style.Open = "*"
			}
			copy(got[span.Start:], strings.Repeat(span.Style.Open, span.End-span.Start))
		}
		if string(got) != c[1] {
			t.Errorf("\n     %s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestHint(t *testing.T) {
	a, _ := setUp()
	for line, want := range map[string]string{
		"":                   "",
		"GET":                " key",
		"GET k":              "",
		"hgeta":              "ll key",
		"HGETA":              "LL key",
		"SSCAN s ":           "cursor [MATCH pattern] [COUNT count]",
		"SSCAN s 0 count 5":  " [MATCH pattern]",
		"SSCAN s 0 CO":       "UNT count [MATCH pattern]",
		"CONFIG ":            "GET|SET",
		":for 1..3 GET ":     "key",
		"SCNA ":              "",
		`SET k "still open `: "",
	} {
		if got := a.Hint([]byte(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestComplete(t *testing.T) {
	a, shell := setUp(`MSET user:1 a user:2 b "my key" c "my kid" d a*b e axb f é1 g è2 h "\x1b[2J" i`,
		"HSET user:h name Ada nick A", "SADD user:s red", "ZADD user:z 1 one", "XADD events 1 kind login")
	shell.next, shell.home = "HSCAN user:h 12 COUNT 1", t.TempDir()
	for _, dir := range []string{"my dir", "my dir/inner", ".hidden"} {
		if err := os.Mkdir(filepath.Join(shell.home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{ // the common part, then the candidates
		"hsc":                     "HSCAN|HSCAN ",
		"config g":                "GET|GET ",
		"CONFIG GET maxm":         "maxmemory|maxmemory ",
		":reh":                    ":rehash|:rehash ",
		":rehash P":               "pause|pause ",
		"SCAN 0 COUNT 1 ":         "|MATCH |TYPE ",
		"SCAN 0 TYPE H":           "hash|hash ",
		"SCAN 0 TYPE stre":        "stream|stream ",
		"XLEN ":                   "events|events ",
		"XADD events * ":          "",
		"HTTL user:h FIELDS 1 ni": "nick|nick ",
		"GET u":                   "user:|user:1 |user:2 ",
		"DEL user:":               "|user:1 |user:2 |user:h |user:s |user:z ",
		":for 1..2 HGETALL ":      "user:h|user:h ",
		"GET m":                   `"my k|"my key" |"my kid" `,
		`GET 'my ke`:              `"my key|"my key" `,
		"GET a*":                  "a*b|a*b ",
		`GET "\xc3`:               "|è2 |é1 ",
		`GET "\x1b`:               `"\x1b[2J|"\x1b[2J" `,
		"HGET user:h n":           "|name |nick ",
		"HGET user:s ":            "",
		"SREM user:s ":            "red|red ",
		"ZSCORE user:z ":          "one|one ",
		"HSCAN user:h ":           "12|12 ",
		"HSCAN other ":            "0|0 ",
		"SCAN ":                   "0|0 ",
		"HELP @ha":                "@hashes|@hashes ",
		":load ~/":                `"~/my dir|"~/my dir/`,
		`:load "~/my dir/`:        `"~/my dir/inner|"~/my dir/inner/`,
		"GET user:1 and-so-on u":  "",
	} {
		c := a.Complete([]byte(line), len(line))
		got := []string{c.Common}
		for _, candidate := range c.Candidates {
			got = append(got, candidate.Text)
		}
		if strings.Join(got, "|") != want || c.Partial != "" {
			t.Errorf("%q: got %q %s, want %q", line, strings.Join(got, "|"), c.Partial, want)
		}
	}
}

func TestTabIsBoundedAndGoesOn(t *testing.T) {
	a, shell := setUp("DEBUG POPULATE 120000")
	line := []byte("GET key:")
	if c := a.Complete(line, len(line)); c.Partial == "" || c.Common != "" || shell.counted.pages != 1 {
		t.Errorf("%d calls gave %q and %q", shell.counted.pages, c.Common, c.Partial)
	}
	line, tabs := []byte("GET absent"), 0
	for partial := true; partial && tabs < 200; tabs++ {
		shell.counted.pages = 0
		partial = a.Complete(line, len(line)).Partial != ""
		if shell.counted.pages > callsPerTab {
			t.Fatalf("one Tab made %d calls", shell.counted.pages)
		}
	}
	if tabs < 3 || tabs == 200 {
		t.Errorf("the search ended after %d Tabs", tabs)
	}
}

func TestAdvise(t *testing.T) {
	a, shell := setUp("HSET h f v")
	const scan = "SCAN cursor [MATCH pattern] [COUNT count] [TYPE type]\n"
	for line, want := range map[string]string{
		"SCNA 0":        "did you mean SCAN?",
		"rehash":        "did you mean :rehash?",
		"AUHT secret":   "did you mean AUTH?",
		"frobnicate":    "HELP lists the commands",
		"CONFIG GTE x":  "did you mean GET?",
		"CONFIG":        "CONFIG GET|SET",
		"SCAN 0 5":      scan + "did you mean COUNT 5?",
		"SCAN 0 user:*": scan + "did you mean MATCH user:*?",
		"SCAN 0 hash":   scan + "did you mean TYPE hash?",
		"SCAN 0 MACH x": scan + "did you mean MATCH?",
		"SCAN 0 COUNT":  scan + "missing: count",
		"SCAN user:*":   scan + "a cursor is 0, or the number that the last call returned",
		"GET a b":       "GET key\nthere is no place for b. Quote a value that has spaces",
		"FLUSHDB today": "FLUSHDB [ASYNC|SYNC]\ntoday is not one of its options",
		"HTTL h f":      "HTTL key FIELDS numfields field [field ...]\nwrite FIELDS and their number before the fields, as in FIELDS 1 f",
		"GET h":         "h is a hash. HSCAN h 0 reads it",
		"HINCRBY h f 1": "",
	} {
		advice := a.Advise(wordsOf(line), string(shell.run(line).Peek().Text))
		if got := strings.TrimSpace(strings.ReplaceAll(advice, "\n  ", "\n")); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestLearnFromServer(t *testing.T) {
	a, shell := setUp()
	server, err := remote.Dial(t.Context(), remote.Options{Socket: redistest.Start(t).Socket})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	shell.counted.Backend = server
	a.LearnFromServer()
	for _, entry := range a.entries {
		if _, err := grammar.Parse(entry.Syntax); err != nil {
			t.Errorf("%s: %v", entry.Name, err)
		}
	}
	for _, command := range commands.All() {
		for line := range strings.Lines(command.Example) {
			words, _ := argv.Split([]byte(line))
			if _, roles := a.read(words); slices.Contains(roles, grammar.Mistake) {
				t.Errorf("%q is marked as a mistake", line)
			}
		}
	}
	if help, err := a.Help(wordsOf("get")); err != nil || !strings.Contains(help.Text, "Since 1.0.0. O(1)\nExample:") {
		t.Errorf("HELP GET gave %q, %v", help.Text, err)
	}
	for line, want := range map[string]string{
		"XRANGE s ":       "start end [COUNT count]",
		"client setname ": "connection-name",
		"SCAN 0 ":         "[MATCH pattern] [COUNT count] [TYPE type]",
		"DEL ":            "key [key ...]",
	} {
		if got := a.Hint([]byte(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func BenchmarkTyping(b *testing.B) {
	for _, keys := range []int{100_000, 1_000_000} {
		a, _ := setUp(fmt.Sprint("DEBUG POPULATE ", keys))
		b.Run(fmt.Sprint("keystroke/", keys), func(b *testing.B) {
			line := []byte("HSCAN key:1 0 MATCH n* CO")
			for b.Loop() {
				a.Paint(line)
				a.Hint(line)
			}
		})
		for _, c := range [][2]string{{"common", "GET key:"}, {"rare", "GET key:1234"}, {"absent", "GET x"}} {
			b.Run(fmt.Sprint("tab-", c[0], "/", keys), func(b *testing.B) {
				for b.Loop() {
					a.Forget()
					a.Complete([]byte(c[1]), len(c[1]))
				}
			})
		}
	}
}

func (*testShell) Masker() redact.Masker { return func([]byte) (int, bool) { return 1, true } }
