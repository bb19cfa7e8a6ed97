package reply

import "bytes"

// A Kind is the type of a value. Each is the byte that marks it in RESP.
type Kind byte

// The kinds of value.
const (
	Status    Kind = '+'
	Error     Kind = '-'
	Int       Kind = ':'
	Bulk      Kind = '$'
	Array     Kind = '*'
	Null      Kind = '_'
	Double    Kind = ','
	Bool      Kind = '#'
	BigNumber Kind = '('
	Verbatim  Kind = '='
	Map       Kind = '%'
	Set       Kind = '~'
	Push      Kind = '>'

	bulkError Kind = '!'
)

// verbatimPrefix names the format of a verbatim string. Every format's name has this length.
const verbatimPrefix = "txt:"

// IsAggregate reports whether values of this kind contain other values.
func (k Kind) IsAggregate() bool { return k == Array || k == Map || k == Set || k == Push }

// A Token is a whole plain value, or the opening of an aggregate.
type Token struct {
	Kind Kind
	Text []byte // a plain value's bytes; numbers are in decimal, and a Bool is t or f
	Len  int    // how many values an aggregate holds; a Map's keys and values both count
}

// A Reader is the unread part of a well-formed reply. Copy it to read the same part twice.
type Reader []byte

// Next reads one token. Both of RESP2's nulls come out as Null.
func (r *Reader) Next() Token {
	wire := *r
	kind := Kind(wire[0])
	switch kind {
	case Bulk, Verbatim, bulkError, Array, Map, Set, Push:
	default:
		end := bytes.IndexByte(wire, '\n')
		*r = wire[end+1:]
		return Token{Kind: kind, Text: wire[1 : end-1]}
	}
	if wire[1] == '-' {
		*r = wire[len("$-1\r\n"):]
		return Token{Kind: Null}
	}
	n, end := 0, 1
	for ; wire[end] != '\r'; end++ {
		n = n*10 + int(wire[end]-'0')
	}
	wire = wire[end+2:]
	switch kind {
	case Map:
		n *= 2
	case Bulk:
		*r = wire[n+2:]
		return Token{Kind: Bulk, Text: wire[:n:n]}
	case Verbatim:
		*r = wire[n+2:]
		return Token{Kind: Verbatim, Text: wire[min(len(verbatimPrefix), n):n:n]}
	case bulkError:
		*r = wire[n+2:]
		return Token{Kind: Error, Text: wire[:n:n]}
	}
	*r = wire
	return Token{Kind: kind, Len: n}
}

// Peek returns the next token without reading it.
func (r Reader) Peek() Token { return r.Next() }

// IsError reports whether the next value is an error.
func (r Reader) IsError() bool { return Kind(r[0]) == Error || Kind(r[0]) == bulkError }

// Value reads one whole value, with all that it contains, and returns a Reader for just that.
func (r *Reader) Value() Reader {
	start := *r
	for pending := 1; pending > 0; pending-- {
		pending += r.Next().Len
	}
	return start[:len(start)-len(*r)]
}
