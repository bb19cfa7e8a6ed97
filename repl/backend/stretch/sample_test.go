package stretch

import (
	"testing"

	"scansh/commands/reply"
)

func TestAResizeBetweenCallsAddsNoNameToASample(t *testing.T) {
	const early, late = "$5\r\nearly\r\n", "$4\r\nlate\r\n" // in the first and second half of a slot
	const start = tableWidth / 8 * 5
	line := &Line{slots: []int{0, 1}}
	p := &sampler{line: line, longest: line.end(), windows: []window{{at: start, end: start + slotCell, count: 1}}}
	// The slot has one bucket for the first call, and two after it. The window holds the end of neither.
	page := early + late
	for call, ok := p.Next(); ok; call, ok = p.Next() {
		names, err := p.Take(call, "1", reply.Reader(page))
		if err != nil || len(names) > 0 {
			t.Fatalf("got %q, %v", names, err)
		}
		page = late
	}
}
