package job

import (
	"bytes"
	"context"
	"errors"

	"scansh/commands/reply"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// readEach runs a read for each name, and prints the name with its reply. It needs no plan, because a
// read can neither clash with another nor feed the scan with new names.
func readEach(ctx context.Context, f *finder, t *Template, rate int) error {
	s, wrongType := f.session, 0
	f.inBulk = true
	r := newRunner(newLedger(s), f, rate)
	read := func(items []*item) error {
		next := backend.Lines(t.linesFor(items)...)
		return s.Run(ctx, session.Work{Next: next, Spaced: true, Receive: func(words [][]byte, answer reply.Reader) bool {
			it := items[0]
			items = items[1:]
			switch {
			case r.failed != nil:
				return false
			case bytes.HasPrefix(answer, []byte("-WRONGTYPE")) && !s.StopOnError:
				wrongType++
				r.done++
			case !r.count(words, answer):
				return false
			}
			r.gauge(answer)
			r.print(it, words, answer)
			return true
		}})
	}
	err := f.find(ctx, nil, func(items []*item) error { return r.inWindows(ctx, items, read) })
	if wrongType > 0 {
		s.Out.Note(prose.Count(wrongType, f.noun()) + " had the wrong type for the command. --type leaves such keys out.")
	}
	switch {
	case errors.Is(err, errRefused):
		return r.reportRefusal()
	case err == nil && f.found == 0:
		s.Out.Prose(s.Out.Painter.Faint.Paint("(no "+f.noun()+" matches)") + "\n")
	}
	return err
}
