// Package reply holds one typed reply, whether the embedded engine made it or a server sent it.
//
// A reply is kept in Redis's own wire format, RESP. It is compact and free of pointers, a server's
// reply needs no conversion, and tests can compare ours with Redis's byte for byte.
package reply

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A Buffer builds a reply and is reused for the next.
//
// Callers always describe the richer RESP3 shape. Unless RESP3 is set, the buffer flattens it the
// way Redis does for an older client.
type Buffer struct {
	RESP3 bool
	wire  []byte

	longest, due int // the values in the longest aggregate, and those announced but not yet written

	bounded, dropped bool // see Bound
}

const (
	longReply    = 64 << 10 // from here on, the buffer plans its growth
	keptCapacity = 1 << 20  // how much memory it may hold on to between replies

	longestFraming = 24 // around one value
)

// Reset empties the buffer.
func (b *Buffer) Reset() {
	if cap(b.wire) > keptCapacity {
		b.wire = nil
	}
	b.wire, b.longest, b.due = b.wire[:0], 0, 0
}

// Reader returns the reply so far. It is valid until the buffer next changes.
func (b *Buffer) Reader() Reader { return b.wire }

// Len returns the number of bytes written, for a later Truncate or InsertArray.
func (b *Buffer) Len() int { return len(b.wire) }

// Truncate drops all that was written since Len returned n.
func (b *Buffer) Truncate(n int) { b.wire = b.wire[:n] }

// Reserve makes room for about n more bytes, if that is many. Room that is never written costs no
// memory, while each regrowth leaves a copy behind.
func (b *Buffer) Reserve(n int) {
	size := len(b.wire) + n
	if size <= max(cap(b.wire), longReply) || cap(b.wire) >= Limit {
		return
	}
	if size > Limit/4 {
		size = Limit // There is no memory for more copies of this size, so this step is the last.
		runtime.GC() // Nor is there any for an earlier reply. Go would crash sooner than collect it.
	}
	b.wire = append(make([]byte, 0, size), b.wire...) // slices.Grow would write to it all.
}

// Raw appends bytes that are already well-formed RESP.
func (b *Buffer) Raw(wire []byte) { b.wire = append(b.wire, wire...) }

// Status appends a one-line answer such as OK.
func (b *Buffer) Status(text string) { b.line(Status, text) }

var lineBreaks = strings.NewReplacer("\r", " ", "\n", " ")

// Error appends an error. The message starts with its code, such as ERR.
func (b *Buffer) Error(message string) { b.line(Error, lineBreaks.Replace(message)) }

// Int appends an integer.
func (b *Buffer) Int(n int64) { b.header(Int, n) }

// Bulk appends a binary-safe string.
func (b *Buffer) Bulk(text []byte) {
	if !b.hasRoom(len(text)) {
		return
	}
	b.due--
	b.wire = appendHeader(b.wire, Bulk, int64(len(text)))
	b.wire = append(append(b.wire, text...), '\r', '\n')
}

// BulkString is Bulk for a Go string.
func (b *Buffer) BulkString(text string) { b.Bulk([]byte(text)) }

// Verbatim appends text that is meant to be printed as it is, such as INFO's.
func (b *Buffer) Verbatim(text string) {
	if !b.RESP3 {
		b.BulkString(text)
		return
	}
	b.header(Verbatim, int64(len(verbatimPrefix)+len(text)))
	b.wire = append(b.wire, verbatimPrefix+text+"\r\n"...)
}

// Double appends a floating-point number.
func (b *Buffer) Double(f float64) {
	var digits [32]byte
	text := AppendDouble(digits[:0], f)
	if !b.RESP3 {
		b.Bulk(text)
		return
	}
	if !b.hasRoom(len(text)) {
		return
	}
	b.due--
	b.wire = append(append(append(b.wire, byte(Double)), text...), '\r', '\n')
}

// Null appends the absence of a string.
func (b *Buffer) Null() { b.null(Bulk) }

// NullArray appends the absence of an array.
func (b *Buffer) NullArray() { b.null(Array) }

// Array announces that n values follow.
func (b *Buffer) Array(n int) { b.aggregate(Array, n, n) }

// Words appends an array of strings, which is also the form of a command.
func (b *Buffer) Words(words [][]byte) {
	b.Array(len(words))
	for _, word := range words {
		b.Bulk(word)
	}
}

// Set announces that n unordered values follow.
func (b *Buffer) Set(n int) { b.aggregate(Set, n, n) }

// Map announces that n keys follow, each with its value.
func (b *Buffer) Map(n int) { b.aggregate(Map, n, 2*n) }

// InsertArray makes an array of the n values written since Len returned start. It serves replies
// whose length is known only at their end.
func (b *Buffer) InsertArray(start, n int) { b.insert(Array, start, n) }

// InsertSet is InsertArray for unordered values.
func (b *Buffer) InsertSet(start, n int) { b.insert(Set, start, n) }

func (b *Buffer) insert(kind Kind, start, n int) {
	if !b.RESP3 {
		kind = Array
	}
	if !b.hasRoom(0) {
		return
	}
	var room [longestFraming]byte
	b.wire = slices.Insert(b.wire, start, appendHeader(room[:0], kind, int64(n))...)
}

func (b *Buffer) null(flatKind Kind) {
	if b.RESP3 {
		b.line(Null, "")
	} else {
		b.header(flatKind, -1)
	}
}

func (b *Buffer) aggregate(kind Kind, n, values int) {
	b.longest, b.due = max(b.longest, values), b.due+values
	if !b.RESP3 {
		kind, n = Array, values
	}
	b.header(kind, int64(n))
}

func (b *Buffer) line(kind Kind, text string) {
	if !b.hasRoom(len(text)) {
		return
	}
	b.due--
	b.wire = append(append(append(b.wire, byte(kind)), text...), '\r', '\n')
}

func (b *Buffer) header(kind Kind, n int64) {
	if !b.hasRoom(0) {
		return
	}
	b.due--
	b.wire = appendHeader(b.wire, kind, n)
}

// forecast guesses the size of the whole reply from the bytes that its values so far have needed.
func (b *Buffer) forecast(needed int) int {
	const margin, mostRoom = 1.25, 256 << 20
	guess := margin * float64(needed)
	if written := b.longest - b.due; written > 0 && b.due > 0 {
		// The first few values may be the short ones, as when names are in order. So until it has
		// seen enough of them, it plans only for that many.
		const enough = 1.0 / 50
		share := float64(written) / float64(b.longest)
		if share < enough/4 {
			share /= enough
		}
		guess /= share
	}
	return needed + int(min(guess-float64(needed), max(mostRoom, float64(needed)/4)))
}

func appendHeader(wire []byte, kind Kind, n int64) []byte {
	switch {
	case uint64(n) < 10:
		return append(wire, byte(kind), byte('0'+n), '\r', '\n')
	case uint64(n) < 100:
		return append(wire, byte(kind), byte('0'+n/10), byte('0'+n%10), '\r', '\n')
	}
	return append(strconv.AppendInt(append(wire, byte(kind)), n, 10), '\r', '\n')
}
