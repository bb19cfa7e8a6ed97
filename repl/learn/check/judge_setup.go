package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scansh/highlight"
)

// This file has the finders for a program that expects another server than the one that it met.

// wentWrong reports whether there is anything to explain.
func (q *inquiry) wentWrong() bool {
	return q.failure != "" || q.endedBy != nil || q.work.fallsShort()
}

// notServed blames a refused command only where it mattered, since clients try some and do without.
func (q *inquiry) notServed() *Verdict {
	verdict := &Verdict{Cause: NotServed, Cost: "That says nothing of its loop", needsSetUp: true}
	quoted := slices.IndexFunc(q.refused, func(name string) bool { return strings.Contains(q.errorOutput, name+notAvailable) })
	switch {
	case errors.Is(q.endedBy, errTLS):
		verdict.Did, verdict.Advice = "began TLS, which a check cannot serve", "Turn TLS off for the check"
	case !q.wentWrong():
		return nil
	case q.script != nil:
		verdict.Did = fmt.Sprintf("sent %s, and a check cannot run Lua", q.script.command)
		verdict.Advice = "Check a version that sends plain commands"
	case q.clusterQuestions > 0 && len(q.calls) == 0 && q.endsOnCluster():
		verdict.Did, verdict.Advice = "asked for a cluster's nodes, and this check has one server", "For a cluster client, give -c"
	case quoted >= 0 && q.failure != "":
		verdict.Did = fmt.Sprintf("sent %s, which a check cannot serve", highlight.Text([]byte(q.refused[quoted])))
		verdict.Advice = "Leave that command out for the check"
	default:
		return nil
	}
	return verdict
}

// endsOnCluster tells a client that needs a cluster from one that only asks whether there is one.
func (q *inquiry) endsOnCluster() bool {
	return errors.Is(q.endedBy, errNeedsCluster) || strings.Contains(strings.ToLower(q.errorOutput), "cluster")
}

// scannedElsewhere finds a program that walked only another database, or another type of key.
func (q *inquiry) scannedElsewhere() *Verdict {
	stray := q.strayScan
	if stray == nil || len(q.calls) > 0 || !q.wentWrong() && !q.work.goesTooFar() && q.work.junk == 0 {
		return nil
	}
	verdict := &Verdict{Cause: NoScan, Cost: q.cost(), needsSetUp: true}
	switch {
	case stray.Type == q.scope.Type && stray.DB != q.scope.DB:
		verdict.Did = fmt.Sprintf("scanned database %d, and the data is in database %d", stray.DB, q.scope.DB)
		verdict.Advice = fmt.Sprintf("If that database is its own, give -n %d", stray.DB)
	case stray.Type != q.scope.Type && !stray.IsKeyspace() && q.exercise == Fields:
		verdict.Did = fmt.Sprintf("called %s, and SCAN_KEY is a %s", stray.Type.Facts().Scan, q.scope.Type.Facts().Title)
		verdict.Advice = "Give --type " + stray.Type.String()
	default:
		return nil
	}
	return verdict
}

func (q *inquiry) noScan() *Verdict {
	if len(q.calls) > 0 || !q.work.fallsShort() || len(q.work.lost) > 0 {
		return nil
	}
	verdict := &Verdict{Cause: NoScan, Did: "connected, but made no " + q.command() + " call", Cost: q.cost(), advice: advice{"Start with SCAN 0", 1}}
	if q.exercise == Fields {
		verdict.Did += " on SCAN_KEY"
		verdict.advice = advice{fmt.Sprintf("%s walks the %ss of one %s", q.command(), q.noun(), q.scope.Type.Facts().Title), 6}
	}
	return verdict
}
