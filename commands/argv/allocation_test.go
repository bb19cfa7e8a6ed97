// The race detector changes what is allocated.

//go:build !race

package argv

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestManyBadLinesTakeLinearWork(t *testing.T) {
	const n = 20_000
	for _, pair := range []string{"SET a \"x\nSET b 1\n", "SET a O'Brien\nSET b 1\n"} {
		// The first line sends the reader to the end of the script and back.
		script, bad := "SET a 'x\nSET b 1\n"+strings.Repeat(pair, n), 0
		spent := allocatedBy(func() {
			got, err := readAll(skipping(strings.NewReader(script)))
			for i, s := range got {
				if s.kind == Bad && s.number == i+1 && i%2 == 0 {
					bad++
				}
			}
			if err != nil || len(got) != 2*n+2 || bad != n+1 {
				t.Errorf("%q: %d lines, %d of them bad, %v", pair, len(got), bad, err)
			}
		})
		if spent > 200*uint64(len(script)) {
			t.Errorf("%q: allocated %d bytes for a script of %d", pair, spent, len(script))
		}
	}
}

func TestManyWordsAreRefusedOrTakeOneList(t *testing.T) {
	const words = 3_000_000
	line := "RPUSH k" + strings.Repeat(" a", words)
	for _, c := range []struct {
		script    string
		maxMemory int64
		cause     Cause
		perWord   uint64
	}{
		{line + " '#' x\n", 0, 0, 32},
		{line + "\n", 1, TooLarge, 8},
		{"RPUSH '\n' " + line, 1, TooLarge, 12},
		{line + "\ra\n", 1, LoneReturn, 8},
		{fmt.Sprintf("*%d\r\n", words), 1, TooLarge, 1},
		{"*1\r\n$100000000\r\n", 1, TooLarge, 1},
	} {
		var err error
		r := NewReader(strings.NewReader(c.script))
		r.LimitMemory(c.maxMemory)
		spent := allocatedBy(func() { err = r.Read(new(Batch)) })
		syntax, _ := errors.AsType[*SyntaxError](err)
		if (err != nil) != (c.cause != 0) || err != nil && syntax.Cause != c.cause || spent > c.perWord*words {
			t.Errorf("%.20q gives %v after allocating %d bytes a word", c.script, err, spent/words)
		}
	}
}
