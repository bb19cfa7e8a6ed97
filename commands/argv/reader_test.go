package argv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// A statement is a Line that owns its memory.
type statement struct {
	number, repeat int
	kind           Kind
	text           string
	words          []string
}

func own(line Line) statement {
	s := statement{number: line.Number, repeat: line.Repeat, kind: line.Kind, text: string(line.Text)}
	for _, word := range line.Words {
		s.words = append(s.words, string(word))
	}
	return s
}

// readAll looks at each batch only after filling the next, as a caller with two of them may.
func readAll(r *Reader) ([]statement, error) {
	r.Unsplit = func(name []byte) bool { return string(name) == ":load" }
	r.IsCommand = isCommand
	var all []statement
	for current, next := new(Batch), new(Batch); ; current, next = next, current {
		err := r.Read(next)
		for _, line := range current.Lines {
			all = append(all, own(line))
		}
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
	}
}

// readBothWays checks that how the input is cut up makes no difference.
func readBothWays(t *testing.T, script string) ([]statement, error) {
	t.Helper()
	return readBothWaysWith(t, NewReader, script)
}

func readBothWaysWith(t *testing.T, newReader func(io.Reader) *Reader, script string) ([]statement, error) {
	t.Helper()
	whole, err := readAll(newReader(iotest.DataErrReader(strings.NewReader(script))))
	trickled, trickledErr := readAll(newReader(iotest.OneByteReader(strings.NewReader(script))))
	if !reflect.DeepEqual(whole, trickled) || !reflect.DeepEqual(err, trickledErr) {
		t.Errorf("%q gives %+v, %#v, but byte by byte %+v, %#v", script, whole, err, trickled, trickledErr)
	}
	return whole, err
}

// summary writes the statements that have words as LINE:word|word, a skipped line as LINE=KIND, and an error as LINE!CAUSE.
func summary(statements []statement, err error) string {
	var parts []string
	for _, s := range statements {
		switch {
		case s.kind == Reply:
			parts = append(parts, fmt.Sprintf("%d=reply", s.number))
		case s.kind == Bad:
			parts = append(parts, fmt.Sprintf("%d=bad", s.number))
		case len(s.words) > 0:
			parts = append(parts, fmt.Sprintf("%d:%s", s.number, strings.Join(s.words, "|")))
		}
	}
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		parts = append(parts, fails(syntax.Line, syntax.Cause))
	}
	return strings.Join(parts, " ")
}

func fails(line int, cause Cause) string { return fmt.Sprintf("%d!%d", line, cause) }

const city = "1:SET|city|São Paulo 2:SET|n|1 3:MGET|city|n"

