package job

import (
	"bytes"
	"context"
	"slices"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/output/prose"
)

const (
	previewBytes    = 100
	previewElements = 10
	largeElement    = 64 << 10 // A collection of these is counted, and not read.
)

// A preview is the start of a value, as text.
type preview struct {
	*value
	text []byte
	read bool
}

// preview reads the start of each item's value. It leaves out those that have gone, or cannot be read.
func (f *finder) preview(ctx context.Context, items []*item) (rows []prose.KeyRow, err error) {
	previews := make([]*preview, len(items))
	for i, it := range items {
		previews[i] = &preview{value: newValue(it)}
	}
	if f.selection.In != nil {
		err = f.previewElements(ctx, previews)
	} else {
		err = f.previewKeys(ctx, slices.Clone(previews))
	}
	for _, p := range previews {
		if !p.gone {
			rows = append(rows, prose.KeyRow{Name: p.name, Type: p.typeName, TTL: p.ttl(), Bytes: p.size(), Value: startOf(p.text)})
		}
	}
	return rows, err
}

func (f *finder) previewKeys(ctx context.Context, previews []*preview) error {
	var large []*value
	for _, p := range previews {
		if p.size() > largeElement {
			large = append(large, p.value)
		}
	}
	if err := measure(ctx, f.asker, large); err != nil {
		return err
	}
	for _, p := range previews {
		p.choosePiece()
	}
	read := lookup[*preview]{func(dst [][]byte, p *preview) [][]byte { return p.pieceWords(dst) }, f.takePreview}
	for {
		previews = slices.DeleteFunc(previews, func(p *preview) bool { return p.read || p.gone })
		if len(previews) == 0 {
			return nil
		}
		if err := askWithinBudget(ctx, f.asker, previews, (*preview).cost, read); err != nil {
			return err
		}
	}
}

func (p *preview) choosePiece() {
	switch {
	case p.kind == engine.None:
		p.read = true
	case p.kind == engine.String:
		p.count = previewBytes + 1
	case p.length > 0 && p.elementBytes() > largeElement:
		p.text, p.read = []byte("("+prose.Count(int(p.length), "large element")+")"), true
	default:
		p.count = previewElements
	}
}

// cost allows for a small collection, which comes whole whatever the COUNT.
func (p *preview) cost() int64 {
	if p.length == unknownSize && p.size() != unknownSize {
		return 2 * p.size()
	}
	return p.value.cost()
}

// takePreview keeps a string as it is, and a collection as words that could be typed.
func (f *finder) takePreview(p *preview, r reply.Reader) {
	elements, err := p.takePiece(r)
	p.read = len(elements) > 0 || p.complete
	switch {
	case err != nil:
		f.failFor(p.name, err.Error())
		p.gone = true
	case p.kind == engine.String:
		p.text = []byte(elements.Text())
	default:
		p.text = spellStart(elements)
	}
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
	var small []*item
	texts := map[*item]*[]byte{}
	for _, p := range previews {
		if p.size() > largeElement {
			p.text = []byte("(too large to read here)")
			continue
		}
		small, texts[p.item] = append(small, p.item), &p.text
	}
	return f.readElements(ctx, small, func(it *item, text []byte) { *texts[it] = bytes.Clone(startOf(text)) })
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
