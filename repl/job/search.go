package job

import (
	"bytes"
	"context"
	"slices"

	"scansh/commands/reply"
	"scansh/engine"
)

// search returns the items that hold a text. It names those whose value cannot be read.
func (f *finder) search(ctx context.Context, items []*item, text []byte) ([]*item, error) {
	s := searcher{text: text, holders: map[*item]bool{}, tails: map[*value][]byte{}}
	search := s.searchKeys
	if f.selection.In != nil {
		search = s.searchElements
	}
	if err := search(ctx, f, items); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(items, func(it *item) bool { return !s.holders[it] }), nil
}

// A searcher looks for a text in some values.
type searcher struct {
	text    []byte
	holders map[*item]bool
	tails   map[*value][]byte // the end of what has been read of a string, where the text may start
}

func (s *searcher) isIn(word []byte) bool { return bytes.Contains(word, s.text) }

func (s *searcher) searchKeys(ctx context.Context, f *finder, items []*item) error {
	values, err := f.planValues(ctx, items)
	if err != nil {
		return err
	}
	return f.readValues(ctx, values, func(v *value, piece reply.Reader) (more bool) {
		if s.isInPiece(v, piece) {
			s.holders[v.item] = true
		}
		return !s.holders[v.item]
	})
}

func (s *searcher) isInPiece(v *value, piece reply.Reader) bool {
	if v.kind == engine.String {
		return s.isInString(v, piece.Peek().Text)
	}
	for words := range v.elementsOf(piece) {
		switch v.kind {
		case engine.SortedSet: // A score is a number, which each server spells in its own way.
			words = words[:1]
		case engine.Stream: // The first is the entry's ID.
			words = words[1:]
		}
		if slices.ContainsFunc(words, s.isIn) {
			return true
		}
	}
	return false
}

func (s *searcher) isInString(v *value, piece []byte) bool {
	if tail := s.tails[v]; tail != nil {
		piece = append(tail, piece...)
	}
	if !v.complete {
		s.tails[v] = bytes.Clone(piece[max(0, len(piece)-len(s.text)):])
	}
	return s.isIn(piece)
}

// searchElements looks in each name, and then in the values of the other fields.
func (s *searcher) searchElements(ctx context.Context, f *finder, items []*item) error {
	var fields []*item
	for _, it := range items {
		s.holders[it] = s.isIn(it.name)
		if !s.holders[it] && f.inType == engine.Hash {
			fields = append(fields, it)
		}
	}
	return f.readElements(ctx, fields, func(it *item, text []byte) { s.holders[it] = s.isIn(text) })
}
