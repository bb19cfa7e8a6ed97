package job

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"iter"
	"math"
	"strconv"
	"strings"

	"scansh/commands/reply"
	"scansh/engine"
)

// A value reads one key's value in pieces, so that no call fetches much. A string's elements are its bytes.
type value struct {
	*item
	kind   engine.Type // None for a type that scansh does not know, such as a module's
	length int64       // in elements, or unknownSize
	count  int64       // elements to ask for in one call

	offset   int64  // how many elements have been read
	position string // the cursor, or the stream's next ID; empty before the first piece
	byGet    bool   // GETRANGE could not settle what the string is
	complete bool
	pieces   int

	// A value that shifts, and takes several calls, is read twice.
	sum      uint32  // a checksum of the pieces so far
	firstSum *uint32 // of the first reading; nil until that is over
}

// pieceBytes is about the most that one call fetches.
const pieceBytes = 1 << 20

func newValue(it *item) *value {
	v := &value{item: it, kind: engine.TypeNamed(it.typeName), length: unknownSize}
	if v.kind == engine.String { // That is close enough to plan by.
		v.length = it.size()
	}
	return v
}

// measure finds out the lengths that are not known yet, as far as the server tells them.
func measure(ctx context.Context, a *asker, values []*value) error {
	return ask(ctx, a, values, lookup[*value]{
		words: func(dst [][]byte, v *value) [][]byte {
			if v.kind == engine.None || v.length != unknownSize {
				return dst
			}
			return append(dst, []byte(v.kind.Facts().Count), v.name)
		},
		take: func(v *value, r reply.Reader) {
			if length, ok := integer(r); ok {
				v.length = length
			}
		},
	})
}

// elementBytes estimates what one element takes in a reply.
func (v *value) elementBytes() int64 {
	const framing = 24
	switch {
	case v.kind == engine.String:
		return 1
	case v.size() == unknownSize:
		return guessedSize
	}
	return v.size()/max(1, v.length) + framing
}

// cost estimates the bytes of the next piece.
func (v *value) cost() int64 {
	if v.length == unknownSize {
		return v.count * v.elementBytes()
	}
	return min(v.count, v.length) * v.elementBytes()
}

// choosePiece sets how much to ask for at once. Only one call sees a string or a list as it was at one
// moment, so such a value is not cut up just to keep within the budget.
func (v *value) choosePiece(budget int64) {
	bytes := min(budget, pieceBytes)
	if v.shifts() && v.length != unknownSize && v.length*v.elementBytes() < pieceBytes {
		bytes = pieceBytes
	}
	v.count = max(1, bytes/v.elementBytes())
	switch {
	case v.kind == engine.Stream: // Its entries lie side by side, so a server reads them faster than a table's.
		v.count = min(v.count, 4*bulkCount)
	case !v.shifts():
		v.count = min(v.count, bulkCount)
	}
}

// shifts reports whether the pieces go by position, so that a change between two calls can tear the value.
func (v *value) shifts() bool { return v.kind == engine.String || v.kind == engine.List }

// pieceWords appends the call that reads the next piece.
func (v *value) pieceWords(dst [][]byte) [][]byte {
	number := func(n int64) []byte { return strconv.AppendInt(nil, n, 10) }
	switch {
	case v.byGet:
		return append(dst, []byte("GET"), v.name)
	case v.kind == engine.String:
		return append(dst, []byte("GETRANGE"), v.name, number(v.offset), number(v.offset+v.count-1))
	case v.kind == engine.List:
		return append(dst, []byte("LRANGE"), v.name, number(v.offset), number(v.offset+v.count-1))
	case v.kind == engine.Stream:
		return append(dst, []byte("XRANGE"), v.name, []byte(cmp.Or(v.position, "-")), []byte("+"), []byte("COUNT"), number(v.count))
	}
	return append(dst, []byte(v.kind.Facts().Scan), v.name, []byte(cmp.Or(v.position, "0")), []byte("COUNT"), number(v.count))
}

