package session

import (
	"cmp"
	"context"
	"iter"

	"scansh/repl/backend"
)

// Pages is Backend.Scan by the session's rules: it keeps the interval between calls, passes notes
// on, and stops for Ctrl-C. Give an error that it yields to Report, unless it is yours to explain.
func (s *Session) Pages(ctx context.Context, query backend.Query) iter.Seq2[*backend.Page, error] {
	return func(yield func(*backend.Page, error) bool) {
		if err := cmp.Or(s.OutsideTransaction(), s.Proceed(ctx)); err != nil {
			yield(nil, err)
			return
		}
		query.Stalled = s.Out.Person().StallNotice()
		if s.Pacer != nil { // Or calls would run ahead of their turn.
			query.Cursors = 1
		}
		for page, err := range s.Backend.Scan(ctx, query) {
			s.Pacer.Restart()
			if err == nil {
				s.note(page.Note)
				s.Scanned += page.Len
			}
			if !yield(page, err) || err != nil || page.Last {
				return
			}
			if err := s.Proceed(ctx); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}
