package job

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
	"scansh/repl/session"
)

// A lookup is one read that a job makes for each of many subjects.
type lookup[T any] struct {
	// words appends the command for a subject. It appends nothing if that subject needs none.
	words func(dst [][]byte, subject T) [][]byte
	// take is given the reply, which may be an error.
	take func(subject T, r reply.Reader)
}

// An asker makes lookups in bulk. They are not the user's commands, so they go straight to the
// backend, and are neither paced nor counted. It keeps its memory from one batch to the next.
type asker struct {
	session *session.Session
	lines   []argv.Line
	words   [][]byte
	asked   []question
}

// A question says whose a command is, by its indexes among the subjects and the lookups.
type question struct{ subject, lookup int32 }

// An unansweredError says why lookups got no replies. They are reads, so what became of them is no matter.
type unansweredError struct{ cause error }

func (e *unansweredError) Error() string { return e.cause.Error() }
func (e *unansweredError) Unwrap() error { return e.cause }

// ask makes every lookup for every subject, in one batch.
func ask[T any](ctx context.Context, a *asker, subjects []T, lookups ...lookup[T]) error {
	a.lines, a.words, a.asked = a.lines[:0], a.words[:0], a.asked[:0]
	for i, subject := range subjects {
		for j := range lookups {
			start := len(a.words)
			a.words = lookups[j].words(a.words, subject)
			if len(a.words) > start {
				a.lines = append(a.lines, argv.Line{Words: a.words[start:]})
				a.asked = append(a.asked, question{int32(i), int32(j)})
			}
		}
	}
	waiting := a.asked
	receive := func(_ *argv.Line, r *backend.Reply) bool {
		if r.Note != "" {
			a.session.Out.Note(r.Note)
		}
		if !r.Pushed {
			q := waiting[0]
			waiting = waiting[1:]
			lookups[q.lookup].take(subjects[q.subject], r.Reader)
		}
		return true
	}
	out := a.session.Out
	err := a.session.Backend.Run(ctx, backend.Batch{
		Next: backend.Lines(a.lines...), Receive: receive, Spaced: true,
		Stalled: out.Person().StallNotice(),
		Waiting: func() { _ = out.Flush() }, // Output.Err reports a failure.
	})
	if failed, ok := errors.AsType[*backend.LineError](err); ok {
		return &unansweredError{cmp.Or(failed.Cause, failed.Err)}
	}
	return err
}

// askOne makes a single lookup.
func (a *asker) askOne(ctx context.Context, words [][]byte) (answer reply.Reader, err error) {
	err = ask(ctx, a, [][][]byte{words}, lookup[[][]byte]{
		words: func(dst, words [][]byte) [][]byte { return append(dst, words...) },
		take:  func(_ [][]byte, r reply.Reader) { answer = slices.Clone(r) },
	})
	return answer, err
}
