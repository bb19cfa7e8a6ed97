package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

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
	take func(subject T, r reply.Reader) error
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
	var failure error
	waiting := a.asked
	receive := func(_ *argv.Line, r *backend.Reply) bool {
		if r.Note != "" {
			a.session.Out.Note(r.Note)
		}
		if r.Pushed || failure != nil {
			return failure == nil
		}
		q := waiting[0]
		waiting = waiting[1:]
		failure = lookups[q.lookup].take(subjects[q.subject], r.Reader)
		return failure == nil
	}
	out := a.session.Out
	err := a.session.Backend.Run(ctx, backend.Batch{
		Next: backend.Lines(a.lines...), Receive: receive, Drain: true,
		Stalled: out.Person().StallNotice(),
		Waiting: func() { _ = out.Flush() }, // Output.Err reports a failure.
	})
	if failed, ok := errors.AsType[*backend.LineError](err); ok {
		err = &unansweredError{cmp.Or(failed.Cause, failed.Err)}
	}
	return cmp.Or(err, failure)
}

// replyBudget bounds the replies to one batch, which a server holds in its memory until they are read.
const replyBudget = 16 << 20

// askWithinBudget is ask for lookups whose replies may be large. cost estimates their bytes.
func askWithinBudget[T any](ctx context.Context, a *asker, subjects []T, cost func(T) int64, lookups ...lookup[T]) error {
	for len(subjects) > 0 {
		n := 0
		for spent := int64(0); n < len(subjects) && spent < replyBudget; n++ {
			spent += cost(subjects[n])
		}
		if err := ask(ctx, a, subjects[:n], lookups...); err != nil {
			return err
		}
		subjects = subjects[n:]
	}
	return nil
}

// aroundName returns a lookup's words for a command that has an item's name after its first words.
func aroundName(first ...string) func([][]byte, *item) [][]byte {
	words := argv.Words(first...)
	return func(dst [][]byte, it *item) [][]byte {
		dst = append(dst, words...)
		return append(dst, it.name)
	}
}

// integer reads a number, which may stand alone in an array. ok is false for any other reply.
func integer(r reply.Reader) (n int64, ok bool) {
	token := r.Next()
	if token.Len == 1 {
		token = r.Next()
	}
	if token.Kind != reply.Int {
		return 0, false
	}
	n, err := strconv.ParseInt(string(token.Text), 10, 64)
	return n, err == nil
}

// refusal is the error for a lookup that a job cannot do without.
func refusal(what string, name []byte, r reply.Reader) error {
	return fmt.Errorf("cannot read the %s of %.80s: %s", what, argv.Quote(name), r.Text())
}
