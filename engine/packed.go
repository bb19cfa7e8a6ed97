package engine

import (
	"bytes"
	"encoding/binary"
	"iter"

	"scansh/engine/dict"
)

// A packed collection lives in its key's record: the number of elements, then each name and value
// with its length before it. It is searched from the front, which is quick while it is small.

const packedHeader = 4

// A span is where one element lies in a packed value.
type span struct {
	start, end  int
	name, value []byte
}

func (k *Key) packedLen() int { return int(binary.LittleEndian.Uint32(k.value)) }

func (k *Key) spans() iter.Seq[span] {
	packed := k.value
	return func(yield func(span) bool) {
		for start := packedHeader; start < len(packed); {
			name, middle := dict.SizedAt(packed, start)
			value, end := dict.SizedAt(packed, middle)
			if !yield(span{start, end, name, value}) {
				return
			}
			start = end
		}
	}
}

// spanFrom returns the span of the element that starts at an offset.
func (k *Key) spanFrom(start int) span {
	name, middle := dict.SizedAt(k.value, start)
	value, end := dict.SizedAt(k.value, middle)
	return span{start, end, name, value}
}

// spanAt returns the span of the element at an index.
func (k *Key) spanAt(index int) span {
	if k.tag.encoding() == intset && index < k.packedLen() {
		return k.integerAt(index, k.stride())
	}
	for s := range k.spans() {
		index--
		if index < 0 {
			return s
		}
	}
	return span{start: len(k.value), end: len(k.value)}
}

// appendStarts appends the offsets of the first n elements.
func (k *Key) appendStarts(starts []uint32, n int) []uint32 {
	for start := packedHeader; n > 0; n-- {
		starts = append(starts, uint32(start))
		_, start = dict.SizedAt(k.value, start)
		_, start = dict.SizedAt(k.value, start)
	}
	return starts
}

// findPacked returns the span of a name or, if it is missing, an empty span where it may go.
func (k *Key) findPacked(name []byte) (_ span, found bool) {
	if k.tag.encoding() == intset {
		return k.findInteger(name)
	}
	for packed, start := k.value, packedHeader; start < len(packed); {
		// Names tend to differ in their last byte, which is quicker to test than calling a comparison.
		other, middle := dict.SizedAt(packed, start)
		if n := len(name); len(other) == n && (n == 0 || other[n-1] == name[n-1]) && bytes.Equal(other, name) {
			return k.spanFrom(start), true
		}
		_, start = dict.SizedAt(packed, middle)
	}
	return span{start: len(k.value), end: len(k.value)}, false
}

// gapAfter returns the empty span that follows the leading elements.
func (k *Key) gapAfter(leading func(name, value []byte) bool) span {
	at := packedHeader
	for s := range k.spans() {
		if !leading(s.name, s.value) {
			break
		}
		at = s.end
	}
	return span{start: at, end: at}
}

// putPacked writes an element over a span, which is empty for a new one.
func (k *Key) putPacked(s span, name, value []byte) {
	room := k.splice(s.start, s.end, dict.SizedLen(len(name))+dict.SizedLen(len(value)))
	dict.PutSized(dict.PutSized(room, name), value)
	if s.start == s.end {
		binary.LittleEndian.PutUint32(k.value, uint32(k.packedLen()+1))
	}
}

// cutPacked removes a span that holds n elements.
func (k *Key) cutPacked(s span, n int) {
	k.splice(s.start, s.end, 0)
	binary.LittleEndian.PutUint32(k.value, uint32(k.packedLen()-n))
}
