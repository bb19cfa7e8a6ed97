package job

import (
	"context"
	"strconv"

	"scansh/repl/session"
)

// For runs a command for each number from first to last, and answers with how many it ran.
func For(ctx context.Context, s *session.Session, t *Template, first, last int64) error {
	var digits []byte
	next, finished := first, false
	nextNumber := func() ([]byte, bool) {
		if finished {
			return nil, false
		}
		digits = strconv.AppendInt(digits[:0], next, 10)
		finished = next == last
		next++
		return digits, true
	}
	l := newLedger(s)
	l.showProgress(float64(last) - float64(first) + 1)
	err := s.Run(ctx, session.Work{Next: t.commands(nextNumber), Stepwise: true, Receive: l.count})
	return l.finishWithCount(err)
}
