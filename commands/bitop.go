package commands

import (
	"crypto/subtle"
	"encoding/binary"
	"math"

	"scansh/engine"
)

// A bitOperation is the first argument of BITOP.
type bitOperation int

const (
	bitAnd bitOperation = iota
	bitOr
	bitXor
	bitNot
	bitDiff  // in the first, and in no other
	bitDiff1 // in another, and not in the first
	bitAndOr // in the first, and in another
	bitOne   // in exactly one
)

var bitOperationNames = []string{"AND", "OR", "XOR", "NOT", "DIFF", "DIFF1", "ANDOR", "ONE"}

func bitOp(c *call) {
	op := bitOperation(choice(c.args[1], bitOperationNames...))
	switch keys := len(c.args) - 3; {
	case op == bitNot && keys > 1:
		fail("ERR BITOP NOT must be called with a single source key.")
	case (op == bitDiff || op == bitDiff1 || op == bitAndOr) && keys < 2:
		failf("ERR BITOP %s must be called with at least two source keys.", bitOperationNames[op])
	}
	length := 0
	for i := 3; i < len(c.args); i++ {
		k := c.key(i, engine.String)
		length = max(length, len(k.Str().Text()))
	}
	target := c.db.Key(c.args[2])
	if length == 0 {
		target.Delete()
		c.count(0)
		return
	}
	result := makeRoom(&target, length)
	var sources [][]byte
	for _, name := range c.args[3:] { // Making room may have moved one of them.
		k := c.db.Key(name)
		sources = append(sources, k.Str().Text())
	}
	op.fill(result, sources)
	c.count(length)
}

// makeRoom makes a key a string of some length with no deadline, and returns it to be filled. A string
// that is no longer than that keeps its bytes, since it may be a source too.
func makeRoom(k *engine.Key, length int) []byte {
	if !k.Exists() || k.Type() != engine.String || len(k.Str().Text()) > length {
		k.Str().SetText(nil, engine.NoDeadline)
	}
	if len(k.Str().Text()) < length {
		k.Str().WriteAt(length-1, []byte{0})
	}
	k.SetDeadline(engine.NoDeadline)
	return k.Str().Edit()
}

// bitStretch is how many bytes BITOP works on at once. So few stay in the processor's nearest cache.
const bitStretch = 4096

// fill writes the whole result, which is as long as the longest source and may be one of them.
func (op bitOperation) fill(result []byte, sources [][]byte) {
	var room [bitStretch]byte
	for len(result) > 0 {
		part := room[:min(len(result), bitStretch)]
		op.apply(part, sources)
		result = result[copy(result, part):]
		for i, source := range sources {
			sources[i] = source[min(len(source), bitStretch):]
		}
	}
}

// apply fills result from the start of each source. Zeros follow a shorter source.
func (op bitOperation) apply(result []byte, sources [][]byte) {
	first, others := sources[0], sources[1:]
	clear(result[copy(result, first):])
	switch op {
	case bitAnd:
		for _, source := range others {
			keepShared(result, source)
		}
	case bitOr:
		for _, source := range others {
			addAll(result, source)
		}
	case bitXor:
		for _, source := range others {
			toggle(result, source)
		}
	case bitNot:
		toggle(result, allOnes)
	case bitAndOr:
		bitOr.apply(result, others)
		keepShared(result, first)
	case bitDiff: // the first, less what ANDOR gives
		bitAndOr.apply(result, sources)
		toggle(result, first)
	case bitDiff1: // all, less the first
		bitOr.apply(result, sources)
		toggle(result, first)
	case bitOne: // all, less those seen again
		var repeated, shared [bitStretch]byte
		for _, source := range others {
			again := shared[:copy(shared[:], result)]
			keepShared(again, source)
			addAll(repeated[:], again)
			addAll(result, source)
		}
		toggle(result, repeated[:])
	}
}

func toggle(result, source []byte) { subtle.XORBytes(result, result, source) }

func keepShared(result, source []byte) {
	mergeBits(result, source, 0)
	clear(result[min(len(source), len(result)):])
}

func addAll(result, source []byte) { mergeBits(result, source, math.MaxUint64) }

// mergeBits changes the start of result wherever source differs from it, to the bit that wins there.
// With a winner of all zeros that is AND, and with all ones it is OR.
func mergeBits(result, source []byte, winner uint64) {
	at, length := 0, min(len(result), len(source))
	for ; at+32 <= length; at += 32 {
		to, from := (*[32]byte)(result[at:at+32]), (*[32]byte)(source[at:at+32])
		merge := func(i int) {
			a, b := binary.LittleEndian.Uint64(to[i:]), binary.LittleEndian.Uint64(from[i:])
			binary.LittleEndian.PutUint64(to[i:], a&b|(a^b)&winner)
		}
		merge(0)
		merge(8)
		merge(16)
		merge(24)
	}
	for ; at < length; at++ {
		result[at] = result[at]&source[at] | (result[at]^source[at])&byte(winner)
	}
}
