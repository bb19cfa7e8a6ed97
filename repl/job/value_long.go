package job

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// longCollections returns the hashes, sets and sorted sets that are best read one after another, each by
// a scan with several cursors. The others share round trips, a piece of each at a time.
func (f *finder) longCollections(values []*value) []*value {
	const tripsToStart = 12 // such a scan
	pieces := func(v *value) int64 { return v.length / v.count }
	var long []*value
	for _, v := range values {
		if pieces(v) > tripsToStart && v.kind.Facts().Scan != "" && f.pagesWithinBudget(v.cost()) > 1 {
			long = append(long, v)
		}
	}
	slices.SortStableFunc(long, func(a, b *value) int { return cmp.Compare(pieces(b), pieces(a)) })
	for i, v := range long {
		if pieces(v) <= int64(i+1)*tripsToStart { // Starting so many would take longer than this one's pieces do.
			return long[:i]
		}
	}
	return long
}

// scanCollection shows visit the pieces of a long collection, until it wants no more. The value is then
// complete, or else trouble says why it could not be read.
func (f *finder) scanCollection(ctx context.Context, v *value, visit func(piece reply.Reader) (more bool)) (trouble string, _ error) {
	query := backend.Query{
		Words: v.pieceWords(nil), CursorAt: 2, InKey: true, Purpose: backend.Bulk,
		Cursors: f.selection.Cursors, MostPages: f.pagesWithinBudget(v.cost()),
		Stalled: f.session.Out.Person().StallNotice(),
	}
	if f.session.Pacer != nil { // -i asks for the least load.
		query.Cursors = 1
	}
	for page, err := range f.session.Backend.Scan(ctx, query) {
		_, isRefused := errors.AsType[*backend.RefusedError](err)
		switch {
		case isRefused, errors.Is(err, backend.ErrNotAPage):
			return "its value is unknown: " + err.Error(), nil
		case err != nil:
			return "", &unansweredError{err}
		case page.Doubt != "":
			return "its value is unknown: " + page.Doubt, nil
		}
		v.offset += int64(page.Len)
		v.pieces++
		if page.Len > 0 && !visit(page.Items) {
			break
		}
	}
	v.complete, v.gone = true, v.offset == 0
	return "", nil
}
