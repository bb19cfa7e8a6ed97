package job

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/repl/screen"
	"scansh/repl/session"
)

// For runs a command for each number from first to last.
func For(ctx context.Context, s *session.Session, t *Template, first, last int64) error {
	var digits []byte
	next, finished := first, false
	return repeat(ctx, s, t, func() ([]byte, bool) {
		if finished {
			return nil, false
		}
		digits = strconv.AppendInt(digits[:0], next, 10)
		finished = next == last
		next++
		return digits, true
	})
}

// Each runs a command once for each selected key. It asks first if it may, unless it is approved.
func Each(ctx context.Context, s *session.Session, t *Template, sel Selection, approved bool) error {
	if err := s.OutsideTransaction(); err != nil {
		return err
	}
	// The keys are all found first, so the command cannot feed the scan with keys that it makes.
	keys, err := distinctKeys(ctx, s, sel)
	if err != nil {
		return err
	}
	if !approved {
		if err := approve(ctx, s, t, keys); err != nil {
			return err
		}
	}
	return repeat(ctx, s, t, func() ([]byte, bool) {
		if len(keys) == 0 {
			return nil, false
		}
		key := keys[0]
		keys = keys[1:]
		return key, true
	})
}

// approve asks before a command that may write runs on keys that matter.
func approve(ctx context.Context, s *session.Session, t *Template, keys [][]byte) error {
	if !s.MayAsk() || len(keys) == 0 {
		return nil
	}
	harmless, err := s.Backend.OnlyReads(ctx, t.words)
	if err != nil {
		return s.Report(err)
	}
	if harmless {
		return nil
	}
	about := s.Backend.About()
	place := about.Addr
	if about.Cluster && !about.OneNode {
		place = "the whole cluster"
	}
	sample := screen.Sample(slices.SortedFunc(slices.Values(keys), bytes.Compare))
	masked, _ := redact.Mask(t.words)
	return s.Ask(ctx,
		fmt.Sprintf("%s will run for %s on %s: %s", argv.Spell(t.words[:1]), screen.Count(len(keys), "key"), place, sample),
		"The whole command is "+argv.Spell(masked))
}

// repeat runs a template with each value until one fails, and answers with the number of commands run.
func repeat(ctx context.Context, s *session.Session, t *Template, nextValue func() ([]byte, bool)) error {
	progress := s.Out.StartProgress()
	defer progress.Stop()
	var (
		done    int
		failed  bool
		failure error
	)
	receive := func(words [][]byte, r reply.Reader) bool {
		if r.IsError() {
			masked, _ := redact.Mask(words)
			failed = true
			failure = s.Fail(words, fmt.Sprintf("%s (stopped at %.80s, after %s)", r.Text(), argv.Spell(masked), screen.Count(done, "command")))
			return false
		}
		done++
		if progress.IsDue() {
			progress.Draw("running · " + screen.Count(done, "command") + " done")
		}
		return true
	}
	err := s.Run(ctx, session.Work{Next: t.commands(nextValue), Stepwise: true, Receive: receive})
	switch {
	case failed:
		return cmp.Or(err, failure)
	case err != nil:
		s.Out.Log("stopped after " + screen.Count(done, "command"))
		return err
	}
	s.AnswerCount(done)
	return nil
}
