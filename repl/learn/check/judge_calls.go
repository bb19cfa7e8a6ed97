package check

import (
	"cmp"
	"errors"
	"fmt"

	"scansh/highlight"
)

// This file has the finders that go by what the program sent, and by how it ended.

func (q *inquiry) noConnection() *Verdict {
	if q.connected {
		return nil
	}
	cause, did, rule := NoConnection, "did not connect", "Take the address from REDIS_URL, or from REDIS_HOST and REDIS_PORT. The pattern is in SCAN_PATTERN"
	cost := "It may have dialled another server, so it was not run again"
	switch {
	case q.dialled && q.failure != "" && q.endedBy == nil:
		cause, did, cost, rule = NoScan, "sent no command", "It was not run again", "Fix that error, and check again"
	case q.dialled:
		cause, did, rule = NoScan, "connected, but sent no command", "Have it wait for its scan, on that connection, before it exits"
	}
	if q.endedBy != nil {
		did += ", and " + q.endedBy.Error()
	} else if q.failure != "" {
		did += ", and ended with " + q.failure
	}
	return &Verdict{
		Cause: cause, Did: did, ErrorOutput: q.errorOutput, needsSetUp: true,
		Cost: cost, advice: advice{Advice: rule},
	}
}

func (q *inquiry) allAtOnce() *Verdict {
	if q.shortcut == nil {
		return nil
	}
	verdict := &Verdict{
		Cause: AllAtOnce, Call: q.shortcut.afterCall, Did: "called " + q.shortcut.command + after(q.shortcut.afterCall),
		Cost:   "Every other client waits while it reads everything",
		advice: advice{"Use " + q.command(), 9},
	}
	if q.shortcut.command != "KEYS" {
		verdict.Lesson = 6
	}
	return verdict
}

func (q *inquiry) madeUpCursor() *Verdict {
	c := q.findCall(func(c *call) bool { return c.madeUp })
	if c == nil {
		return nil
	}
	verdict := &Verdict{
		Cause: MadeUpCursor, Call: c.number, Cost: cmp.Or(q.cost(), "It worked here only by luck"),
		Did:    fmt.Sprintf("sent cursor %s in call %d, which the server never gave", highlight.Mention(c.cursor), c.number),
		advice: advice{"Start from 0, and send each cursor back just as it was returned", 5},
	}
	if before := q.callBefore(c.number, c.node); before != nil && before.refusal == "" {
		verdict.Did += fmt.Sprintf("; call %d gave %d", before.number, before.next)
	}
	if q.scenario.highBits != 0 {
		verdict.advice = q.scenario.advice
	}
	return verdict
}

func (q *inquiry) endlessLoop() *Verdict {
	if !errors.Is(q.endedBy, errEndless) {
		return nil
	}
	// A cursor can only come round again once the program has left the walk's own path.
	c := q.findCall(func(c *call) bool {
		before := q.callBefore(c.number, c.node)
		return before != nil && !c.continues(before)
	})
	if c == nil {
		return nil
	}
	verdict := &Verdict{Cause: EndlessLoop, Call: c.number, Cost: q.cost()}
	switch before := q.callBefore(c.number, c.node); {
	case before.refusal != "":
		verdict.Did = fmt.Sprintf("looped for ever: it went on after call %d, which %s", before.number, q.describe(before))
		verdict.advice = advice{"Stop at an error", 1}
	case before.isLast():
		verdict.Did = fmt.Sprintf("looped for ever: it went on after call %d, which gave cursor 0", before.number)
		verdict.advice = advice{"Stop at cursor 0, which your library may give as text, bytes or a number", 1}
	default:
		verdict.Did = fmt.Sprintf("looped for ever: it sent cursor %s again in call %d, and not %d", highlight.Mention(c.cursor), c.number, before.next)
		verdict.advice = advice{"Send the cursor that the last call gave", 1}
	}
	return verdict
}

func (q *inquiry) pastLimit() *Verdict {
	if q.endedBy == nil {
		return nil
	}
	verdict := &Verdict{Cause: PastLimit, Call: len(q.calls), Did: q.endedBy.Error(), Cost: "It was ended, and not run again"}
	verdict.Advice = "Keep within that limit"
	if _, silent := errors.AsType[silenceError](q.endedBy); silent {
		verdict.Cause, verdict.ErrorOutput = NoExit, q.errorOutput
		verdict.Did += after(len(q.calls)) + ", and did not exit"
		verdict.Advice = "Close the connection when the walk is over"
	}
	return verdict
}

func (q *inquiry) crash() *Verdict {
	if q.failure == "" {
		return nil
	}
	verdict := &Verdict{Cause: Crash, Call: len(q.calls), Did: "crashed with " + q.failure, Cost: q.cost(), ErrorOutput: q.errorOutput}
	c := q.lastCall()
	if c == nil {
		verdict.Did += " before its first " + q.command()
		verdict.Advice, verdict.needsSetUp = "Fix that error, and check again", true
		return verdict
	}
	verdict.Did += fmt.Sprintf(" after call %d, which %s", c.number, q.describe(c))
	switch {
	case !q.scenario.isPlain() || q.scenario.outdoesCount:
		verdict.advice = q.scenario.advice
	case c.refusal == "" && c.size == 0:
		verdict.advice = advice{"A page may be empty", 2}
	default:
		verdict.advice = advice{"Each reply is a cursor and a page", 1}
	}
	return verdict
}
