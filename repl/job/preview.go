package job

import (
	"bytes"
	"context"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/screen"
)

const (
	previewBytes    = 100
	previewElements = 10
	largeElement    = 64 << 10 // A collection of these is counted, and not read.
)

// A preview is the start of a value, as text.
type preview struct {
	*value
	count int64 // of elements to read; 0 for none
	text  []byte
}

// preview reads the start of each item's value.
func (f *finder) preview(ctx context.Context, items []*item) ([]screen.KeyRow, error) {
	previews := make([]*preview, len(items))
	for i, it := range items {
		previews[i] = &preview{value: newValue(it)}
	}
	read := f.previewKeys
	if f.selection.In != nil {
		read = f.previewElements
	}
	if err := read(ctx, previews); err != nil {
		return nil, err
	}
	rows := make([]screen.KeyRow, len(previews))
	for i, p := range previews {
		rows[i] = screen.KeyRow{Name: p.name, Type: p.typeName, TTL: p.ttl, Bytes: p.bytes, Value: startOf(p.text)}
	}
	return rows, nil
}

func (f *finder) previewKeys(ctx context.Context, previews []*preview) error {
	var large []*value
	for _, p := range previews {
		if p.kind != engine.String && p.bytes > largeElement {
			large = append(large, p.value)
		}
	}
	if err := measure(ctx, f.asker, large); err != nil {
		return err
	}
	for _, p := range previews {
		switch {
		case p.kind == engine.String:
			p.count = previewBytes + 1
		case p.length > 0 && p.elementBytes() > largeElement:
			p.text = []byte("(" + screen.Count(int(p.length), "large element") + ")")
		default:
			p.count = previewElements
		}
	}
	cost := func(p *preview) int64 { return min(p.bytes, p.count*p.elementBytes()) }
	return askWithinBudget(ctx, f.asker, previews, cost, lookup[*preview]{previewWords, (*preview).take})
}

func previewWords(dst [][]byte, p *preview) [][]byte {
	if p.count == 0 {
		return dst
	}
	return p.pieceWords(dst, p.count)
}

// take keeps a string as it is, and a collection as words that could be typed.
func (p *preview) take(r reply.Reader) error {
	switch {
	case r.IsError(): // The key was replaced, or may not be read. Its other facts are still worth a row.
		p.text = []byte("(" + r.Text() + ")")
	case p.kind == engine.String:
		p.text = bytes.Clone(r.Peek().Text)
	default:
		p.text = spellStart(p.takePiece(r, p.count))
	}
	return nil
}

func spellStart(elements reply.Reader) (text []byte) {
	for len(elements) > 0 && len(text) <= previewBytes {
		token := elements.Next()
		if token.Kind.IsAggregate() {
			continue
		}
		if len(text) > 0 {
			text = append(text, ' ')
		}
		text = argv.AppendQuoted(text, token.Text[:min(len(token.Text), previewBytes+1)])
	}
	return text
}

// previewElements reads a field's value or a member's score. A set's member has neither.
func (f *finder) previewElements(ctx context.Context, previews []*preview) error {
	if f.inType == engine.Set {
		return nil
	}
	words := aroundName(f.inType.Facts().Get, *f.selection.In)
	cost := func(p *preview) int64 { return min(p.bytes, largeElement) }
	return askWithinBudget(ctx, f.asker, previews, cost, lookup[*preview]{
		words: func(dst [][]byte, p *preview) [][]byte {
			if p.bytes > largeElement {
				p.text = []byte("(too large to read here)")
				return dst
			}
			return words(dst, p.item)
		},
		take: func(p *preview, r reply.Reader) error {
			p.text = bytes.Clone(startOf(r.Peek().Text))
			return nil
		},
	})
}

// startOf cuts text to previewBytes, between characters if it can.
func startOf(text []byte) []byte {
	if len(text) <= previewBytes {
		return text
	}
	end := previewBytes
	for end > previewBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
