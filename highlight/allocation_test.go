// The race detector empties pools at random, and encoding/json uses one.
//go:build !race

package highlight

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"scansh/commands/argv"
)

func TestPrintDoesNotAllocate(t *testing.T) {
	r := wire("*1000|" + strings.Repeat(everyKind+"$4|-1.5|", 500))
	w, words := bufio.NewWriter(io.Discard), argv.Words("GET", "k")
	for format := range Pretty + 1 {
		p := plainPrinter(format)
		if n := testing.AllocsPerRun(5, func() { p.For(words).Print(w, r) }); n != 0 {
			t.Errorf("format %d makes %v allocations", format, n)
		}
	}
}
