package job

import (
	"context"

	"scansh/repl/output/prose"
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
		s.Out.Log("printed " + prose.Count(quoted, "name") + " in quotes because of a line end inside; --csv and --json quote every name, and --raw none")
	}
	return err
}

// Count answers with the number of distinct names that are selected. If share is not 0, it answers
// with an estimate from that share of the keys.
func Count(ctx context.Context, s *session.Session, sel *Selection, share float64) error {
	if share > 0 {
		return estimateCount(ctx, s, sel, share)
	}
	return withFinder(ctx, s, sel, func(f *finder) error {
		err := f.findNames(ctx, func([]byte) {})
		if err == nil {
			s.AnswerCount(f.found)
		}
		return err
	})
}

func estimateCount(ctx context.Context, s *session.Session, sel *Selection, share float64) error {
	return withFinder(ctx, s, sel, func(f *finder) error {
		err := f.trySample(share, func() error { return f.findNames(ctx, func([]byte) {}) })
		if err != nil {
			return err
		}
		return s.Out.Show(s.Out.Painter.Estimate(f.sample.estimate(f.found), f.noun()))
	})
}

func (f *finder) findNames(ctx context.Context, visit func(name []byte)) error {
	return f.find(ctx, nil, func(items []*item) error {
		for _, it := range items {
			visit(it.name)
		}
		return nil
	})
}
