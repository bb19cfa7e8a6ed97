package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/engine"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// An incompleteError ends a scan that may have missed names.
type incompleteError struct{ cause error }

func (e *incompleteError) Error() string { return "the scan is NOT COMPLETE: " + e.cause.Error() }
func (e *incompleteError) Unwrap() error { return e.cause }

// scan passes visit each page of one iteration, with what its calls ask for.
func (f *finder) scan(ctx context.Context, visit func(*backend.Page, *commands.Scan) error) error {
	query, scan := f.query(ctx)
	stride := scan.Stride()
	progress := f.session.Out.StartProgress()
	defer progress.Stop()
	seenOn := map[int]int{}
	var nodes []string
	for page, err := range f.session.Pages(ctx, query) {
		if _, refused := errors.AsType[*backend.RefusedError](err); refused {
			err = fmt.Errorf("%s failed: %w", query.Words[0], err)
		}
		if err != nil {
			return f.incomplete(err)
		}
		if page.Restarted {
			f.seen -= seenOn[page.Node]
			seenOn[page.Node] = 0
		}
		f.seen += page.Len / stride
		seenOn[page.Node] += page.Len / stride
		if err := visit(page, &scan); err != nil {
			return err
		}
		if page.Doubt != "" {
			return &incompleteError{errors.New(page.Doubt)}
		}
		nodes = page.Place.Nodes
		if progress.IsDue() {
			progress.Draw(prose.Scanning(f.seen, f.noun(), page.Share) + " · " + progress.Pace(f.seen, page.Share))
		}
	}
	if query.Sample.Share > 0 || query.Unattended {
		return nil
	}
	for i, addr := range nodes {
		f.session.Out.Note(fmt.Sprintf("%s from node %d of %d, %s", prose.Count(seenOn[i], "key"), i+1, len(nodes), addr))
	}
	return nil
}

// addNames gives add each name that is not excluded. It does not take a server's word that they match:
// inside a key, Kvrocks goes only by the start of a pattern.
func (f *finder) addNames(page *backend.Page, scan *commands.Scan, add func(name []byte) error) error {
	isTrusted := !f.session.Backend.About().Remote
	for name := range page.Names(scan.Stride()) {
		if f.selection.excludes(name) || !isTrusted && !scan.Filter.PassesName(name) {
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

// query returns the scan's first call, for the backend and as it is parsed.
func (f *finder) query(ctx context.Context) (backend.Query, commands.Scan) {
	sel := f.selection
	words := []string{f.inType.Facts().Scan}
	if sel.In != nil {
		words = append(words, *sel.In)
	}
	count := cmp.Or(sel.Count, bulkCount)
	words = append(words, "0", "COUNT", strconv.Itoa(count))
	if sel.Pattern != nil {
		words = append(words, "MATCH", *sel.Pattern)
	}
	if sel.Type != nil {
		words = append(words, "TYPE", *sel.Type)
	}
	mostPages := 0
	if f.inType == engine.Hash && f.knowsNoValues(ctx) {
		words = append(words, "NOVALUES")
	} else if f.inKey != nil {
		mostPages = f.pagesWithinBudget(int64(count) * f.inKey.elementBytes())
	}
	call := argv.Words(words...)
	scan, _ := commands.ParseScan(call)
	return backend.Query{
		Words: call, CursorAt: scan.CursorAt(), InKey: sel.In != nil,
		Purpose: backend.Bulk, Cursors: sel.Cursors, MostPages: mostPages, Sample: f.sample.Sample,
		Unattended: !f.session.Out.Person().IsWatching() && !f.session.Out.ShowsProse(),
	}, scan
}

// knowsNoValues reports whether HSCAN can leave the values out, as it can since Redis 7.4.
func (f *finder) knowsNoValues(ctx context.Context) bool {
	r, err := f.session.Backend.Peek(ctx, argv.Words("HSCAN", *f.selection.In, "0", "COUNT", "1", "NOVALUES"))
	return err == nil && !r.IsError()
}

// incomplete adds to an error how far the scan had come.
func (f *finder) incomplete(err error) error {
	if f.seen == 0 {
		return err
	}
	return &incompleteError{fmt.Errorf("%w, after %s", err, prose.Count(f.seen, f.noun()))}
}

// explainStop words Ctrl-C or a lost connection between two pages as it would be during one.
func (f *finder) explainStop(err error) error {
	_, isExplained := errors.AsType[*incompleteError](err)
	_, isUnanswered := errors.AsType[*unansweredError](err)
	if isExplained || errors.Is(err, session.ErrStopped) || !isUnanswered && !errors.Is(err, context.Canceled) {
		return err
	}
	return f.incomplete(err)
}
