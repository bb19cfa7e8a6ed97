package highlight

import (
	"strings"

	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/engine/glob"
)

// A Span gives the bytes of an input line from Start to End their style.
type Span struct {
	Start, End int
	Style      Style
	Secret     bool // to be shown as stars
}

// AppendWord appends the spans for one word of an input line.
func (p *Palette) AppendWord(spans []Span, line []byte, word argv.Word, role grammar.Role) []Span {
	style := p.String
	switch role {
	case grammar.Command:
		style = p.Command
	case grammar.Keyword, grammar.Type:
		style = p.Option
	case grammar.Key:
		style = p.Key
	case grammar.Cursor:
		style = p.Cursor
	case grammar.Mistake:
		style = p.Bad
	case grammar.Pattern:
		return p.appendPattern(spans, line, word)
	default:
		if !word.Quoted && strings.Trim(string(word.Value), "0123456789+-.") == "" {
			style = p.Number
		}
	}
	return append(spans, Span{Start: word.Start, End: word.End, Style: style})
}

// appendPattern sets a pattern's wildcards apart from its literal text.
func (p *Palette) appendPattern(spans []Span, line []byte, word argv.Word) []Span {
	plain := word.Start
	// With escapes in it, the pattern's offsets are not the line's, and it is left in one colour.
	if offset := strings.Index(string(line[word.Start:word.End]), string(word.Value)); offset >= 0 {
		for _, part := range glob.Parts(word.Value) {
			if part.Kind != glob.Literal {
				start, end := word.Start+offset+part.Start, word.Start+offset+part.End
				spans = append(spans, Span{Start: plain, End: start, Style: p.Key}, Span{Start: start, End: end, Style: p.Glob})
				plain = end
			}
		}
	}
	return append(spans, Span{Start: plain, End: word.End, Style: p.Key})
}
