package argv

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

// isCommand knows a few commands, and the least number of words in each.
func isCommand(words [][]byte) bool {
	least, known := map[string]int{"SET": 3, "HSET": 4, "GET": 2, "FLUSHALL": 1, "SELECT": 2, ":ALL": 1}[strings.ToUpper(string(words[0]))]
	return known && len(words) >= least
}

func skipping(in io.Reader) *Reader {
	r := NewReader(in)
	r.SkipBad, r.patience = true, time.Hour
	return r
}

func TestFilesWithLinesToSkip(t *testing.T) {
	for name, want := range map[string]string{
		"pasted-transcript": "1:SET|next-job|flushall 2=reply 3:GET|next-job 4=reply 5:SCAN|0 6=reply 7=reply 8:DBSIZE 9=reply",
		"stray-quote":       "1:HSET|film:1|title|One|id|a1 2=bad 3:HSET|film:3|title|Three|id|a3 4:HSET|film:4|title|Four|id|a4 5:DBSIZE",
		"quote-in-a-word":   "1:SET|k|1 " + fails(2, StrayQuote),
		"unclosed-quote":    "1:SET|k|1 " + fails(2, OpenQuote),
	} {
		script, err := os.ReadFile("testdata/" + name + ".redis")
		if err != nil {
			t.Fatal(err)
		}
		for _, end := range []string{"\n", "\r\n"} {
			if got := summary(readBothWaysWith(t, skipping, strings.ReplaceAll(string(script), "\n", end))); got != want {
				t.Errorf("%s gives %q, want %q", name, got, want)
			}
		}
	}
}

func TestWhatIsSkippedAndWhatStops(t *testing.T) {
	for _, c := range []struct{ script, want string }{
		{"> a\nOK\n\nFLUSHALL", "1:a 2=reply 4:FLUSHALL"},
		{"> a\n# Server\nit's “x” # y\n* item\n\"open\nGET\n'flushall'\n> b", "1:a 3=reply 4=reply 5=reply 6=reply 7=reply 8:b"},
		{"> SET a 'x\ny'\nOK", "1:SET|a|x\ny 3=reply"},
		{"> a\nOK\n flushall", "1:a 2=reply " + fails(3, AmbiguousReply)},
		{"> a\n# note\n2 GET k", "1:a " + fails(3, AmbiguousReply)},
		{"> a\n:all", "1:a " + fails(2, AmbiguousReply)},
		{"> a\nSET k 'x\ny'", "1:a " + fails(2, AmbiguousReply)},
		{"> a\n*1\r\n$1\r\nb\r\n", "1:a " + fails(2, AmbiguousReply)},

		{"SET a \"x\nset b 1\nGET b", "1=bad 2:set|b|1 3:GET|b"},
		{"SET a 'x\n\n# note\nSET b 'y'", "1=bad 4:SET|b|y"},
		{"SET a \"x\nSET b 1\nSET c 'y\nSET d 2\nSET e \"z\nSET f 3", "1=bad 2:SET|b|1 3=bad 4:SET|d|2 5=bad 6:SET|f|3"},
		{"> SET a \"x\n> SET b \"y\"\nOK", "1=bad 2:SET|b|y 3=reply"},
		{"SET a \"\nSET b 1\n\"", "1:SET|a|\nSET b 1\n"},
		{"SET a \"\nSET b 1\n\" c\"d", fails(3, StrayQuote)},
		{"SET a \"x\nSET b", fails(1, OpenQuote)},
		{"SET a \"x\nGET b", fails(1, OpenQuote)},
		{"SET a \"x\nSET b \"y", fails(1, LateQuote)},
		{"SET a \"x", fails(1, OpenQuote)},
		{"SELECT \"1\nSELECT 2", fails(1, OpenQuote)},

		{"SET a O'Brien", "1=bad"},
		{"SET a O'Brien\nSET b O'Hara\nSET c 'x y'\nSET d \"dogs' home\"", "1=bad 2=bad 3:SET|c|x y 4:SET|d|dogs' home"},
		{"SET a O'Brien\nSET b 5\"\nHSET c 'x' y O'Hara", "1=bad 2=bad 3=bad"},
		{"SET a \"x\nSET b 1\nSET c O'Brien\nGET c", "1=bad 2:SET|b|1 3=bad 4:GET|c"},
		{"SET a x='\nFLUSHALL\ndon't\nend' EX 5", fails(1, StrayQuote)},
		{"SET a x=\"\nFLUSHALL\n# end\"", fails(1, StrayQuote)},
		{"SET a O'Brien\nSET b 5\"\nFLUSHALL\n\"", "1=bad " + fails(2, StrayQuote)},
		{"auth it's\nFLUSHALL", fails(1, StrayQuote)},
		{"2 \"SELECT\" 1'\nFLUSHALL", fails(1, StrayQuote)},
		{"SELECT'1\nFLUSHALL", fails(1, StrayQuote)},
		{"WATCH it's\nFLUSHALL", fails(1, StrayQuote)},
		{":each it's DEL {key}\nFLUSHALL", fails(1, StrayQuote)},
		{"SET a 'b'c\nSET a 1", fails(1, TextAfterQuote)},
	} {
		if got := summary(readBothWaysWith(t, skipping, c.script)); got != c.want {
			t.Errorf("%q gives %q, want %q", c.script, got, c.want)
		}
	}
}

