package check

import (
	"fmt"
	"slices"
	"strings"

	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// This file has the finders that start from work that is wrong or missing, and look for its cause.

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
		return q.hasOtherPattern(c) || c.Filter.ByType && (q.keyType == engine.None || c.Filter.Type != q.keyType)
	}))
}

func (q *inquiry) hasOtherPattern(c *call) bool {
	return c.Filter.ByPattern && string(c.Filter.Pattern) != q.data.pattern
}

func (q *inquiry) blameFilter(c *call) *Verdict {
	if c == nil {
		return nil
	}
	verdict := &Verdict{Cause: WrongFilter, Call: c.number, Cost: q.cost()}
	switch {
	case q.hasOtherPattern(c):
		q.blamePattern(string(c.Filter.Pattern), verdict)
	case !c.Filter.ByPattern && c.strays > 0:
		verdict.Did = fmt.Sprintf("sent no MATCH in call %d", c.number)
		verdict.advice = advice{"The cursor does not remember the pattern, so send it in every call", 4}
	case !c.Filter.ByType:
		verdict.Did = fmt.Sprintf("sent no TYPE in call %d", c.number)
		verdict.advice = advice{fmt.Sprintf("A pattern matches keys of every type, so send TYPE %s", q.keyType), 4}
	case c.Filter.Type == engine.None:
		verdict.Did = fmt.Sprintf("sent a TYPE that no key has in call %d", c.number)
		verdict.advice = advice{"TYPE drops keys that match", 4}
	default:
		verdict.Did = fmt.Sprintf("sent TYPE %s in call %d", c.Filter.Type, c.number)
		verdict.advice = advice{fmt.Sprintf("If it keeps to that type, give --type %s. TYPE drops keys that match", c.Filter.Type), 4}
	}
	return verdict
}

