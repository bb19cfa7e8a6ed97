package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/repl/screen"
)

// An inquiry looks for the mistake in one run. Each finder returns a verdict with a cause, or nil.
type inquiry struct {
	*trial
	outcome
	work work
}

// judge goes by what the program got done, and uses its calls to explain that. Only KEYS and a
// made-up cursor fail a run whose result is right.
func judge(t *trial, result outcome) Verdict {
	q := &inquiry{trial: t, outcome: result, work: assess(t, result.output)}
	verdict := Verdict{Result: Passed}
	if mistake := q.firstMistake(); mistake != nil {
		verdict = *mistake
	}
	switch {
	case verdict.Cause == Crash && t.data.restarted:
		verdict = Verdict{Result: Passed, Did: "stopped with an error, which is safe"}
	case verdict.Cause != "" && t.scenario.onlyWarns:
		verdict.Result = Warning
	case verdict.Cause != "":
		verdict.Result = Failed
	}
	verdict.Name, verdict.Required = t.scenario.name, !t.scenario.onlyWarns
	return verdict
}

func (q *inquiry) firstMistake() *Verdict {
	for _, find := range []func() *Verdict{
		q.noConnection, q.allAtOnce, q.madeUpCursor, q.endlessLoop, q.pastLimit, q.crash, q.noScan,
		q.widerFilter, q.wrongDelete, q.wrongOutput, q.earlyStop, q.narrowerFilter, q.staleCursor, q.wrongCount, q.unhandled,
	} {
		if verdict := find(); verdict != nil {
			return verdict
		}
	}
	return nil
}

func (q *inquiry) noConnection() *Verdict {
	if q.connected {
		return nil
	}
	did := "did not connect"
	if q.endedBy != nil {
		did += ", and " + q.endedBy.Error()
	} else if q.failure != "" {
		did += ", and ended with " + q.failure
	}
	return &Verdict{
		Cause: NoConnection, Did: did, ErrorOutput: q.errorOutput,
		Cost:   "It may have dialled another server, so it was not run again",
		advice: advice{Advice: "Take the address from REDIS_URL, or from REDIS_HOST and REDIS_PORT"},
	}
}

func (q *inquiry) allAtOnce() *Verdict {
	if q.shortcut == nil {
		return nil
	}
	verdict := &Verdict{
		Cause: AllAtOnce, Call: q.shortcut.afterCall, Did: "called " + q.shortcut.command + after(q.shortcut.afterCall),
		Cost:   "Every other client waits while it reads everything",
		advice: advice{"Use " + q.exercise.command(), 9},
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
		Did:    fmt.Sprintf("sent cursor %s in call %d, which the server never gave", mention(c.cursor), c.number),
		advice: advice{"Start from 0, and send each cursor back just as it came", 5},
	}
	if c.number > 1 && q.calls[c.number-2].refusal == "" {
		verdict.Did += fmt.Sprintf("; call %d gave %d", c.number-1, q.calls[c.number-2].next)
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
	c := q.findCall(func(c *call) bool { return c.number > 1 && !c.continues(&q.calls[c.number-2]) })
	if c == nil {
		c = q.lastCall()
	}
	verdict := &Verdict{Cause: EndlessLoop, Call: c.number, Cost: q.cost()}
	switch before := &q.calls[c.number-2]; {
	case before.refusal != "":
		verdict.Did = fmt.Sprintf("looped for ever: it went on after call %d, which %s", before.number, q.describe(before))
		verdict.advice = advice{"Stop at an error", 1}
	case before.isLast():
		verdict.Did = fmt.Sprintf("looped for ever: it went on after call %d, which gave cursor 0", before.number)
		verdict.advice = advice{"Stop at cursor 0, which your library may give as text, bytes or a number", 1}
	default:
		verdict.Did = fmt.Sprintf("looped for ever: it sent cursor %s again in call %d, and not %d", mention(c.cursor), c.number, before.next)
		verdict.advice = advice{"Send the cursor that the last call gave", 1}
	}
	return verdict
}

func (q *inquiry) pastLimit() *Verdict {
	if q.endedBy == nil {
		return nil
	}
	verdict := &Verdict{Cause: PastLimit, Call: len(q.calls), Did: q.endedBy.Error(), Cost: "It was ended, and not run again"}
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
		verdict.Did += " before its first " + q.exercise.command()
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
		verdict.Did = fmt.Sprintf("sent MATCH %s in call %d, and not %s", mention(string(c.Filter.Pattern)), c.number, pattern)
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
		Cause: WrongDelete, Did: "removed " + mention(q.work.lost[0].name), Cost: q.cost(),
		advice: advice{"Delete just the names that the walk returns, each one whole", 9},
	}
	if q.harm != nil { // There is none if the program made the key expire.
		verdict.Call = q.harm.afterCall
		verdict.Did = fmt.Sprintf("removed %s with %s%s", mention(q.harm.name), q.harm.command, after(q.harm.afterCall))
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
		verdict.Did = fmt.Sprintf("printed %s, which is not one number", mention(line))
		verdict.advice = advice{Advice: "Print the count alone, and all else to standard error"}
	case line == "":
		verdict.Did = "printed an empty line"
		verdict.advice = advice{"Print nothing for an empty page", 2}
	case q.exercise == Fields && line == value:
		verdict.Did = "printed a value as if it were a field"
		verdict.advice = advice{"HSCAN follows each field with its value", 6}
	default:
		verdict.Did = fmt.Sprintf("printed %s, which is not a %s that matches", mention(line), noun)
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
			Did: fmt.Sprintf("counted again %s that call %d repeated", screen.Count(c.repeats, "key"), c.number),
		}
	}
	return &Verdict{
		Cause: WrongCount, Call: len(q.calls), Cost: q.cost(), advice: q.scenario.advice,
		Did: fmt.Sprintf("miscounted what it got in %s", screen.Count(len(q.calls), "call")),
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
		Did: fmt.Sprintf("did not %s %s", verb, mention(first.name)),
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

// cost says what came of the mistake.
func (q *inquiry) cost() string {
	if q.endedBy == nil {
		return q.work.cost()
	}
	// What it had printed by then is a matter of timing, so only the calls count.
	cost := "It was ended after " + screen.Count(len(q.calls), "call")
	if q.work.unreturned > 0 {
		cost += ", and " + q.work.share(q.work.unreturned) + " never seen"
	}
	return cost
}

// describe goes on from "call 1".
func (q *inquiry) describe(c *call) string {
	if c.refusal != "" {
		return "got the error " + mention(c.refusal)
	}
	names := screen.Count(c.size, q.exercise.noun())
	if c.size == 0 {
		names = "no " + q.exercise.noun() + "s"
	}
	return "gave " + names + " and cursor " + strconv.FormatUint(c.next, 10)
}

// findCall returns the first call of a kind, or nil.
func (t *trial) findCall(is func(*call) bool) *call {
	for i := range t.calls {
		if is(&t.calls[i]) {
			return &t.calls[i]
		}
	}
	return nil
}

func (t *trial) lastCall() *call {
	if len(t.calls) == 0 {
		return nil
	}
	return &t.calls[len(t.calls)-1]
}

func after(call int) string {
	if call == 0 {
		return ""
	}
	return " after call " + strconv.Itoa(call)
}

// mention returns text of the program's for use in a sentence: short, and safe to show.
func mention(text string) string { return screen.ClipName([]byte(text), 56) }

func spell(words []string) string { return argv.Spell(argv.Words(words...)) }
