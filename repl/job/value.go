package job

import (
	"cmp"
	"context"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
)

// A value reads one key's value in pieces, so that no call fetches much. A string's elements are its bytes.
type value struct {
	*item
	kind   engine.Type // None for a type that scansh does not know, such as a module's
	length int64       // in elements, if it has been measured

	offset   int64  // how many elements have been read
	position string // the cursor, or the stream's last ID; empty before the first piece
	complete bool
}

// pieceBytes is about the most that one call fetches.
const pieceBytes = 1 << 20

// greatestStreamID has none after it, so it cannot start a range.
const greatestStreamID = "18446744073709551615-18446744073709551615"

func newValue(it *item) *value { return &value{item: it, kind: engine.TypeNamed(it.typeName)} }

// lengthWords appends the command that counts the value's elements.
func (v *value) lengthWords(dst [][]byte) [][]byte {
	if v.kind == engine.None {
		return dst
	}
	return append(dst, []byte(v.kind.Facts().Count), v.name)
}

// measure finds out the length of each value.
func measure(ctx context.Context, a *asker, values []*value) error {
	return ask(ctx, a, values, lookup[*value]{
		words: func(dst [][]byte, v *value) [][]byte { return v.lengthWords(dst) },
		take: func(v *value, r reply.Reader) error {
			v.length, _ = integer(r) // Reading the value will meet the same error.
			return nil
		},
	})
}

// elementBytes estimates the size of one element of a measured value.
func (v *value) elementBytes() int64 {
	const guess = 10 << 10 // for a server that gives no sizes
	switch {
	case v.kind == engine.String:
		return 1
	case v.bytes == unknownSize:
		return guess
	}
	return max(1, v.bytes/max(1, v.length))
}

// pieceWords appends the call that reads about count more elements. It appends none for an unknown type.
func (v *value) pieceWords(dst [][]byte, count int64) [][]byte {
	number := func(n int64) []byte { return strconv.AppendInt(nil, n, 10) }
	switch scan := v.kind.Facts().Scan; {
	case v.kind == engine.None:
		return dst
	case scan != "":
		return append(dst, []byte(scan), v.name, []byte(cmp.Or(v.position, "0")), []byte("COUNT"), number(count))
	case v.kind == engine.String:
		return append(dst, []byte("GETRANGE"), v.name, number(v.offset), number(v.offset+count-1))
	case v.kind == engine.List:
		return append(dst, []byte("LRANGE"), v.name, number(v.offset), number(v.offset+count-1))
	case v.kind == engine.Stream:
		start := "-"
		if v.position != "" {
			start = "(" + v.position
		}
		dst = append(dst, []byte("XRANGE"), v.name)
		return append(dst, argv.Words(start, "+", "COUNT", string(number(count)))...)
	}
	return dst
}

// takePiece moves past the reply to pieceWords, and returns its elements. For a string they are one Bulk.
func (v *value) takePiece(r reply.Reader, count int64) (elements reply.Reader) {
	if cursor, items, isPage := r.Page(); isPage && v.kind.Facts().Scan != "" {
		v.position, v.complete = string(cursor), string(cursor) == "0"
		items.Next()
		return items
	}
	elements = r
	read := int64(len(r.Peek().Text))
	if v.kind != engine.String {
		read = int64(elements.Next().Len)
	}
	if v.kind == engine.Stream && read > 0 {
		v.position = r.Values()[read-1].Values()[0].Text()
	}
	v.offset += read
	v.complete = read < count || v.position == greatestStreamID
	return elements
}
