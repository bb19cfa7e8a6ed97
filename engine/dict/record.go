package dict

import (
	"encoding/binary"
	"math/bits"

	"scansh/engine/arena"
)

// A Ref names a record. Zero means none.
type Ref = arena.Ref

// A Record is one element of a table, packed into one block:
//
//	next Ref (4) | hash (4) | tag (1) | name's length | name | value's length | value
//
// It, and every slice taken from it, is valid until the element is resized or removed.
type Record []byte

const (
	hashAt = 4
	tagAt  = 8
	nameAt = 9
)

// Name returns the bytes that the element is found by.
func (r Record) Name() []byte {
	name, _ := SizedAt(r, nameAt)
	return name
}

// Fields returns the name and the value. The caller may write to the value.
func (r Record) Fields() (name, value []byte) {
	name, end := SizedAt(r, nameAt)
	value, _ = SizedAt(r, end)
	return name, value
}

// Tag returns the byte that the table's user keeps beside the value.
func (r Record) Tag() byte { return r[tagAt] }

// SetTag replaces the tag.
func (r Record) SetTag(tag byte) { r[tagAt] = tag }

// Hash returns the low half of the name's hash, which is all that picks a bucket.
func (r Record) Hash() uint32 { return binary.LittleEndian.Uint32(r[hashAt:]) }

func (r Record) setHash(hash uint32) { binary.LittleEndian.PutUint32(r[hashAt:], hash) }
func (r Record) next() Ref           { return Ref(binary.LittleEndian.Uint32(r)) }
func (r Record) setNext(next Ref)    { binary.LittleEndian.PutUint32(r, uint32(next)) }

// SizedLen returns the room that n bytes take with their length before them.
func SizedLen(n int) int { return (bits.Len(uint(n)|1)+6)/7 + n }

// PutSized writes a length and then the bytes, and returns the room that is left.
func PutSized(room, text []byte) (rest []byte) {
	room = room[binary.PutUvarint(room, uint64(len(text))):]
	return room[copy(room, text):]
}

// SizedAt reads what PutSized wrote at an offset, and returns where that ends.
func SizedAt(packed []byte, start int) (text []byte, end int) {
	n := int(packed[start])
	for shift := 7; packed[start] >= 0x80; shift += 7 {
		start++
		n += (int(packed[start]) - 1) << shift // Adding one less cancels the previous byte's high bit.
	}
	end = start + 1 + n
	return packed[start+1 : end], end
}
