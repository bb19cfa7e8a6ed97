package job

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/output/prose"
)

// A tally counts the first few different replies, and all others together.
type tally struct {
	counted []countedReply
	others  int
}

type countedReply struct {
	reply reply.Reader
	times int
}

func (t *tally) add(r reply.Reader) {
	const mostKinds, longest = 5, 64
	for i := range t.counted {
		if bytes.Equal(t.counted[i].reply, r) {
			t.counted[i].times++
			return
		}
	}
	if len(t.counted) == mostKinds || len(r) > longest {
		t.others++
		return
	}
	t.counted = append(t.counted, countedReply{bytes.Clone(r), 1})
}

// String gives a sentence such as "20,000 replied 1, 80,000 replied 0".
func (t *tally) String() string {
	slices.SortStableFunc(t.counted, func(a, b countedReply) int { return cmp.Compare(b.times, a.times) })
	var parts []string
	for _, c := range t.counted {
		parts = append(parts, prose.Number(c.times)+" replied "+argv.Quote(c.reply.Text()))
	}
	if t.others > 0 {
		parts = append(parts, prose.Number(t.others)+" gave other replies")
	}
	return strings.Join(parts, ", ")
}
