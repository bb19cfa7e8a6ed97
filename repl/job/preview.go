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
	cut  bool // the value has more than text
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
			row := p.row()
			row.Value, row.Cut = startOf(p.text), p.cut || len(p.text) > previewBytes
			rows = append(rows, row)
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
		p.read, p.cut = true, true
	case p.kind == engine.String:
		p.count = previewBytes + 1
	case p.length > 0 && p.elementBytes() > largeElement:
		p.text = []byte("(" + prose.Count(int(p.length), "large element") + ")")
		p.read, p.cut = true, true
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
	p.cut = !p.complete
	switch {
	case err != nil:
		f.failFor(p.name, err.Error())
		p.gone = true
	case p.kind == engine.String:
		p.text = []byte(elements.Text())
	default:
		p.text = spellStart(p.text, elements)
	}
	p.read = p.complete || len(p.text) > previewBytes
}

// spellStart appends elements to text, until that is longer than a preview.
func spellStart(text []byte, elements reply.Reader) []byte {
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
			p.text, p.cut = []byte("(too large to read here)"), true
			continue
		}
		small, texts[p.item] = append(small, p.item), &p.text
	}
	return f.readElements(ctx, small, func(it *item, text []byte) { *texts[it] = bytes.Clone(text[:min(len(text), previewBytes+1)]) })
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
