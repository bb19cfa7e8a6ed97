package engine

import (
	"encoding/binary"

	"scansh/engine/dict"
)

// An intset is a packed set of integers in ascending order. Its elements are all one size, so that it
// can be searched by halving. A short one is padded by spelling the length of its value, which is 0,
// with more bytes than it needs; whatever reads packed elements can therefore read these too.

func (k *Key) stride() int { return (len(k.value) - packedHeader) / max(1, k.packedLen()) }

func (k *Key) integerAt(index, stride int) span {
	start := packedHeader + index*stride
	name, _ := dict.SizedAt(k.value, start)
	return span{start: start, end: start + stride, name: name}
}

func (k *Key) findInteger(name []byte) (_ span, found bool) {
	_, isInt := ParseInt(name)
	low, high, stride := 0, k.packedLen(), k.stride()
	// Integers often come in ascending order, so the last is tried first.
	for probe := high - 1; isInt && low < high; probe = (low + high) / 2 {
		other, _ := dict.SizedAt(k.value, packedHeader+probe*stride)
		switch order := compareIntegers(other, name); {
		case order < 0:
			low = probe + 1
		case order > 0:
			high = probe
		default:
			return k.integerAt(probe, stride), true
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
func (k *Key) putInteger(gap span, name []byte) {
	count, old := k.packedLen(), k.stride()
	index, stride := (gap.start-packedHeader)/max(1, old), max(old, dict.SizedLen(len(name))+1)
	if stride > old {
		k.splice(len(k.value), len(k.value), count*(stride-old))
		for i := count - 1; i >= 0; i-- {
			var room [20]byte
			padInteger(k.value[packedHeader+i*stride:][:stride], append(room[:0], k.integerAt(i, old).name...))
		}
	}
	at := packedHeader + index*stride
	padInteger(k.splice(at, at, stride), name)
	binary.LittleEndian.PutUint32(k.value, uint32(count+1))
}

func padInteger(room, name []byte) {
	padding := dict.PutSized(room, name)
	for i := range padding {
		padding[i] = 0x80
	}
	padding[len(padding)-1] = 0
}
