package glob

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

var recorded = []struct {
	pattern, name string
	want          bool
}{
	{"mkey1*", "mkey1", true},
	{"mkey1*", "mkey10", true},
	{"mkey", "mkey1", false},
	{"a", "A", false},
	{"h?llo", "hello", true},
	{"?", "é", false},
	{"??", "é", true},
	{"[abc]", "b", true},
	{"[^a]", "a", false},
	{"[^a]", "b", true},
	{"[!a]", "!", true},
	{"[!a]", "b", false},
	{"[a-c]", "b", true},
	{"[c-a]", "b", true},
	{"[a-]", "^", true},
	{"[a-]", "-", false},
	{`[\]]`, "]", true},
	{`[\a-c]`, "b", false},
	{"[]", "]", false},
	{"[^]", "x", true},
	{"[", "[", false},
	{"a[b", "ab", true},
	{`user\*`, "user*", true},
	{`user\*`, "user1", false},
	{`a\`, `a\`, true},
	{"", "", true},
	{"", "a", false},
	{"*", "", true},
	{"**", "", false},
	{"a**", "a", true},
	{"*a*b", "xaxab", true},
	{strings.Repeat("a*", 30) + "b", strings.Repeat("a", 200), false},
	{strings.Repeat("*a", 1000) + "*", strings.Repeat("a", 1001), true},
	{strings.Repeat("*a", 1001), strings.Repeat("a", 1001), false},
}

func TestRecordedCases(t *testing.T) {
	for _, c := range recorded {
		if got := Match([]byte(c.pattern), []byte(c.name)); got != c.want {
			t.Errorf("Match(%.40q, %.40q) = %v", c.pattern, c.name, got)
		}
	}
}

func TestAgainstRedis(t *testing.T) {
	client := redistest.Start(t).Dial(t)
	alphabet := "aaabbc***??[[]]^--\\!\x00"
	if runtime.GOARCH == "amd64" { // elsewhere C's char may be unsigned
		alphabet += "\x80\xff"
	}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(longest int) string {
		text := make([]byte, random.IntN(longest+1))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	var names, patterns []string
	for _, c := range recorded {
		names, patterns = append(names, c.name), append(patterns, c.pattern)
	}
	for range 500 {
		names = append(names, draw(4))
	}
	for range 5000 {
		patterns = append(patterns, draw(8))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		client.Do("SET", name, "")
	}
	for _, pattern := range patterns {
		want := redistest.Strings(client.Do("KEYS", pattern))
		slices.Sort(want)
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !Match([]byte(pattern), []byte(name)) })
		if !slices.Equal(got, want) {
			t.Fatalf("%q matches\n%.20q\nbut in Redis\n%.20q", pattern, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	want := []Part{
		{Kind: Literal, Span: Span{0, 3}, Bytes: []byte("a*")},
		{Kind: Star, Span: Span{3, 5}},
		{Kind: AnyByte, Span: Span{5, 6}},
		{Kind: Class, Span: Span{6, 13}, Ranges: []Range{{'a', 'c'}, {'x', 'x'}}, Negated: true},
	}
	if got := Parts([]byte(`a\***?[^c-ax]`)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTrace(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		matched       bool
		taken         []Span
		offset        int
	}{
		{"user:*:name", "user:1:2:name", true, []Span{{0, 5}, {5, 8}, {8, 13}}, 13},
		{"user:*:name", "user:1:nick", false, []Span{{0, 5}, {5, 6}}, 8},
		{"mkey", "mkey1", false, []Span{{0, 4}}, 4},
		{"*.txt", "a.txt.bak", false, []Span{{0, 1}, {1, 5}}, 5},
		{"*x", "abc", false, []Span{{0, 3}}, 3},
		{"a?[0-9]", "abc", false, []Span{{0, 1}, {1, 2}}, 2},
		{"*", "", true, []Span{{0, 0}}, 0},
		{"**", "", false, []Span{}, 0},
	} {
		got := Trace([]byte(c.pattern), []byte(c.name))
		if got.Matched != c.matched || !slices.Equal(got.Taken, c.taken) || got.Part != len(c.taken) || got.Offset != c.offset {
			t.Errorf("Trace(%q, %q) = %+v", c.pattern, c.name, got)
		}
	}
}

// FuzzTrace checks that the spans tile the name, and that each part alone matches its span.
func FuzzTrace(f *testing.F) {
	for _, c := range recorded {
		f.Add([]byte(c.pattern), []byte(c.name))
	}
	f.Fuzz(func(t *testing.T, pattern, name []byte) {
		outcome := Trace(pattern, name)
		if len(pattern) < 200 && len(name) > 0 && len(name) < 200 && outcome.Matched != model(outcome.Parts, name) {
			t.Fatalf("the model disagrees with %+v", outcome)
		}
		end := 0
		for i, span := range outcome.Taken {
			part := outcome.Parts[i]
			if span.Start != end || part.Kind != Star && !Match(pattern[part.Start:part.End], name[span.Start:span.End]) {
				t.Fatalf("part %d is wrong in %+v", i, outcome)
			}
			end = span.End
		}
		if end > outcome.Offset || outcome.Offset > len(name) || outcome.Matched && end != len(name) {
			t.Fatalf("the spans end at %d in %+v", end, outcome)
		}
	})
}

// model matches by keeping every offset that the parts so far can reach.
func model(parts []Part, name []byte) bool {
	reached := make([]bool, len(name)+1)
	reached[0] = true
	for _, part := range parts {
		next := make([]bool, len(reached))
		for i, ok := range reached {
			switch {
			case part.Kind == Star:
				next[i] = ok || i > 0 && next[i-1]
			case !ok || i == len(name):
			case part.Kind == Literal:
				if bytes.HasPrefix(name[i:], part.Bytes) {
					next[i+len(part.Bytes)] = true
				}
			default:
				holds := func(r Range) bool { return name[i]-r.Low <= r.High-r.Low }
				next[i+1] = part.Kind == AnyByte || slices.ContainsFunc(part.Ranges, holds) != part.Negated
			}
		}
		reached = next
	}
	return reached[len(name)]
}

func TestMatchDoesNotAllocate(t *testing.T) {
	pattern, name := []byte("u*:[0-9]?*x"), []byte("user:12345x")
	if n := testing.AllocsPerRun(10, func() { Match(pattern, name) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkMatch(b *testing.B) {
	name := []byte("user:123456:name")
	for _, pattern := range []string{"user:*", "order:*", "*:name", "user:[0-9]*:n?me"} {
		b.Run(pattern, func(b *testing.B) {
			for pattern := []byte(pattern); b.Loop(); {
				Match(pattern, name)
			}
		})
	}
}
