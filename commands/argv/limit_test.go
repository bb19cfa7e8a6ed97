package argv

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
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

func TestRealLimitIsReachedInLittleMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	got := summary(readAll(NewReader(&endless{script: bytes.Repeat([]byte("a"), windowSize)})))
	runtime.ReadMemStats(&after)
	if got != fails(1, LongLine) || after.HeapSys > before.HeapSys+MaxLength/2 {
		t.Errorf("got %.20q, and the heap grew from %d to %d bytes", got, before.HeapSys, after.HeapSys)
	}
}

func TestVeryLongLineIsWholeAndLeavesNoFile(t *testing.T) {
	word := bytes.Repeat([]byte("abcdefg"), mostInMemory/6)
	dir := t.TempDir()
	for _, temp := range []string{dir, filepath.Join(dir, "missing")} {
		t.Setenv("TMPDIR", temp)
		var batch Batch
		err := NewReader(io.MultiReader(bytes.NewReader(word), strings.NewReader(" x\n"))).Read(&batch)
		if err != nil || len(batch.Lines[0].Words) != 2 || !bytes.Equal(batch.Lines[0].Words[0], word) {
			t.Errorf("with %s: the words differ, error %v", temp, err)
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
