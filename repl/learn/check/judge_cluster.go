package check

import (
	"fmt"
	"slices"
)

// This file has the finders of mistakes that only a cluster shows. They count nodes from 1.

var adviceOnNodes = advice{"Walk each primary from cursor 0 to cursor 0, with its own cursors", 10}

func (q *inquiry) foreignCursor() *Verdict {
	c := q.findCall(func(c *call) bool { return c.madeUp })
	if c == nil || c.refusal != "" {
		return nil
	}
	giver := q.findCall(func(other *call) bool { return other.number < c.number && other.next == c.Cursor })
	if giver == nil {
		return nil
	}
	return &Verdict{
		Cause: ForeignCursor, Call: c.number, Cost: q.cost(), advice: adviceOnNodes,
		Did: fmt.Sprintf("sent node %d's cursor to node %d in call %d", giver.node+1, c.node+1, c.number),
	}
}

// refusedByCluster lets a program try a command across slots, or at the wrong node, if it then recovers.
func (q *inquiry) refusedByCluster() *Verdict {
	ignored := slices.ContainsFunc(q.work.missed, func(e *entry) bool { return e.firstCall > 0 })
	switch {
	case q.data.restarted || q.failure == "" && !ignored:
		return nil
	case q.crossSlot != nil:
		return &Verdict{
			Cause: CrossSlot, Call: q.crossSlot.afterCall, Cost: q.cost(),
			Did:    fmt.Sprintf("sent %s across slots%s, and got CROSSSLOT", q.crossSlot.command, after(q.crossSlot.afterCall)),
			advice: advice{Advice: "One node's keys are in many slots, so send a command for each key or each slot"},
		}
	case q.redirected:
		return &Verdict{
			Cause: MissedNode, Call: len(q.calls), Cost: q.cost(), Did: "got MOVED, and did not go to that node",
			advice: advice{Advice: "Use a cluster client, or leave out -c"},
		}
	}
	return nil
}

func (q *inquiry) missedNode() *Verdict {
	scanned := map[int]bool{}
	for _, c := range q.calls {
		scanned[c.node] = true
	}
	if !q.work.fallsShort() || len(scanned) == q.shares() {
		return nil
	}
	for _, e := range q.data.entries {
		if e.matches && !e.transient && !scanned[nodeOf([]byte(e.name))] {
			return &Verdict{
				Cause: MissedNode, Call: len(q.calls), Cost: q.cost(), advice: adviceOnNodes,
				Did: fmt.Sprintf("scanned %d of the %d primaries", len(scanned), primaries),
			}
		}
	}
	return nil
}
