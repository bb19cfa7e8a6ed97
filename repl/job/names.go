package job

import (
	"context"

	"scansh/repl/session"
)

// Names shows visit each selected name once. A name is valid until visit returns. If the scan is
// not complete, Names says so and returns an error.
func Names(ctx context.Context, s *session.Session, sel *Selection, visit func(name []byte)) error {
	return withFinder(ctx, s, sel, func(f *finder) error { return f.findNames(ctx, visit) })
}

func (f *finder) findNames(ctx context.Context, visit func(name []byte)) error {
	return f.find(ctx, 0, func(items []*item) error {
		for _, it := range items {
			visit(it.name)
		}
		return nil
	})
}
