package job

import (
	"context"

	"scansh/repl/screen"
	"scansh/repl/session"
)

// PrintNames prints every selected name, one a line. One that the scan returns twice is printed twice.
func PrintNames(ctx context.Context, s *session.Session, sel *Selection) error {
	s.Out = s.Out.Quiet() // A note or an error among the names would pass for one.
	quoted := 0
	err := withFinder(ctx, s, sel, func(f *finder) error {
		f.repeats = true
		return f.findNames(ctx, func(name []byte) {
			if s.Out.Listing().Name(name) {
				quoted++
			}
		})
	})
	if quoted > 0 {
		s.Out.Log("printed " + screen.Count(quoted, "name") + " in quotes because of a line end inside; --csv and --json quote every name, and --raw none")
	}
	return err
}

// Count answers with the number of distinct names that are selected. If share is not 0, it answers
// with an estimate from that share of the keys.
func Count(ctx context.Context, s *session.Session, sel *Selection, share float64) error {
	if share > 0 {
		return estimateCount(ctx, s, sel, share)
	}
	count := 0
	if err := Names(ctx, s, sel, func([]byte) { count++ }); err != nil {
		return err
	}
	s.AnswerCount(count)
	return nil
}

func estimateCount(ctx context.Context, s *session.Session, sel *Selection, share float64) error {
	return withFinder(ctx, s, sel, func(f *finder) error {
		err := f.trySample(share, func() error {
			return f.find(ctx, 0, func([]*item) error { return nil })
		})
		if err != nil {
			return err
		}
		return s.Out.Show(s.Out.Painter.Estimate(f.sample.estimate(f.found), f.noun()))
	})
}
