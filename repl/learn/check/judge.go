package check

import (
	"strconv"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// An inquiry looks for the mistake in one run. Each finder returns a verdict with a cause, or nil.
type inquiry struct {
	*trial
	outcome
	work work
}

// judge goes by what the program got done, and uses its calls to explain that. Only KEYS and a
// cursor that the node never gave fail a run whose result is right.
func judge(t *trial, result outcome) Verdict {
	result.errorOutput = t.passwords.hide(result.errorOutput)
	q := &inquiry{trial: t, outcome: result, work: assess(t, result.output)}
	q.work.firstJunk = t.passwords.hide(q.work.firstJunk)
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
		q.noConnection, q.allAtOnce, q.foreignCursor, q.madeUpCursor, q.endlessLoop, q.notServed, q.pastLimit,
		q.refusedByCluster, q.scannedElsewhere, q.crash, q.noScan, q.widerFilter, q.wrongDelete, q.wrongOutput,
		q.earlyStop, q.missedNode, q.narrowerFilter, q.staleCursor, q.wrongCount, q.prefixedTwice, q.unhandled,
	} {
		if verdict := find(); verdict != nil {
			return verdict
		}
	}
	return nil
}

// cost says what came of the mistake.
func (q *inquiry) cost() string {
	if q.endedBy == nil {
		return q.work.cost()
	}
	// What it had printed by then is a matter of timing, so only the calls count.
	cost := "It was ended after " + prose.Count(len(q.calls), "call")
	if q.work.unreturned > 0 {
		cost += ", and " + q.work.share(q.work.unreturned) + " never seen"
	}
	return cost
}

// describe goes on from "call 1".
func (q *inquiry) describe(c *call) string {
	if c.refusal != "" {
		return "got the error " + highlight.Mention(c.refusal)
	}
	names := prose.Count(c.size, q.noun())
	if c.size == 0 {
		names = "no " + q.noun() + "s"
	}
	return "gave " + names + " and cursor " + strconv.FormatUint(c.next, 10)
}

func after(call int) string {
	if call == 0 {
		return ""
	}
	return " after call " + strconv.Itoa(call)
}

func spell(words []string) string { return argv.Spell(argv.Words(words...)) }
