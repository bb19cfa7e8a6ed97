package job

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/repl/output"
	"scansh/repl/screen"
	"scansh/repl/session"
)

// A writer runs a job's commands until one fails, and accounts for every one that it sent.
type writer struct {
	session  *session.Session
	progress *output.Progress
	total    float64 // commands that the job has in all
	replies  *tally  // nil if they are not of interest

	done    int
	unknown int      // Tally.Unknown at the start
	failed  [][]byte // the first command that Redis refused
	refusal string   // and why
	before  int      // commands that were done before it
	alsoBad int      // commands that were already on their way, and were refused too
}

func startWriting(s *session.Session, total float64) *writer {
	return &writer{session: s, progress: s.Out.StartProgress(), total: total, unknown: s.Tally.Unknown}
}

// run runs some commands. Unless they are pipelined, each waits for the reply to the one before.
func (w *writer) run(ctx context.Context, next func() []argv.Line, pipelined bool) error {
	if pipelined && ctx.Err() == nil {
		var release func()
		ctx, release = withGrace(ctx)
		defer release()
	}
	return w.session.Run(ctx, session.Work{Next: next, Stepwise: !pipelined, Receive: w.receive})
}

// withGrace returns a context that ends a moment after ctx. A window that has been sent runs
// whether or not the user interrupts, so its replies are worth a short wait.
func withGrace(ctx context.Context) (_ context.Context, release func()) {
	const grace = 2 * time.Second
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return graced, func() {
		stop()
		cancel()
	}
}

func (w *writer) receive(words [][]byte, r reply.Reader) bool {
	switch {
	case !r.IsError():
		w.done++
		if w.replies != nil {
			w.replies.add(r)
		}
	case w.failed == nil:
		w.failed, w.refusal, w.before = argv.Clone(words), r.Text(), w.done
	default:
		w.alsoBad++
	}
	if w.progress.IsDue() {
		pace := w.progress.Pace(w.done, float64(w.done)/w.total)
		w.progress.Draw("running · " + screen.Count(w.done, "command") + " done · " + pace)
	}
	return w.failed == nil
}

// finish answers with the number of commands run, or says how far the job came before err or a refusal.
func (w *writer) finish(err error) error {
	w.progress.Stop()
	s := w.session
	unknown := ""
	if n := s.Tally.Unknown - w.unknown; n > 0 {
		unknown = "; the outcome of " + screen.Count(n, "more command") + " is unknown"
	}
	switch {
	case w.failed != nil:
		masked, _ := redact.Mask(w.failed)
		message := fmt.Sprintf("%s (stopped at %.80s, after %s%s%s)", w.refusal, argv.Spell(masked), screen.Count(w.before, "command"), w.inFlight(), unknown)
		failure := s.Fail(w.failed, message)
		return cmp.Or(err, failure)
	case err != nil:
		s.Out.Log("stopped after " + screen.Count(w.done, "command") + unknown)
		return err
	}
	s.AnswerCount(w.done)
	return nil
}

// inFlight says what became of the commands that had been sent when one failed.
func (w *writer) inFlight() string {
	ran := w.done - w.before
	if ran+w.alsoBad == 0 {
		return ""
	}
	return fmt.Sprintf("; with %s already sent, %s ran in all and %s failed",
		screen.Count(ran+w.alsoBad, "more command"), screen.Number(w.done), screen.Number(w.alsoBad+1))
}
