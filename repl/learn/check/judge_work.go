package check

import (
	"fmt"
	"slices"

	"scansh/highlight"
	"scansh/repl/output/prose"
)

// This file has the finders that start from work that is wrong or missing, and look for its cause.

func (q *inquiry) noScan() *Verdict {
	if len(q.calls) > 0 || !q.work.fallsShort() || len(q.work.lost) > 0 {
		return nil
	}
	verdict := &Verdict{Cause: NoScan, Did: "made no SCAN call in database 0", Cost: q.cost(), advice: advice{"Start with SCAN 0", 1}}
	if q.exercise == Fields {
		verdict.Did, verdict.advice = "made no HSCAN call on SCAN_KEY", advice{"HSCAN walks the fields of one hash", 6}
	}
	return verdict
}

// widerFilter does not object to a program that leaves MATCH out and filters by itself.
func (q *inquiry) widerFilter() *Verdict {
	repeatsExplainIt := q.work.counted && q.work.count <= q.work.due+q.work.optional+q.work.repeats
	if !q.work.goesTooFar() || repeatsExplainIt {
		return nil
	}
	return q.blameFilter(q.findCall(func(c *call) bool { return c.strays > 0 }))
}

func (q *inquiry) narrowerFilter() *Verdict {
	if !q.work.fallsShort() || q.work.unreturned == 0 {
		return nil
	}
	return q.blameFilter(q.findCall(func(c *call) bool {
		return c.Filter.ByType || c.Filter.ByPattern && string(c.Filter.Pattern) != pattern
	}))
}

func (q *inquiry) blameFilter(c *call) *Verdict {
	if c == nil {
		return nil
	}
	verdict := &Verdict{Cause: WrongFilter, Call: c.number, Cost: q.cost()}
	switch {
	case c.Filter.ByType && c.strays == 0:
		verdict.Did = fmt.Sprintf("sent a TYPE in call %d", c.number)
		verdict.advice = advice{"TYPE drops keys that match", 4}
	case c.Filter.ByPattern:
		verdict.Did = fmt.Sprintf("sent MATCH %s in call %d, and not %s", highlight.Mention(string(c.Filter.Pattern)), c.number, pattern)
		verdict.advice = advice{"Send SCAN_PATTERN as it is", 4}
	default:
		verdict.Did = fmt.Sprintf("sent no MATCH in call %d", c.number)
		verdict.advice = advice{"The cursor does not remember the pattern, so send it in every call", 4}
	}
	return verdict
}

func (q *inquiry) wrongDelete() *Verdict {
	if len(q.work.lost) == 0 {
		return nil
	}
	verdict := &Verdict{
		Cause: WrongDelete, Did: "removed " + highlight.Mention(q.work.lost[0].name), Cost: q.cost(),
		advice: advice{"Delete just the names that the walk returns, each one whole", 9},
	}
	if q.harm != nil { // There is none if the program made the key expire.
		verdict.Call = q.harm.afterCall
		verdict.Did = fmt.Sprintf("removed %s with %s%s", highlight.Mention(q.harm.name), q.harm.command, after(q.harm.afterCall))
	}
	if q.exercise != Delete {
		verdict.advice = advice{Advice: "This exercise only reads"}
	}
	return verdict
}

func (q *inquiry) wrongOutput() *Verdict {
	if q.work.junk == 0 {
		return nil
	}
	verdict := &Verdict{Cause: WrongOutput, Call: len(q.calls), Cost: q.cost()}
	noun, line := q.exercise.noun(), q.work.firstJunk
	switch {
	case q.exercise == Count && line == "":
		verdict.Did = "printed no count"
		verdict.advice = advice{Advice: "Print the count even if it is 0"}
	case q.exercise == Count:
		verdict.Did = fmt.Sprintf("printed %s, which is not one number", highlight.Mention(line))
		verdict.advice = advice{Advice: "Print the count alone, and all else to standard error"}
	case line == "":
		verdict.Did = "printed an empty line"
		verdict.advice = advice{"Print nothing for an empty page", 2}
	case q.exercise == Fields && line == value:
		verdict.Did = "printed a value as if it were a field"
		verdict.advice = advice{"HSCAN follows each field with its value", 6}
	default:
		verdict.Did = fmt.Sprintf("printed %s, which is not a %s that matches", highlight.Mention(line), noun)
		verdict.advice = advice{Advice: "Print each name as it is, and all else to standard error"}
		if q.scenario.oddNames {
			verdict.advice = q.scenario.advice
		}
	}
	return verdict
}

