package job

import (
	"cmp"
	"fmt"

	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// A ledger accounts for every command that a job has sent, so that a job that stops can say how far it came.
type ledger struct {
	session  *session.Session
	progress *output.Progress // nil while a scan shows its own
	total    float64          // commands that the job has in all

	done    int
	unknown int      // Tally.Unknown at the start
	failed  [][]byte // the first command that Redis refused
	refusal string   // and why
	before  int      // commands that were done before it
	alsoBad int      // commands that were already on their way, and were refused too
}

func newLedger(s *session.Session) *ledger { return &ledger{session: s, unknown: s.Tally.Unknown} }

func (l *ledger) showProgress(total float64) {
	l.progress, l.total = l.session.Out.StartProgress(), total
}

// count takes a command's reply, and reports whether more should be sent.
func (l *ledger) count(words [][]byte, r reply.Reader) bool {
	switch {
	case !r.IsError():
		l.done++
	case l.failed == nil:
		l.failed, l.refusal, l.before = argv.Clone(words), r.Text(), l.done
	default:
		l.alsoBad++
	}
	if l.progress != nil && l.progress.IsDue() {
		pace := l.progress.Pace(l.done, float64(l.done)/l.total)
		l.progress.Draw("running · " + prose.Count(l.done, "command") + " done · " + pace)
	}
	return l.failed == nil
}

// finishWithCount answers with the number of commands run, or says how far the job came before err or a refusal.
func (l *ledger) finishWithCount(err error) error {
	l.progress.Stop()
	switch {
	case l.failed != nil:
		return cmp.Or(err, l.reportRefusal())
	case err != nil:
		l.session.Out.Log("stopped after " + prose.Count(l.done, "command") + l.unanswered())
		return err
	}
	l.session.AnswerCount(l.done)
	return nil
}

func (l *ledger) reportRefusal() error {
	masked, _ := redact.Mask(l.failed)
	howFar := prose.Count(l.before, "command") + l.inFlight() + l.unanswered()
	return l.session.Fail(l.failed, fmt.Sprintf("%s (stopped at %s, after %s)", l.refusal, highlight.Clip(argv.Spell(masked), 80), howFar))
}

// inFlight says what became of the commands that had been sent when one failed.
func (l *ledger) inFlight() string {
	ran := l.done - l.before
	if ran+l.alsoBad == 0 {
		return ""
	}
	return fmt.Sprintf("; with %s already sent, %s ran in all and %s failed",
		prose.Count(ran+l.alsoBad, "more command"), prose.Number(l.done), prose.Number(l.alsoBad+1))
}

func (l *ledger) unanswered() string {
	n := l.session.Tally.Unknown - l.unknown
	if n == 0 {
		return ""
	}
	return "; the outcome of " + prose.Count(n, "more command") + " is unknown"
}
