package engine

import (
	"encoding/binary"

	"scansh/engine/dict"
)

// An intset is a packed set of integers in ascending order. Its elements are all one size, so that it
// can be searched by halving. A short one is padded by spelling the length of its value, which is 0,
// with more bytes than it needs; whatever reads packed elements can therefore read these too.

func (p packing) stride() int { return (len(p.value) - packedHeader) / max(1, p.count()) }

func (p packing) integerAt(index, stride int) span {
	start := packedHeader + index*stride
	name, _ := dict.SizedAt(p.value, start)
	return span{start: start, end: start + stride, name: name}
}

func (p packing) findInteger(name []byte) (_ span, found bool) {
	_, isInt := ParseInt(name)
	low, high, stride := 0, p.count(), p.stride()
	// Integers often come in ascending order, so the last is tried first.
	for probe := high - 1; isInt && low < high; probe = (low + high) / 2 {
		other, _ := dict.SizedAt(p.value, packedHeader+probe*stride)
		switch order := compareIntegers(other, name); {
		case order < 0:
			low = probe + 1
		case order > 0:
			high = probe
		default:
			return p.integerAt(probe, stride), true
		}
	}
	return span{start: packedHeader + low*stride, end: packedHeader + low*stride}, false
}

func compareIntegers(a, b []byte) int {
	switch aNegative, bNegative := a[0] == '-', b[0] == '-'; {
	case aNegative && bNegative:
		a, b = b, a
	case aNegative:
		return -1
	case bNegative:
		return 1
	}
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	i := 0
	for i < len(a)-1 && a[i] == b[i] {
		i++
	}
	return int(a[i]) - int(b[i])
}

// putInteger fills the gap that findInteger returned.
func (p packing) putInteger(gap span, name []byte) {
	count, old := p.count(), p.stride()
	index, stride := (gap.start-packedHeader)/max(1, old), max(old, dict.SizedLen(len(name))+1)
	if stride > old {
		p.record().splice(len(p.value), len(p.value), count*(stride-old))
		for i := count - 1; i >= 0; i-- {
			var room [20]byte
			padInteger(p.value[packedHeader+i*stride:][:stride], append(room[:0], p.integerAt(i, old).name...))
		}
	}
	at := packedHeader + index*stride
	padInteger(p.record().splice(at, at, stride), name)
	binary.LittleEndian.PutUint32(p.value, uint32(count+1))
}

func padInteger(room, name []byte) {
	padding := dict.PutSized(room, name)
	for i := range padding {
		padding[i] = 0x80
	}
	padding[len(padding)-1] = 0
}
