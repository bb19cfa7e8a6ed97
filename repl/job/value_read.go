package job

import (
	"context"
	"slices"

	"scansh/commands/reply"
	"scansh/engine"
)

// planValues returns the items' values, ready to be read. One of a type that cannot be read is named instead.
func (f *finder) planValues(ctx context.Context, items []*item) (values []*value, err error) {
	const smallValue, usualElement = 1 << 10, 16
	sizesHold := !f.session.Backend.About().RoughSizes
	for _, it := range items {
		v := newValue(it)
		if v.kind == engine.None {
			f.failFor(it.name, "its value is unknown: no plain command reads a "+it.typeName)
			continue
		}
		if sizesHold && v.length == unknownSize && 0 < v.size() && v.size() < smallValue { // One call reads it, however long it is.
			v.length = v.size()/usualElement + 1
		}
		values = append(values, v)
	}
	err = measure(ctx, f.asker, values)
	budget := f.replyBudget()
	for _, v := range values {
		v.choosePiece(budget)
	}
	return values, err
}

// readValues shows visit each piece of each value, until it wants no more of that one. Many values share
// a round trip. One that cannot be read is named, and marked as gone.
func (f *finder) readValues(ctx context.Context, values []*value, visit func(v *value, piece reply.Reader) (more bool)) error {
	giveUp := func(v *value, trouble string) {
		f.failFor(v.name, trouble)
		v.gone = true
	}
	for _, v := range f.longCollections(values) {
		trouble, err := f.scanCollection(ctx, v, func(piece reply.Reader) bool { return visit(v, piece) })
		if err != nil {
			return err
		}
		if trouble != "" {
			giveUp(v, trouble)
		}
	}
	take := func(v *value, r reply.Reader) {
		piece, err := v.takePiece(r)
		switch {
		case piece == nil, v.gone:
		case v.firstSum == nil && !visit(v, piece):
			v.complete = true
		default:
			v.pieces++
			err = v.checkPiece(f.asker, r)
		}
		if err != nil {
			giveUp(v, err.Error())
		}
	}
	read := lookup[*value]{func(dst [][]byte, v *value) [][]byte { return v.pieceWords(dst) }, take}
	for values = slices.Clone(values); ; {
		values = slices.DeleteFunc(values, func(v *value) bool { return v.complete || v.gone })
		if len(values) == 0 {
			return nil
		}
		if err := askWithinBudget(ctx, f.asker, values, (*value).cost, read); err != nil {
			return err
		}
	}
}

// readElements shows visit the value of each field, or the score of each member. One that has gone, or
// cannot be read, is marked as gone instead.
func (f *finder) readElements(ctx context.Context, items []*item, visit func(it *item, text []byte)) error {
	command, key := []byte(f.inType.Facts().Get), []byte(*f.selection.In)
	return askWithinBudget(ctx, f.asker, items, (*item).sizeOrGuess, lookup[*item]{
		words: func(dst [][]byte, it *item) [][]byte { return append(dst, command, key, it.name) },
		take: func(it *item, r reply.Reader) {
			switch token := r.Peek(); {
			case token.Kind == reply.Error, token.Kind == reply.Null && f.inType == engine.Set:
				f.failFor(it.name, "its value is unknown: "+complaint(command, r))
				it.gone = true
			case token.Kind == reply.Null, string(r) == ":0\r\n":
				it.gone = true
			default:
				visit(it, token.Text)
			}
		},
	})
}
