package glob

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"
)

// capturesByTrial is the rule as it is stated: each star in turn tries the shortest text first.
func capturesByTrial(pattern, name []byte, from int) (spans []Span, matched bool) {
	if len(pattern) == 0 {
		return nil, from == len(name)
	}
	if pattern[0] == '*' {
		for end := from; end <= len(name); end++ {
			if later, ok := capturesByTrial(pattern[1:], name, end); ok {
				return append([]Span{{from, end}}, later...), true
			}
		}
		return nil, false
	}
	part := partAt(pattern, 0)
	end := from + max(1, len(part.Bytes))
	if end > len(name) || !Match(pattern[:part.End], name[from:end]) {
		return nil, false
	}
	return capturesByTrial(pattern[part.End:], name, end)
}

func FuzzCaptures(f *testing.F) {
	for _, seed := range [][2]string{
		{"*", ""}, {"user:*:cart", "user:1:cart:cart"}, {"*:*", "a:b:c"}, {"a**b*", "axbxb"}, {`\**[*]*`, "*a*b*"},
		{"*?*", "\x00\xff"}, {"a*", "a"}, {"*a*a", "aaaa"}, {"*[^a]*[", "aab"}, {`*\`, `a\`},
	} {
		f.Add([]byte(seed[0]), []byte(seed[1]))
	}
	f.Fuzz(func(t *testing.T, pattern, name []byte) {
		if bytes.Count(pattern, []byte("*")) > 5 || len(name) > 20 || !Match(pattern, name) {
			return
		}
		want, _ := capturesByTrial(pattern, name, 0)
		got := Captures(nil, pattern, name)
		if len(pattern) > 0 && !slices.Equal(got, want) || CountStars(pattern) != len(want) {
			t.Errorf("%q in %q takes %v of %d stars, want %v", pattern, name, got, CountStars(pattern), want)
		}
	})
}

func TestCapturesTryNoCombinations(t *testing.T) {
	pattern, name := []byte(strings.Repeat("*a", 500)+"*ab"), []byte(strings.Repeat("a", 1<<20)+"b")
	start := time.Now()
	got := Captures(nil, pattern, name)
	if len(got) != 501 || got[500] != (Span{500, 1<<20 - 1}) || time.Since(start) > 5*time.Second {
		t.Errorf("%d captures in %v, the last %v", len(got), time.Since(start), got[len(got)-1])
	}
}