func TestFilesThatPeopleBring(t *testing.T) {
	for name, want := range map[string]string{
		"notepad":          city,
		"powershell":       city,
		"pasted-prompts":   city,
		"commented":        "3:set|city|São Paulo 5:SET|n|1 7:MGET|city|n",
		"value-over-lines": "1:SET|doc|{\n  \"a\": 1\n} 4:GET|doc",
		"binary-name":      "1:SET|a\x00b\xff|1 2:KEYS|*",
		"error-midway":     "1:SET|k|v 2:HSET|k|f|v 3:GET|k",
		"wrong-database":   "1:SET|k|1 2:SELECT|99 3:FLUSHDB",
		"trailing-comment": "1:MSET|a|1|old|2 " + fails(2, TrailingComment),
		"unclosed-quote":   "1:SET|k|1 " + fails(2, OpenQuote),
		"curly-quotes":     "1:SET|mkey1|1 " + fails(2, CurlyQuote),
		"shell-characters": `1:MSET|cache|1|cache|old|2|user*|3|user1|4|color|#fff 2:DEL|cache|old 3:ZADD|z|1|a|2|b ` +
			`4:ZCOUNT|z|(1|+inf 5:KEYS|user\* 6:MGET|cache|color`,
	} {
		script, err := os.ReadFile("testdata/" + name + ".redis")
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(readBothWays(t, string(script))); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}

var scripts = []struct{ script, want string }{
	{"", ""},
	{"\xef\xbb\xbfGET \xff\x00", "1:GET|\xff\x00"},
	{"\xfe\xff\x00a\x00\n\x00b", "1:a 2:b"},
	{"a\n\ufeffb\n\ufeff\ufeff# c\n\ufeff\nd \ufeff", "1:a 2:b 5:d|\ufeff"},
	{"\xff\xfea\x00\n\x00\xff\xfeb\x00", "1:a 2:b"},
	{"D\x00E\x00L\x00", fails(1, StrayUTF16)},
	{"\x00#\x00 \x00a", fails(1, StrayUTF16)},
	{"a\n\xff\xfeb\x00", "1:a " + fails(2, StrayUTF16)},
	{"DEL a\rGET b\r", fails(1, LoneReturn)},
	{"a\n# it's\rSET a 1", "1:a " + fails(2, LoneReturn)},
	{"SET a \"1\"\r# it's", fails(1, LoneReturn)},
	{":load a\rPING", fails(1, LoneReturn)},
	{"SET a \"1\r2\" \r\r\n\rb\r", "1:SET|a|1\r2 2:b"},
	{"\xff\n\xfe", "1:\xff 2:\xfe"},
	{"127.0.0.1:6379[2]> a\nscansh[1](TX)> b\nmy-host:6379(TX)> c\n[::1]:6379> d", "1:a 2:b 3:c 4:d"},
	{"redis /tmp/s[1]> a\n  redis 10.0.0.1:6379> b\n> c\nnot connected> d\nredis>\nredis> # it's", "1:a 2:b 3:c 4:d"},
	{"# redis> FLUSHALL\n#host:1> FLUSHALL\nb> x\nGET redis> x", "3:b>|x 4:GET|redis>|x"},
	{"SET a \"1\r\n\r\n# 2\\\r\n*3\" '4\r\n\\'' 5\r\nb", "1:SET|a|1\n\n# 2\n*3|4\n'|5 6:b"},
	{"SET a \"\\r\n\\\\\"", "1:SET|a|\r\n\\"},
	{"SET a O'Brien\nSET b O'Hara\n", fails(1, StrayQuote)},
	{"SET a 'x\ny' O'Brien\nb'", fails(2, StrayQuote)},
	{"a\nSET a \"x\nSET b \"y\"\n", "1:a " + fails(2, LateQuote)},
	{"SET a 'x\ny' 'z\nw", fails(2, OpenQuote)},
	{`DEL "#" a #b '#' #`, "1:DEL|#|a|#b|#|#"},
	{"2 sort k get # GET x\n:for 1..2 SORT_RO k GET # ALPHA", "1:sort|k|get|#|GET|x 2::for|1..2|SORT_RO|k|GET|#|ALPHA"},
	{"GET # old", fails(1, TrailingComment)},
	{"DEL sort get # old", fails(1, TrailingComment)},
	{"SORT k # old", fails(1, TrailingComment)},
	{`SET a "“b”" it’s`, "1:SET|a|“b”|it’s"},
	{"SET a ‘b’", fails(1, CurlyQuote)},
	{"3\n2x a\n2 2 a", "1:3 2:2x|a 3:2|a"},
	{"0 INCR x", fails(1, BadRepeat)},
	{"-1 INCR x", fails(1, BadRepeat)},
	{"99999999999999999999 INCR x", fails(1, BadRepeat)},
	{"*2\r\n$1\r\n#\r\n$4\r\n\"\r\n'\r\n*0\r\na\n*1\n$0\n\n*1\r\n$1\r\nb", "1:#|\"\r\n' 8:a 9: 12:b"},
	{"a\n*2\r\n$1\r\nb\r\n", "1:a " + fails(2, CutFrame)},
	{"*1\r\n$536870912\r\nab", fails(1, CutFrame)},
	{"*1\r\n$536870913\r\n", fails(1, LongValue)},
	{"*1\r\n$18446744073709551617\r\na\r\n", fails(1, LongValue)},
	{"*99999999999\r\n", fails(1, LongFrame)},
	{"*1\r\n$2\r\na\r\nPING\r\n", fails(1, BadFrame)},
	{"*1\r\n$-1\r\n", fails(1, BadFrame)},
	{"*1\r\n:1\r\n", fails(1, BadFrame)},
	{"* item\n", fails(1, BadFrame)},
}

func TestScripts(t *testing.T) {
	for _, c := range scripts {
		if got := summary(readBothWays(t, c.script)); got != c.want {
			t.Errorf("%q gives %q, want %q", c.script, got, c.want)
		}
	}
}

func TestKindsAndText(t *testing.T) {
	got, err := readBothWays(t, "redis> +3 INCR x\r\n # note\n \n :load C:\\it's\n:next 2\n\":a\"\n*1\r\n$2\r\n:a\r\n")
	want := []statement{
		{1, 3, Command, "+3 INCR x", []string{"INCR", "x"}},
		{2, 1, Comment, " # note", nil},
		{3, 1, Blank, " ", nil},
		{4, 1, Shell, `:load C:\it's`, []string{":load"}},
		{5, 1, Shell, ":next 2", []string{":next", "2"}},
		{6, 1, Command, `":a"`, []string{":a"}},
		{7, 1, Frame, "", []string{":a"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestErrorsNameTheCharacterButNotThePassword(t *testing.T) {
	for script, want := range map[string]string{
		`AUTH "hunter2`: `quote "`, `AUTH hunter2's`: "quote '", `AUTH "hunter2"x`: `quote "`,
		"AUTH 'hunter2\n'x": "quote '", "AUTH “hunter2”": "“ (U+201C)", "AUTH # hunter2": "#",
	} {
		_, err := readBothWays(t, script)
		if message := fmt.Sprint(err); !strings.Contains(message, want) || strings.Contains(message, "hunter") {
			t.Errorf("%q gives %q", script, message)
		}
	}
}

// conversation gives one message a read, and only when it is that message's turn.
type conversation struct{ message string }

func (c *conversation) Read(p []byte) (int, error) {
	if c.message == "" {
		return 0, errors.New("this read would wait for ever")
	}
	n := copy(p, c.message)
	c.message = c.message[n:]
	return n, nil
}

func TestNeverWaitsWithAStatementInHand(t *testing.T) {
	for _, messages := range [][]string{
		{"\n", "a\nSET k 'open\n", "'\n*1\r\n$1", "\r\nb\r\nhalf", " a line\n"},
		{"\xef\xbb\xbfa\n", "b\n"},
		{"\xff\xfea\x00\n\x00", "b\x00\n\x00"},
		{"\xff\n", "a\n"},
	} {
		in, batch := new(conversation), new(Batch)
		reader := NewReader(in)
		for _, in.message = range messages {
			if err := reader.Read(batch); err != nil || len(batch.Lines) != 1 {
				t.Fatalf("%q: %d lines, %v", messages, len(batch.Lines), err)
			}
		}
	}
}

func TestFailedReadDropsTheUnfinishedLine(t *testing.T) {
	got, err := readAll(NewReader(io.MultiReader(strings.NewReader("a\nDEL user"), iotest.ErrReader(os.ErrClosed))))
	if len(got) != 1 || !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestStatementsLargerThanAWindow(t *testing.T) {
	const n = 100_000
	long, lines := strings.Repeat("abc", n), strings.Repeat("a\"\n", n)
	got, err := readBothWays(t, "a\nSET "+long+"\n"+
		`SET "`+strings.ReplaceAll(lines, `"`, `\"`)+"\"\n"+
		"SET"+strings.Repeat(" '\n'", n)+"\n"+
		fmt.Sprintf("*1\r\n$%d\r\n%s\r\n", len(lines), lines)+
		fmt.Sprintf("*%d\r\n%s", n, strings.Repeat("$1\r\nx\r\n", n))+"z")
	want := [][]string{
		{"a"}, {"SET", long}, {"SET", lines}, append([]string{"SET"}, slices.Repeat([]string{"\n"}, n)...),
		{lines}, slices.Repeat([]string{"x"}, n), {"z"},
	}
	same := func(s statement, words []string) bool { return slices.Equal(s.words, words) }
	if err != nil || !slices.EqualFunc(got, want, same) || got[len(got)-1].number != 5*n+9 {
		t.Errorf("got %.200q", summary(got, err))
	}
}

func FuzzScript(f *testing.F) {
	for _, c := range scripts {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		statements, _ := readBothWays(t, script)
		var frames bytes.Buffer
		var want []statement
		for _, s := range statements {
			if words, err := Split([]byte(s.text)); s.kind == Command &&
				(err != nil || !slices.Equal(values(words[len(words)-len(s.words):]), s.words)) {
				t.Errorf("%+v splits into %+v, %v", s, words, err)
			}
			if len(s.words) > 0 {
				want = append(want, statement{number: 1 + countLines(frames.Bytes()), repeat: 1, kind: Frame, words: s.words})
				fmt.Fprintf(&frames, "*%d\r\n", len(s.words))
			}
			for _, word := range s.words {
				fmt.Fprintf(&frames, "$%d\r\n%s\r\n", len(word), word)
			}
		}
		if got, err := readAll(NewReader(&frames)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("as frames: got %+v, %v; want %+v", got, err, want)
		}
	})
}
