package backend

import (
	"context"
	"iter"

	"scansh/commands/reply"
	"scansh/repl/backend/stretch"
)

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
