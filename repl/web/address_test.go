package web

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var sample = &Address{Mode: "lesson", Lesson: 8, Step: 2, Lines: []string{"SCAN 0 MATCH é*", "", "SET a \"two\nrows\""}}

func TestAnAddressSaysWhatToOpen(t *testing.T) {
	for text, want := range map[string]*Address{
		"prompt":                {Mode: "prompt"},
		"lesson=2":              {Mode: "lesson", Lesson: 2},
		"lesson=0&step=3":       {Mode: "lesson", Step: 3},
		"present=8":             {Mode: "present", Lesson: 8},
		"prompt&lines=00000000": {Mode: "prompt", Lines: []string{}},
		sample.String():         sample,
	} {
		if got, err := ParseAddress(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, %v", text, got, err)
		}
	}
}

func TestABadAddressIsRefused(t *testing.T) {
	for _, text := range []string{"", "lesson", "lesson=-1", "lesson=99", "lesson=a.redis", "prompt=1", "prompt&step=1", "lesson=1&x=1", "lesson=%zz", "step=1"} {
		if got, err := ParseAddress(text); err == nil {
			t.Errorf("%q gave %+v", text, got)
		}
	}
	long := Address{Mode: "prompt", Lines: []string{strings.Repeat("x", longestAddress)}}
	if _, err := ParseAddress(long.String()); !errors.Is(err, errLongLink) {
		t.Errorf("a long one gave %v", err)
	}
}

func TestLinesThatWereCutShortAreRefused(t *testing.T) {
	whole := sample.String()
	for end := strings.Index(whole, "&lines"); end < len(whole)-1; end++ {
		if got, err := ParseAddress(whole[:end+1]); !errors.Is(err, errBrokenLink) {
			t.Errorf("%s gave %+v, %v", whole[:end+1], got, err)
		}
	}
}

// Whatever is accepted opens something that exists, and means the same when it is written again.
func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{"prompt", "present=8", "lesson=%31&step=2", "prompt&lines=00000000", sample.String()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		addresses := []string{text, (&Address{Mode: "prompt", Lines: strings.Split(text, lineEnd)}).String()} // No fuzzer would guess a checksum.
		for _, text := range addresses {
			a, err := ParseAddress(text)
			if err != nil {
				continue
			}
			if !slices.Contains([]string{"prompt", "lesson", "present"}, a.Mode) || a.Lesson < 0 || a.Step < 0 {
				t.Errorf("%q gave %+v", text, a)
			}
			if again, err := ParseAddress(a.String()); err != nil || !reflect.DeepEqual(a, again) {
				t.Errorf("%q gave %+v, and then %+v, %v", text, a, again, err)
			}
		}
	})
}
