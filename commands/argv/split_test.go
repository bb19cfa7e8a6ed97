package argv

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"scansh/commands/redistest"
)

func values(words []Word) []string {
	var texts []string
	for _, word := range words {
		texts = append(texts, string(word.Value))
	}
	return texts
}

var recordedSplits = []struct {
	text string
	want []string
}{
	{" a \t b\rc ", []string{"a", "b", "c"}},
	{"\va\f b\vc", []string{"a\f", "b\vc"}},
	{`"\n\r\t\b\a\x41\xfF\q\"\\"`, []string{"\n\r\t\b\aA\xffq\"\\"}},
	{`"\x4" "\xzz" "\X41"`, []string{"x4", "xzz", "X41"}},
	{`'it\'s' '\n' 'a\\'b'`, []string{"it's", `\n`, `a\'b`}},
	{`user\* a|b; &(1 $x #fff`, []string{`user\*`, "a|b;", "&(1", "$x", "#fff"}},
	{`a"b c" "" ''`, []string{"ab c", "", ""}},
	{"no\u00a0break \xff\x85", []string{"no\u00a0break", "\xff\x85"}},
}

func TestSplit(t *testing.T) {
	for _, c := range recordedSplits {
		if words, err := Split([]byte(c.text)); err != nil || !slices.Equal(values(words), c.want) {
			t.Errorf("Split(%q) = %q, %v", c.text, values(words), err)
		}
	}
}

func TestSplitKeepsUnfinishedWords(t *testing.T) {
	get := Word{[]byte("GET"), 0, 3, false}
	for _, c := range []struct {
		text string
		last Word
		want SyntaxError
	}{
		{`GET "a\tb`, Word{[]byte("a\tb"), 4, 9, true}, SyntaxError{1, 4, OpenQuote, '"'}},
		{"GET\n'", Word{[]byte{}, 4, 5, true}, SyntaxError{2, 4, OpenQuote, '\''}},
		{`GET O'Brien`, Word{[]byte("OBrien"), 4, 11, true}, SyntaxError{1, 5, StrayQuote, '\''}},
		{`GET "a"b`, Word{[]byte("a"), 4, 7, true}, SyntaxError{1, 6, TextAfterQuote, '"'}},
	} {
		words, err := Split([]byte(c.text))
		if !reflect.DeepEqual(words, []Word{get, c.last}) || !reflect.DeepEqual(err, &c.want) {
			t.Errorf("Split(%q) = %+v, %#v", c.text, words, err)
		}
	}
}