func (q *inquiry) earlyStop() *Verdict {
	if !q.work.fallsShort() || q.findCall((*call).isLast) != nil {
		return nil
	}
	c := q.lastCall()
	verdict := &Verdict{
		Cause: EarlyStop, Call: c.number, Cost: q.cost(), advice: q.scenario.advice,
		Did: fmt.Sprintf("stopped after call %d, which %s", c.number, q.describe(c)),
	}
	// What stopped the program is something that it had not got past before.
	switch {
	case c.refusal != "":
		verdict.advice, verdict.ErrorOutput = advice{"An error is not the end of the walk", 1}, q.errorOutput
	case q.data.restarted:
	case q.findCall(func(c *call) bool { return c.size == 0 }) == c:
		verdict.advice = adviceOnEmptyPage
	case q.findCall(func(c *call) bool { return c.next < c.Cursor }) == c:
		verdict.Did += fmt.Sprintf(", down from %d", c.Cursor)
		verdict.advice = adviceOnLowerCursor
	case c.size == 0:
		verdict.advice = advice{"Only cursor 0 is the end, however many calls it takes", 2}
	case !q.scenario.isPlain():
	case q.findCall(func(c *call) bool { return int64(c.size) < c.Count }) == c:
		verdict.advice = adviceOnShortPage
	default:
		verdict.advice = advice{"Go on until the cursor is 0", 1}
	}
	return verdict
}

func (q *inquiry) staleCursor() *Verdict {
	if !q.data.restarted || !q.work.fallsShort() || q.work.unreturned == 0 {
		return nil
	}
	return &Verdict{
		Cause: StaleCursor, Call: 2, Did: "went on in call 2 with a cursor from before the restart",
		Cost: q.cost(), advice: q.scenario.advice,
	}
}

func (q *inquiry) wrongCount() *Verdict {
	if q.exercise != Count || !q.work.fallsShort() && !q.work.goesTooFar() {
		return nil
	}
	if c := q.findCall(func(c *call) bool { return c.repeats > 0 }); c != nil && q.work.goesTooFar() {
		return &Verdict{
			Cause: CountedTwice, Call: c.number, Cost: q.cost(), advice: advice{"A key may come twice, so count a set of names", 7},
			Did: fmt.Sprintf("counted again %s that call %d repeated", prose.Count(c.repeats, "key"), c.number),
		}
	}
	return &Verdict{
		Cause: WrongCount, Call: len(q.calls), Cost: q.cost(), advice: q.scenario.advice,
		Did: fmt.Sprintf("miscounted what it got in %s", prose.Count(len(q.calls), "call")),
	}
}

func (q *inquiry) unhandled() *Verdict {
	if len(q.work.missed) == 0 {
		return nil
	}
	first := slices.MinFunc(q.work.missed, func(a, b *entry) int { return a.firstCall - b.firstCall })
	verb := "print"
	if q.exercise == Delete {
		verb = "delete"
	}
	verdict := &Verdict{
		Cause: Unhandled, Call: first.firstCall, Cost: q.cost(), advice: q.scenario.advice,
		Did: fmt.Sprintf("did not %s %s", verb, highlight.Mention(first.name)),
	}
	if first.firstCall == 0 {
		return verdict
	}
	c := &q.calls[first.firstCall-1]
	verdict.Did += fmt.Sprintf(" from call %d, which %s", c.number, q.describe(c))
	switch whole := q.work.missedAllOf(c); {
	case whole && c.isLast():
		verdict.advice = adviceOnLastPage
	case !whole && int64(c.size) > c.Count && !q.scenario.oddNames:
		verdict.advice = adviceOnLongPage
	case q.scenario.isPlain():
		verdict.advice = advice{"Handle every name on every page", 1}
	}
	return verdict
}
