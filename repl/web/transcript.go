package web

import (
	"bytes"
	"slices"
	"strings"

	"scansh/highlight"
)

// A Block is a part of the transcript: an entered "line", a "heading", a paragraph of "prose", or
// "text" that has been laid out in columns.
type Block struct {
	Kind  string `json:"kind"`
	Spans []Span `json:"spans"`
}

// A Span is text in one style.
type Span struct {
	Text  string `json:"text"`
	Class string `json:"class,omitzero"` // for page/style.css
}

// mostShown is how many bytes one request may print. A browser is slow to lay out more.
const mostShown = 128 << 10

// A transcript turns what the shell prints into blocks.
type transcript struct {
	blocks  []Block
	printed []byte // since the last block
	size    int    // of all that was offered since take
}

func (t *transcript) Write(text []byte) (int, error) {
	room := max(0, mostShown-t.size)
	t.printed = append(t.printed, text[:min(len(text), room)]...)
	t.size += len(text)
	return len(text), nil
}

func (t *transcript) add(block Block) {
	t.divide()
	if t.size < mostShown {
		t.blocks = append(t.blocks, block)
	}
	for _, span := range block.Spans {
		t.size += len(span.Text)
	}
}

// take returns the blocks, and starts afresh.
func (t *transcript) take() []Block {
	if t.size > mostShown {
		t.printed = t.printed[:bytes.LastIndexByte(t.printed, '\n')+1]
		t.printed = append(t.printed, palette().Warning.Paint("The rest is too long to show.")...)
	}
	t.divide()
	blocks := t.blocks
	*t = transcript{}
	return blocks
}

func (t *transcript) divide() {
	t.blocks = append(t.blocks, blocksOf(string(t.printed))...)
	t.printed = nil
}

// blocksOf divides styled text at each heading and each paragraph of prose.
func blocksOf(styled string) (blocks []Block) {
	var text strings.Builder
	endText := func() {
		if lines := strings.Trim(text.String(), "\n"); lines != "" {
			blocks = append(blocks, Block{"text", spansOf(lines)})
		}
		text.Reset()
	}
	for line := range strings.Lines(styled) {
		rest, isProse := strings.CutPrefix(line, proseMark)
		if !isProse {
			text.WriteString(line)
			continue
		}
		endText()
		kind := "prose"
		if title, isHeading := strings.CutPrefix(rest, "── "); isHeading {
			kind, rest = "heading", title
		}
		spans := slices.DeleteFunc(spansOf(strings.TrimSpace(rest)), isBackquote) // Code has a type of its own.
		blocks = append(blocks, Block{kind, spans})
	}
	endText()
	return blocks
}

func isBackquote(span Span) bool { return span == Span{"`", "faint"} }

// proseMark is the escape sequence for proportional type. A user's text cannot hold one, since the
// shell spells out every escape character.
const proseMark = "\x1b[26m"

func palette() highlight.Palette {
	colors := highlight.Colors()
	colors.Prose = proseMark
	return colors
}

// spansOf gives each stretch of styled text the style of the escape sequence before it.
func spansOf(styled string) (spans []Span) {
	for i, part := range strings.Split(styled, "\x1b[") {
		codes, text := "", part
		if i > 0 {
			codes, text, _ = strings.Cut(part, "m")
		}
		if text != "" {
			spans = append(spans, Span{text, classOf(codes)})
		}
	}
	return spans
}

var classes = map[string]string{
	"1": "bold", "2": "faint", "4": "underlined",
	"31": "red", "32": "green", "33": "yellow", "34": "blue", "35": "magenta", "36": "cyan",
}

// classOf names what an escape sequence switches on.
func classOf(sequence string) string {
	var names []string
	for code := range strings.SplitSeq(strings.Trim(sequence, "\x1b[m"), ";") {
		if name := classes[code]; name != "" {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}