// Skipping changes nothing up to the first syntax error, and then reads as if that line were blank.
func TestSkippingALineLeavesTheOthersAsTheyWere(t *testing.T) {
	pieces := []string{"\nSET a b", "\nSET a b", "\nSET a ", "\n", " ", `"`, "'", ` "x"`, " 'x", ` "x`, "x", `\`}
	random, skipped := rand.New(rand.NewPCG(7, 8)), 0
	for range 1500 {
		script := draw(random, pieces, 14)
		got, err := readBothWaysWith(t, skipping, script)
		lines := strings.SplitAfter(script, "\n")
		for i, s := range got {
			if s.kind != Bad {
				continue
			}
			if before, err := readAll(NewReader(strings.NewReader(strings.Join(lines, "")))); err == nil || len(before) != i {
				t.Fatalf("%q: line %d is skipped, but is no syntax error", script, s.number)
			}
			lines[s.number-1], got[i] = "\n", statement{number: s.number, repeat: 1, kind: Blank}
			skipped++
		}
		want, wantErr := readAll(NewReader(strings.NewReader(strings.Join(lines, ""))))
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(err, wantErr) {
			t.Fatalf("%q gives %s, want %s", script, summary(got, err), summary(want, wantErr))
		}
	}
	if skipped < 100 {
		t.Errorf("only %d lines were skipped", skipped)
	}
}

func TestLongScriptAfterAnApostropheIsWhole(t *testing.T) {
	const n = 1024
	t.Setenv("TMPDIR", t.TempDir())
	reader := skipping(iotest.OneByteReader(strings.NewReader("SET a O'Brien\n" + strings.Repeat("GET a\n", n))))
	reader.held.Limit = n // so that it turns to a file
	got, err := readAll(reader)
	if err != nil || len(got) != n+1 || got[n].text != "GET a" {
		t.Errorf("got %d lines, %v", len(got), err)
	}
}

func TestApostropheInAConversationStopsAndDoesNotWait(t *testing.T) {
	in, out := io.Pipe()
	defer func() { _ = out.Close() }()
	go fmt.Fprint(out, "GET a\nSET a O'Brien\nFLUSHALL\n")
	r := skipping(in)
	r.patience = time.Millisecond
	if got := summary(readAll(r)); got != "1:GET|a "+fails(2, StrayQuote) {
		t.Errorf("got %q", got)
	}
}

func TestFailedReadAfterAnApostropheRunsNothingMore(t *testing.T) {
	got, err := readAll(skipping(io.MultiReader(strings.NewReader("SET a x='\nFLUSHALL\n"), iotest.ErrReader(os.ErrClosed))))
	if len(got) != 0 || !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %+v, %v", got, err)
	}
}
