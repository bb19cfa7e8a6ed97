package backend

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/backend/stretch"
)

// Embedded is the backend for an engine in this process.
type Embedded struct {
	session *commands.Session
	out     reply.Buffer // holds the reply that Run is passing on
	answer  Reply
	peeks   bool // it is a second session, whose commands disturb nothing
}

// NewEmbedded returns a backend that replies in RESP2, or else in RESP3.
func NewEmbedded(e *engine.Engine, resp3 bool) *Embedded {
	return &Embedded{session: commands.NewSession(e), out: reply.Buffer{RESP3: resp3}}
}

// PrefetchSize is enough commands for their memory reads to overlap, and few enough to stay in the cache.
const PrefetchSize = 192

// Run implements Backend. It is always stepwise.
func (e *Embedded) Run(ctx context.Context, batch Batch) error {
	for part := batch.Next(); len(part) > 0; part = batch.Next() {
		for i := range part {
			if i%PrefetchSize == 0 && len(part) > 1 {
				e.session.Prefetch(part[i:min(len(part), i+PrefetchSize)])
			}
			e.out.Reset()
			if ctx.Err() != nil || e.do(ctx, part[i].Words) != nil {
				return &LineError{Line: part[i].Number, Err: Ended(ctx)}
			}
			e.answer.Reader = e.out.Reader()
			if !batch.Receive(&part[i], &e.answer) {
				return nil
			}
		}
	}
	return nil
}

func (e *Embedded) do(ctx context.Context, words [][]byte) error {
	if e.peeks {
		e.session.Peek(words, &e.out)
		return nil
	}
	return e.session.DoContext(ctx, words, &e.out)
}

// Scan implements Backend.
func (e *Embedded) Scan(ctx context.Context, query Query) iter.Seq2[*Page, error] {
	if query.Sample.Share > 0 {
		return e.sample(ctx, query)
	}
	return func(yield func(*Page, error) bool) {
		words := slices.Clone(query.Words)
		out := reply.Buffer{RESP3: e.out.RESP3} // of its own, since commands may run between pages
		var page Page
		var cursor []byte
		for !page.Last {
			if ctx.Err() != nil {
				yield(nil, Ended(ctx))
				return
			}
			out.Reset()
			if query.Purpose == Look || e.peeks {
				e.session.Peek(words, &out)
			} else {
				e.session.Do(words, &out)
			}
			if err := page.Read(out.Reader()); err != nil {
				yield(nil, err)
				return
			}
			page.Last = page.Cursor == "0"
			page.Share = new(stretch.Line).Share(page.Cursor)
			if !yield(&page, nil) {
				return
			}
			cursor = append(cursor[:0], page.Cursor...)
			words[query.CursorAt] = cursor
		}
	}
}

// Peek implements Backend.
func (e *Embedded) Peek(_ context.Context, words [][]byte) (reply.Reader, error) {
	var out reply.Buffer
	e.session.Peek(words, &out)
	return out.Reader(), nil
}

// Describe implements Backend.
func (e *Embedded) Describe(_ context.Context, words [][]byte) (commands.Conduct, error) {
	conduct, _ := commands.Describe(words)
	return conduct, nil
}

// Refresh implements Backend. Nothing here is lost by waiting.
func (e *Embedded) Refresh() error { return nil }

// Primaries implements Backend.
func (e *Embedded) Primaries(context.Context) ([]string, error) { return nil, nil }

// Aside implements Backend. No time passes in the second session, so it sees the data of one moment.
func (e *Embedded) Aside(db int) Backend {
	aside := NewEmbedded(e.Engine(), e.out.RESP3)
	aside.peeks = true
	e.Engine().Begin() // or it would see the moment of the last command, however long ago
	aside.session.Peek(argv.Words("SELECT", strconv.Itoa(db)), &aside.out)
	return aside
}

// Close implements Backend. There is nothing to let go of.
func (e *Embedded) Close() {}

// PreferReplicas implements Backend. There are none.
func (e *Embedded) PreferReplicas(bool) {}

// About implements Backend.
func (e *Embedded) About() About { return About{Still: e.peeks} }

// DB implements Backend.
func (e *Embedded) DB() int { return e.session.DB() }

// InTransaction implements Backend.
func (e *Embedded) InTransaction() bool { return e.session.InTransaction() }

// Engine implements Lab.
func (e *Embedded) Engine() *engine.Engine { return e.session.Engine }

// Clone implements Lab.
func (e *Embedded) Clone() Lab {
	return &Embedded{session: e.session.Clone(), out: reply.Buffer{RESP3: e.out.RESP3}}
}

// sample is Scan for a query that has a Sample.
func (e *Embedded) sample(ctx context.Context, query Query) iter.Seq2[*Page, error] {
	return func(yield func(*Page, error) bool) {
		var out reply.Buffer
		var page Page
		makeCall := func(call stretch.Call) (string, error) {
			if err := Ended(ctx); err != nil {
				return "", err
			}
			out.Reset()
			e.session.Do(query.WordsFor(call), &out)
			err := page.Read(out.Reader())
			return page.Cursor, err
		}
		plan, err := query.Sample.Plan(nil, query.Count(), makeCall)
		for err == nil {
			call, ok := plan.Next()
			if !ok {
				yield(&Page{Cursor: "0", Share: 1, Last: true}, nil)
				return
			}
			_, err = makeCall(call)
			if err == nil {
				err = page.Narrow(plan, call)
			}
			if err == nil && !yield(&page, nil) {
				return
			}
		}
		yield(nil, err)
	}
}