// takePiece moves past the reply to pieceWords, and returns its elements, which may be none. A
// string's are one Bulk. If the reply shows that the key does not exist, the item is gone.
func (v *value) takePiece(r reply.Reader) (elements reply.Reader, err error) {
	if v.kind == engine.String {
		return v.takeText(r)
	}
	cursor, elements, ok := r.Page()
	if v.kind.Facts().Scan == "" {
		elements, ok = r, r.Peek().Kind.IsAggregate()
	}
	if !ok {
		return nil, v.unreadable(r)
	}
	read := int64(elements.Next().Len)
	v.offset += read
	v.complete = read < v.count
	switch {
	case v.kind.Facts().Scan != "":
		v.position, v.complete = string(cursor), string(cursor) == "0"
	case v.kind == engine.Stream && read > 0:
		v.position = nextStreamID(r.Values()[read-1].Values()[0].Text())
		v.complete = v.complete || v.position == ""
	}
	v.gone = v.complete && v.offset == 0 && v.kind != engine.Stream // Only a stream can exist with nothing in it.
	return elements, nil
}

// takeText turns to GET if the first piece is empty, since GETRANGE says the same of a missing key.
func (v *value) takeText(r reply.Reader) (reply.Reader, error) {
	token := r.Peek()
	isText := token.Kind == reply.Bulk
	isShort := v.length != unknownSize && v.length < pieceBytes
	switch {
	case v.byGet && token.Kind == reply.Null:
		v.gone = true
		return nil, nil
	case !v.byGet && v.offset == 0 && (isText && len(token.Text) == 0 || !isText && isShort):
		v.byGet = true
		return nil, nil
	case !isText:
		return nil, v.unreadable(r)
	}
	v.offset += int64(len(token.Text))
	v.complete = v.byGet || int64(len(token.Text)) < v.count
	return r, nil
}

// checkPiece starts the second reading of a value that shifts when the first is over, and compares
// the two when that is.
func (v *value) checkPiece(a *asker, piece reply.Reader) error {
	isOnePiece := v.complete && (v.offset < v.count || v.byGet) && v.firstSum == nil
	if !v.shifts() || isOnePiece || a.session.Backend.About().Still {
		return nil
	}
	v.sum = crc32.Update(v.sum, crc32.IEEETable, piece)
	switch {
	case !v.complete:
	case v.firstSum == nil:
		v.firstSum = new(v.sum)
		v.sum, v.offset, v.complete = 0, 0, false
	case *v.firstSum != v.sum:
		return errors.New("it changed while it was being read")
	}
	return nil
}

// elementsOf yields the words of each element in a collection's piece: a member, a name with its value
// or score, or an entry's ID with its fields and values. They are valid until the next.
func (v *value) elementsOf(piece reply.Reader) iter.Seq[[][]byte] {
	return func(yield func([][]byte) bool) {
		var words [][]byte
		for len(piece) > 0 {
			words = words[:0]
			for element := piece.Value(); len(element) > 0; {
				if token := element.Next(); !token.Kind.IsAggregate() {
					words = append(words, token.Text)
				}
			}
			if v.kind == engine.Hash || v.kind == engine.SortedSet {
				words = append(words, piece.Next().Text)
			}
			if len(words) > 0 && !yield(words) {
				return
			}
		}
	}
}

func (v *value) unreadable(r reply.Reader) error {
	return errors.New("its value is unknown: " + complaint(v.pieceWords(nil)[0], r))
}

// nextStreamID returns the least ID above one, or "" if there is none. Redis 5 has no exclusive range.
func nextStreamID(id string) string {
	timeText, sequenceText, _ := strings.Cut(id, "-")
	time, _ := strconv.ParseUint(timeText, 10, 64)
	sequence, _ := strconv.ParseUint(sequenceText, 10, 64)
	switch {
	case sequence < math.MaxUint64:
		return timeText + "-" + strconv.FormatUint(sequence+1, 10)
	case time < math.MaxUint64:
		return strconv.FormatUint(time+1, 10) + "-0"
	}
	return ""
}