func (q *inquiry) blamePattern(sent string, verdict *Verdict) {
	due := q.data.pattern
	verdict.Did = fmt.Sprintf("sent MATCH %s in call %d, and not %s", mentionPattern(sent), verdict.Call, mentionPattern(due))
	extra, endsRight := strings.CutSuffix(sent, due)
	switch {
	case q.scenario.naming != nil && strings.ReplaceAll(sent, `\`, "") == q.data.user("*"):
		verdict.Cause, verdict.advice = UnescapedPrefix, adviceOnPrefix
	case endsRight && extra != "*" && strings.HasPrefix(due, extra):
		verdict.Cause, verdict.advice = PrefixedTwice, advice{Advice: "Its client adds a key prefix, so leave that out of the pattern"}
	case strings.Contains(sent, prefix) && q.own == nil:
		verdict.advice = advice{"Send the environment variable SCAN_PATTERN as it is, since a pattern must fit the whole name", 4}
	case q.own != nil: // To give the flag this pattern would pass a program that takes too much.
		verdict.advice = advice{"Make its pattern the one that --pattern names", 4}
	default:
		verdict.advice, verdict.needsSetUp = advice{Advice: "Have it read the environment variable SCAN_PATTERN. Or, if that pattern is its own, give --pattern " + mentionPattern(sent)}, true
	}
}

// mentionPattern quotes a pattern for a shell, which leaves its backslashes as they are.
func mentionPattern(pattern string) string {
	const longest = 100
	return "'" + strings.ReplaceAll(highlight.Clip(highlight.Text([]byte(pattern)), longest), "'", `'\''`) + "'"
}

func (q *inquiry) wrongDelete() *Verdict {
	if len(q.work.lost) == 0 {
		return nil
	}
	verdict := &Verdict{
		Cause: WrongDelete, Did: "removed " + highlight.Mention(q.work.lost[0].name), Cost: q.cost(),
		advice: advice{"Delete just the names that the walk returns, each one whole", 9},
	}
	if db := q.work.lost[0].db; db != q.scope.DB {
		verdict.Did += fmt.Sprintf(" from database %d", db)
		verdict.advice = advice{Advice: fmt.Sprintf("Keep to database %d", q.scope.DB)}
	} else if q.harm != nil { // There is none if the program made the key expire.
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
	noun, line := q.noun(), q.work.firstJunk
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
	case q.scope.Type == engine.Hash && line == value:
		verdict.Did = "printed a value as if it were a field"
		verdict.advice = advice{"HSCAN follows each field with its value", 6}
	case q.scope.Type == engine.SortedSet && line == score:
		verdict.Did = "printed a score as if it were a member"
		verdict.advice = advice{"ZSCAN follows each member with its score", 6}
	default:
		verdict.Did = fmt.Sprintf("printed %s, which is not a %s that matches", highlight.Mention(line), noun)
		verdict.advice = advice{Advice: "Print each name as it is, and all else to standard error"}
		if strings.HasPrefix(line, "b'") {
			verdict.Advice = `That is how Python prints bytes. Use sys.stdout.buffer.write(name + b"\n")`
		} else if q.scenario.oddNames {
			verdict.advice = q.scenario.advice
		}
	}
	return verdict
}

func (q *inquiry) earlyStop() *Verdict {
	c := q.lastOfUnfinishedWalk()
	if !q.work.fallsShort() || c == nil {
		return nil
	}
	isFirst := func(is func(*call) bool) bool {
		return q.findCall(func(other *call) bool { return other.node == c.node && is(other) }) == c
	}
	verdict := &Verdict{
		Cause: EarlyStop, Call: c.number, Cost: q.cost(), advice: q.scenario.advice,
		Did: fmt.Sprintf("stopped after call %d, which %s", c.number, q.describe(c)),
	}
	// What stopped the program is something that it had not got past before.
	switch {
	case c.refusal != "":
		verdict.advice, verdict.ErrorOutput = advice{"An error is not the end of the walk", 1}, q.errorOutput
	case q.data.restarted:
	case isFirst(func(c *call) bool { return c.size == 0 }):
		verdict.advice = adviceOnEmptyPage
	case isFirst(func(c *call) bool { return c.next < c.Cursor }):
		verdict.Did += fmt.Sprintf(", down from %d", c.Cursor)
		verdict.advice = adviceOnLowerCursor
	case c.size == 0:
		verdict.advice = advice{"Only cursor 0 is the end, however many calls it takes", 2}
	case !q.scenario.isPlain():
	case isFirst(func(c *call) bool { return int64(c.size) < c.Count }):
		verdict.advice = adviceOnShortPage
	default:
		verdict.advice = advice{"Go on until the cursor is 0", 1}
	}
	return verdict
}

// lastOfUnfinishedWalk returns the last call on a node that never gave cursor 0, or nil.
func (q *inquiry) lastOfUnfinishedWalk() *call {
	for node := range primaries {
		last := q.callBefore(len(q.calls)+1, node)
		if last != nil && q.findCall(func(c *call) bool { return c.node == node && c.isLast() }) == nil {
			return last
		}
	}
	return nil
}

func (q *inquiry) staleCursor() *Verdict {
	c := q.findCall(func(c *call) bool { return c.continues(&q.calls[0]) })
	if !q.data.restarted || !q.work.fallsShort() || q.work.unreturned == 0 || c == nil {
		return nil
	}
	return &Verdict{
		Cause: StaleCursor, Call: c.number, Did: fmt.Sprintf("went on in call %d with a cursor from before the restart", c.number),
		Cost: q.cost(), advice: q.scenario.advice,
	}
}

func (q *inquiry) wrongCount() *Verdict {
	if q.exercise != Count || !q.work.fallsShort() && !q.work.goesTooFar() {
		return nil
	}
	if c := q.findCall(func(c *call) bool { return c.repeats > 0 }); c != nil && q.work.goesTooFar() {
		return &Verdict{
			Cause: CountedTwice, Call: c.number, Cost: q.cost(), advice: advice{"A key may be returned twice, so count a set of names", 7},
			Did: fmt.Sprintf("counted again %s that call %d repeated", prose.Count(c.repeats, "key"), c.number),
		}
	}
	return &Verdict{
		Cause: WrongCount, Call: len(q.calls), Cost: q.cost(), advice: q.scenario.advice,
		Did: fmt.Sprintf("miscounted what it got in %s", prose.Count(len(q.calls), "call")),
	}
}

func (q *inquiry) prefixedTwice() *Verdict {
	for _, sent := range q.unknownKeys {
		if i := slices.IndexFunc(q.work.missed, func(e *entry) bool { return strings.HasSuffix(sent, e.name) }); i >= 0 {
			e := q.work.missed[i]
			return &Verdict{
				Cause: PrefixedTwice, Call: e.firstCall, Cost: q.cost(),
				Did:    fmt.Sprintf("tried to delete %s, and not %s", highlight.Mention(sent), highlight.Mention(e.name)),
				advice: advice{Advice: "SCAN returns whole names. If the client adds a key prefix, take that off each name first"},
			}
		}
	}
	return nil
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
