package job

import (
	"context"
	"math"
	"strconv"

	"scansh/commands/reply"
	"scansh/commands/spool"
	"scansh/engine"
	"scansh/repl/backend"
)

// A gathering is a value that is read to its end before any of it is used. What does not fit in memory
// waits on disk.
type gathering struct {
	*value
	records queue
	err     error
}

// A recorder is shown each element of a collection, or each piece of a string as one word. It returns the
// record to keep for that, if any.
type recorder func(g *gathering, words [][]byte) []byte

// gather reads the items' values, and shows visit in turn each that it could read. With --in, the value
// of a field or the score of a member counts as a string.
func (f *finder) gather(ctx context.Context, items []*item, record recorder, visit func(*gathering) error) error {
	const bytesAtOnce = 8 << 20
	for len(items) > 0 {
		n := withinBudget(bytesAtOnce, items, (*item).sizeOrGuess)
		if err := f.gatherAtOnce(ctx, items[:n], record, visit); err != nil {
			return err
		}
		items = items[n:]
	}
	return nil
}

func (f *finder) gatherAtOnce(ctx context.Context, items []*item, record recorder, visit func(*gathering) error) error {
	gatherings := make(map[*item]*gathering, len(items))
	defer func() {
		for _, g := range gatherings {
			g.records.Close()
		}
	}()
	start := func(v *value) {
		gatherings[v.item] = &gathering{value: v, records: queue{Spool: spool.Spool{Limit: 2 * pieceBytes}}}
	}
	keep := func(it *item, words ...[]byte) bool {
		g := gatherings[it]
		if kept := record(g, words); kept != nil && g.err == nil {
			g.err = g.records.add(kept)
		}
		return g.err == nil
	}
	read := f.gatherKeys
	if f.selection.In != nil {
		read = f.gatherElements
	}
	if err := read(ctx, items, start, keep); err != nil {
		return err
	}
	for _, it := range items {
		g := gatherings[it]
		switch {
		case g == nil || it.gone:
		case g.err != nil:
			return g.err
		default:
			if err := visit(g); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) gatherKeys(ctx context.Context, items []*item, start func(*value), keep func(*item, ...[]byte) bool) error {
	values, err := f.planValues(ctx, items)
	if err != nil {
		return err
	}
	for _, v := range values {
		start(v)
	}
	err = f.readValues(ctx, values, func(v *value, piece reply.Reader) (more bool) {
		if v.kind == engine.String {
			return keep(v.item, piece.Peek().Text)
		}
		for words := range v.elementsOf(piece) {
			if v.kind == engine.SortedSet {
				words[1] = plainScore(words[1])
			}
			if !keep(v.item, words...) {
				return false
			}
		}
		return true
	})
	if err != nil {
		return err
	}
	// A key that goes between two pieces looks as if it ended there.
	var pieced []*item
	for _, v := range values {
		if v.pieces > 1 && !v.gone {
			pieced = append(pieced, v.item)
		}
	}
	err = f.lookUp(ctx, pieced, typeFact)
	for _, it := range pieced {
		it.gone = it.gone || err != nil || f.lacksAny(it, []fact{typeFact})
	}
	return err
}

func (f *finder) gatherElements(ctx context.Context, items []*item, start func(*value), keep func(*item, ...[]byte) bool) error {
	for _, it := range items {
		start(&value{item: it, kind: engine.String})
	}
	if f.inType == engine.Set { // A member has no value.
		return nil
	}
	return f.readElements(ctx, items, func(it *item, text []byte) {
		if f.inType == engine.SortedSet {
			text = plainScore(text)
		}
		keep(it, text)
	})
}

// plainScore spells a score in one way. Servers differ in that, and so do the encodings of one server.
func plainScore(text []byte) []byte {
	score, err := strconv.ParseFloat(string(text), 64)
	switch {
	case err != nil, math.IsNaN(score):
		return text
	case score == 0: // Only some encodings keep the sign.
		return []byte("0")
	}
	return reply.AppendDouble(nil, score)
}

// each shows visit the records once each, although a scan may have returned an element twice.
func (g *gathering) each(ctx context.Context, visit func(record []byte)) error {
	show := func(record []byte) error {
		visit(record)
		return backend.Ended(ctx)
	}
	if g.pieces <= 1 || g.kind.Facts().Scan == "" {
		return g.records.each(show)
	}
	once := newDistinct(distinctMemory, 0, show)
	defer once.close()
	if err := g.records.each(once.add); err != nil {
		return err
	}
	return once.finish()
}
