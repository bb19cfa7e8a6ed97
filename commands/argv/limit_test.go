package argv

import (
	"io"
	"runtime"
	"strings"
	"testing"
)

const testLimit = 4 << 20

func limited(in io.Reader) *Reader {
	r := NewReader(in)
	r.limit = testLimit
	return r
}

func TestLimitIsExact(t *testing.T) {
	longest := strings.Repeat("a", testLimit)
	value := "$4194304\r\n" + longest + "\r\n"
	for i, c := range []struct{ script, want string }{
		{longest + "\r\n", "1:" + longest},
		{longest + "a\n", fails(1, LongLine)},
		{"'\n" + longest[3:] + "'\r\n", "1:\n" + longest[3:]},
		{"'\n" + longest[2:] + "'\r\n", fails(1, LongLine)},
		{"*1\r\n" + value, "1:" + longest},
		{"*1\r\n$4194305\r\n", fails(1, LongValue)},
		{"*3\r\n" + value + value + value, fails(1, LongFrame)},
	} {
		if got := summary(readAll(limited(strings.NewReader(c.script)))); got != c.want {
			t.Errorf("case %d gives %.20q, want %.20q", i, got, c.want)
		}
	}
}

func TestEndlessStatementCostsNoMoreThanTheLimit(t *testing.T) {
	for _, c := range []struct{ opening, filler string }{
		{"SET k ", "a"},
		{"SET k \"", "a line\n"},
		{"SET k '\n' ", "a"},
		{"SET k '", strings.Repeat("a", 100) + "\n' '"},
	} {
		var before, after runtime.MemStats
		in := io.MultiReader(strings.NewReader(c.opening), &endless{script: []byte(strings.Repeat(c.filler, 1000))})
		runtime.ReadMemStats(&before)
		got := summary(readAll(limited(in)))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; got != fails(1, LongLine) || spent > testLimit*5/4 {
			t.Errorf("%q gives %.20q after allocating %d bytes", c.opening, got, spent)
		}
	}
}
