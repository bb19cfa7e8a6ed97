package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/backend"
	"scansh/repl/screen"
)

// An incompleteError ends a scan that may have missed names.
type incompleteError struct{ cause error }

func (e *incompleteError) Error() string { return "the scan is NOT COMPLETE: " + e.cause.Error() }
func (e *incompleteError) Unwrap() error { return e.cause }

// scan passes visit each page of one iteration, with how many of its values each name comes in.
func (f *finder) scan(ctx context.Context, visit func(page *backend.Page, stride int) error) error {
	if f.selection.In != nil && f.inType == engine.None {
		return nil
	}
	query, stride := f.query(ctx)
	progress := f.session.Out.StartProgress()
	defer progress.Stop()
	seen, seenOn := 0, map[int]int{}
	var nodes []string
	for page, err := range f.session.Pages(ctx, query) {
		if err != nil {
			return f.explain(err, string(query.Words[0]), seen)
		}
		if err := visit(page, stride); err != nil {
			return err
		}
		if page.Doubt != "" {
			return &incompleteError{errors.New(page.Doubt)}
		}
		if page.Restarted {
			seen -= seenOn[page.Node]
			seenOn[page.Node] = 0
		}
		seen += page.Len / stride
		seenOn[page.Node] += page.Len / stride
		nodes = page.Place.Nodes
		if progress.IsDue() {
			progress.Draw(screen.Scanning(seen, f.noun(), page.Share) + " · " + progress.Pace(seen, page.Share))
		}
	}
	if query.Sample.Share > 0 {
		return nil
	}
	for i, addr := range nodes {
		f.session.Out.Note(fmt.Sprintf("%s from node %d of %d, %s", screen.Count(seenOn[i], "key"), i+1, len(nodes), addr))
	}
	return nil
}

// addNames gives add each name that is not excluded.
func (f *finder) addNames(items reply.Reader, stride int, add func(name []byte) error) error {
	for i := 0; len(items) > 0; i++ {
		name := items.Value().Peek().Text
		if i%stride != 0 || f.selection.excludes(name) {
			continue
		}
		if err := add(name); err != nil {
			return err
		}
	}
	return nil
}

// bulkCount is the COUNT of a scan that nobody watches: few round trips, each still brief for a server.
const bulkCount = 1000

// query returns the scan, and how many of a page's values each name comes in.
func (f *finder) query(ctx context.Context) (_ backend.Query, stride int) {
	sel := f.selection
	words := []string{f.inType.Facts().Scan}
	if sel.In != nil {
		words = append(words, *sel.In)
	}
	cursorAt := len(words)
	words = append(words, "0", "COUNT", strconv.Itoa(cmp.Or(sel.Count, bulkCount)))
	if sel.Pattern != nil {
		words = append(words, "MATCH", *sel.Pattern)
	}
	if sel.Type != nil {
		words = append(words, "TYPE", *sel.Type)
	}
	stride = 1
	switch {
	case f.inType == engine.Hash && f.knowsNoValues(ctx):
		words = append(words, "NOVALUES")
	case f.inType == engine.Hash, f.inType == engine.SortedSet:
		stride = 2
	}
	return backend.Query{
		Words: argv.Words(words...), CursorAt: cursorAt, InKey: sel.In != nil,
		Purpose: backend.Bulk, Cursors: sel.Cursors, Sample: f.sample.Sample,
	}, stride
}

// knowsNoValues reports whether HSCAN can leave the values out, as it can since Redis 7.4.
func (f *finder) knowsNoValues(ctx context.Context) bool {
	r, err := f.session.Backend.Peek(ctx, argv.Words("HSCAN", *f.selection.In, "0", "COUNT", "1", "NOVALUES"))
	return err == nil && !r.IsError()
}

// explain words the error that ended a scan after so many names.
func (f *finder) explain(err error, command string, seen int) error {
	if _, refused := errors.AsType[*backend.RefusedError](err); refused {
		err = fmt.Errorf("%s failed: %w", command, err)
	}
	if seen == 0 {
		return err
	}
	return &incompleteError{fmt.Errorf("%w, after %s", err, screen.Count(seen, f.noun()))}
}
