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

// A packing reads and changes the value of a key whose collection is packed.
type packing struct{ *Key }

func (k *Key) packing() packing { return packing{k} }

// A span is where one element lies in a packed value.
type span struct {
	start, end  int
	name, value []byte
}

func (p packing) count() int { return int(binary.LittleEndian.Uint32(p.value)) }

func (p packing) spans() iter.Seq[span] {
	packed := p.value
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
func (p packing) spanFrom(start int) span {
	name, middle := dict.SizedAt(p.value, start)
	value, end := dict.SizedAt(p.value, middle)
	return span{start, end, name, value}
}

// spanAt returns the span of the element at an index.
func (p packing) spanAt(index int) span {
	if p.tag.encoding() == intset && index < p.count() {
		return p.integerAt(index, p.stride())
	}
	for s := range p.spans() {
		index--
		if index < 0 {
			return s
		}
	}
	return span{start: len(p.value), end: len(p.value)}
}

// appendStarts appends the offsets of the first n elements.
func (p packing) appendStarts(starts []uint32, n int) []uint32 {
	for start := packedHeader; n > 0; n-- {
		starts = append(starts, uint32(start))
		_, start = dict.SizedAt(p.value, start)
		_, start = dict.SizedAt(p.value, start)
	}
	return starts
}

// find returns the span of a name or, if it is missing, an empty span where it may go.
func (p packing) find(name []byte) (_ span, found bool) {
	if p.tag.encoding() == intset {
		return p.findInteger(name)
	}
	for packed, start := p.value, packedHeader; start < len(packed); {
		// Names tend to differ in their last byte, which is quicker to test than calling a comparison.
		other, middle := dict.SizedAt(packed, start)
		if n := len(name); len(other) == n && (n == 0 || other[n-1] == name[n-1]) && bytes.Equal(other, name) {
			return p.spanFrom(start), true
		}
		_, start = dict.SizedAt(packed, middle)
	}
	return span{start: len(p.value), end: len(p.value)}, false
}

// gapAfter returns the empty span that follows the leading elements.
func (p packing) gapAfter(leading func(name, value []byte) bool) span {
	at := packedHeader
	for s := range p.spans() {
		if !leading(s.name, s.value) {
			break
		}
		at = s.end
	}
	return span{start: at, end: at}
}

// put writes an element over a span, which is empty for a new one.
func (p packing) put(s span, name, value []byte) {
	room := p.record().splice(s.start, s.end, dict.SizedLen(len(name))+dict.SizedLen(len(value)))
	dict.PutSized(dict.PutSized(room, name), value)
	if s.start == s.end {
		binary.LittleEndian.PutUint32(p.value, uint32(p.count()+1))
	}
}

// cut removes a span that holds n elements.
func (p packing) cut(s span, n int) {
	p.record().splice(s.start, s.end, 0)
	binary.LittleEndian.PutUint32(p.value, uint32(p.count()-n))
}
