package glob

import "strings"

// A Kind says what a part of a pattern matches.
type Kind uint8

// The kinds of part.
const (
	Literal Kind = iota // a run of exact bytes
	Star                // any bytes, or none; a run of stars is one part
	AnyByte             // one byte: ?
	Class               // one byte of a set: [a-c]
)

// A Span is the bytes from Start up to, but not including, End.
type Span struct{ Start, End int }

// A Part is one piece of a pattern.
type Part struct {
	Kind    Kind
	Span            // where the pattern spells it
	Bytes   []byte  // a Literal's bytes, less their escapes
	Ranges  []Range // what a Class lists
	Negated bool    // whether a Class matches the bytes that it does not list
}

// Parts splits a pattern into its parts.
func Parts(pattern []byte) []Part {
	var parts []Part
	for offset := 0; offset < len(pattern); offset = parts[len(parts)-1].End {
		parts = append(parts, partAt(pattern, offset))
	}
	return parts
}

func partAt(pattern []byte, start int) Part {
	part := Part{Kind: kindOf(pattern[start]), Span: Span{start, start}}
	switch part.Kind {
	case Star:
		part.End = skipStars(pattern, start)
	case AnyByte:
		part.End++
	case Class:
		class := openClass(pattern, start)
		for r, ok := class.next(); ok; r, ok = class.next() {
			part.Ranges = append(part.Ranges, r)
		}
		part.End, part.Negated = class.offset, class.negated
	case Literal:
		for part.End < len(pattern) && kindOf(pattern[part.End]) == Literal {
			var b byte
			b, part.End = literal(pattern, part.End)
			part.Bytes = append(part.Bytes, b)
		}
	}
	return part
}

func kindOf(first byte) Kind {
	switch first {
	case '*':
		return Star
	case '?':
		return AnyByte
	case '[':
		return Class
	}
	return Literal
}

var escaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// Escape returns the pattern that matches exactly this text.
func Escape(text string) string { return escaper.Replace(text) }