func draw(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

// splitByRedisCLI returns the words that redis-cli finds in each text, or nil where it refuses one.
func splitByRedisCLI(t *testing.T, texts []string) [][]string {
	server := redistest.Start(t)
	cli := exec.Command(redistest.Need(t, "redis-cli"), "-s", server.Socket)
	var script strings.Builder
	for _, text := range texts {
		script.WriteString("RPUSH words first " + text + "\nRPUSH words end-of-line\n")
	}
	cli.Stdin = strings.NewReader(script.String())
	if err := cli.Run(); err != nil {
		t.Fatal(err)
	}
	lines := make([][]string, 1, len(texts)+1)
	for _, word := range redistest.Strings(server.Dial(t).Do("LRANGE", "words", "0", "-1")) {
		if word == "end-of-line" {
			lines = append(lines, nil)
		} else {
			lines[len(lines)-1] = append(lines[len(lines)-1], word)
		}
	}
	return lines
}

func TestSplitAgainstRedisCLI(t *testing.T) {
	pieces := []string{
		" ", " ", " ", "\t", "\r", "\v", "\f", `"`, `"`, `" `, ` "`, "'", "' ", " '", `\`, `\`, `\x`, `\"`, `\'`,
		"a", "b", "n", "r", "t", "4", "F", "g", "#", "&", "(", "é", "\xa0", "\x01", "longer-than-eight",
	}
	random := rand.New(rand.NewPCG(1, 2))
	var texts []string
	for _, c := range recordedSplits {
		texts = append(texts, c.text)
	}
	for range 10_000 {
		texts = append(texts, draw(random, pieces, 12))
	}
	want := splitByRedisCLI(t, texts)
	for i, text := range texts {
		words, err := Split([]byte("first " + text))
		if err != nil {
			words = nil
		}
		if !slices.Equal(values(words), want[i]) {
			t.Fatalf("%q splits into %q, %v; redis-cli has %q", text, values(words), err, want[i])
		}
	}
}

func TestAppendQuoted(t *testing.T) {
	for word, want := range map[string]string{
		"user:*": "user:*", "São": "São", "👩\u200d💻": "👩\u200d💻", "": `""`, "a b": `"a b"`, "#": `"#"`, "it's": `"it's"`,
		`"\`: `"\"\\"`, "“a”": `"“a”"`, "\x1b[0m\n\xff": `"\x1b[0m\n\xff"`, "a\u200db": `"a\xe2\x80\x8db"`,
		"\u202e\u009b\u00a0": `"\xe2\x80\xae\xc2\x9b\xc2\xa0"`,
	} {
		if got := AppendQuoted(nil, []byte(word)); string(got) != want {
			t.Errorf("%q is spelled %s, want %s", word, got, want)
		}
	}
}

func TestRedisCLIReadsQuotedWords(t *testing.T) {
	pieces := []string{"é", "“", "\u202e", "\u200d", "\r\n", `\x41`}
	for c := range 256 {
		pieces = append(pieces, string([]byte{byte(c)}))
	}
	random := rand.New(rand.NewPCG(3, 4))
	var words, spellings []string
	for range 3000 {
		word := draw(random, pieces, 4)
		words, spellings = append(words, word), append(spellings, string(AppendQuoted(nil, []byte(word))))
	}
	got := splitByRedisCLI(t, spellings)
	for i, word := range words {
		if !slices.Equal(got[i], []string{"first", word}) {
			t.Fatalf("redis-cli reads %s as %q, want %q", spellings[i], got[i], word)
		}
	}
}

// FuzzWords takes its input both as a line to split and as a word to spell.
func FuzzWords(f *testing.F) {
	for _, c := range recordedSplits {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		checkSpans(t, text)
		spelling := AppendQuoted(nil, text)
		unsafe := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
		if !utf8.Valid(spelling) || bytes.ContainsFunc(spelling, unsafe) {
			t.Errorf("%q is not safe to show", spelling)
		}
		got, err := readAll(NewReader(strings.NewReader("SET " + string(spelling) + " v")))
		if err != nil || len(got) != 1 || !slices.Equal(got[0].words, []string{"SET", string(text), "v"}) {
			t.Errorf("%s reads back as %+v, %v", spelling, got, err)
		}
	})
}

// checkSpans checks that only space lies between words, and that each span alone gives its word.
func checkSpans(t *testing.T, text []byte) {
	words, err := Split(text)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok && rune(text[syntax.Offset]) != syntax.Char {
		t.Errorf("%#v points at no quote", syntax)
	}
	end := 0
	for _, word := range words {
		alone, _ := Split(text[word.Start:word.End])
		if len(bytes.TrimSpace(text[end:word.Start])) > 0 || !slices.Equal(values(alone), []string{string(word.Value)}) {
			t.Errorf("wrong span in %+v", word)
		}
		end = word.End
	}
	if err == nil && len(bytes.TrimSpace(text[end:])) > 0 {
		t.Errorf("%q is in no word", text[end:])
	}
}

// TestStatementEndsWhereSplitIsContent holds the search for a statement's end to its plain
// definition: the first line end at which Split finds no open quote.
func TestStatementEndsWhereSplitIsContent(t *testing.T) {
	pieces := []string{" ", " ", "\v", "\n", "\n", "\r\n", `"`, `" `, ` "`, "'", "' ", " '", `\`, "a"}
	random := rand.New(rand.NewPCG(5, 6))
	batch := new(Batch)
	for range 20_000 {
		var text string
		var want error
		for line := range strings.Lines("SET '\n" + draw(random, pieces, 16)) {
			text += line
			_, want = Split([]byte(text))
			if syntax, ok := errors.AsType[*SyntaxError](want); !ok || syntax.Cause != OpenQuote {
				text += strings.Repeat("\n", 1-strings.Count(line, "\n"))
				break
			}
		}
		if syntax, ok := errors.AsType[*SyntaxError](want); ok && syntax.Cause == OpenQuote {
			continue
		}
		if got := NewReader(&conversation{text}).Read(batch); !reflect.DeepEqual(got, want) || len(batch.Lines) > 1 {
			t.Fatalf("%q gives %d lines and %v, want %v", text, len(batch.Lines), got, want)
		}
	}
}
