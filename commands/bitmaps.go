package commands

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"math"
	"math/bits"

	"scansh/commands/argv"
	"scansh/engine"
)

// A bitmap is a string. Bit 0 is the highest bit of its first byte.
var bitmapCommands = []Command{
	{
		Name: "BITCOUNT", Arity: -2, Syntax: "key [start end [BYTE|BIT]]", run: bitCount,
		Summary: "Count the bits that are 1 in a string, or in part of it.",
		Example: "SETBIT seen 7 1\nSETBIT seen 12 1\nBITCOUNT seen",
	},
	{
		Name: "BITOP", Arity: -4, Syntax: "(AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE) destination key [key ...]", Flags: grow, run: bitOp,
		Summary: "Combine strings bit by bit, and store the result.",
		Example: "SETBIT monday 7 1\nSETBIT tuesday 12 1\nBITOP OR either monday tuesday",
	},
	{
		Name: "BITPOS", Arity: -3, Syntax: "key (0|1) [start [end [BYTE|BIT]]]", run: bitPos,
		Summary: "Find the first bit that is 0, or 1.",
		Example: "SETBIT seen 12 1\nBITPOS seen 1",
	},
	{
		Name: "GETBIT", Arity: 3, Syntax: "key offset", run: getBit,
		Summary: "Read one bit of a string.",
		Example: "SETBIT seen 7 1\nGETBIT seen 7",
	},
	{
		Name: "SETBIT", Arity: 4, Syntax: "key offset (0|1)", Flags: grow, run: setBit,
		Summary: "Change one bit of a string, padding it with zeros if need be.",
		Example: "SETBIT seen 7 1",
	},
}

// bitOffset reads the number of a bit, and returns its byte and its mask there.
func bitOffset(word []byte) (index int, mask byte) {
	const complaint failure = "ERR bit offset is not an integer or out of range"
	offset := atLeast(0, word, complaint)
	if offset/8 >= argv.MaxLength {
		fail(complaint)
	}
	return int(offset / 8), 0x80 >> (offset % 8)
}

// isOne reports whether a number is 1, and fails unless it is that or 0.
func isOne(n int64, complaint failure) bool {
	if n != 0 && n != 1 {
		fail(complaint)
	}
	return n == 1
}

func getBit(c *call) {
	index, mask := bitOffset(c.args[2])
	k := c.key(1, engine.String)
	text := k.Text()
	c.yesNo(index < len(text) && text[index]&mask != 0)
}

func setBit(c *call) {
	const complaint failure = "ERR bit is not an integer or out of range"
	index, mask := bitOffset(c.args[2])
	bit := isOne(integerOr(c.args[3], complaint), complaint)
	k := c.key(1, engine.String)
	if index >= len(k.Text()) {
		c.checkLength(int64(index), 1)
		k.WriteAt(index, []byte{0})
	}
	text := k.Edit()
	old := text[index]&mask != 0
	if old != bit {
		text[index] ^= mask
		k.Touch()
	}
	c.yesNo(old)
}

// A bitRange is two inclusive indexes of bytes or of bits, which count from the end if negative.
type bitRange struct {
	start, end int64
	inBits     bool
}

func isBitUnit(word []byte) bool { return choice(word, "BYTE", "BIT") == 1 }

// within returns the first and the last bit of the range in text. It is empty if first > last.
func (r bitRange) within(text []byte) (first, last int64) {
	unit := int64(8)
	if r.inBits {
		unit = 1
	}
	length := int64(len(text)) * 8 / unit
	fromStart := func(index int64) int64 {
		if index < 0 {
			return max(0, index+length)
		}
		return index
	}
	start, end := min(fromStart(r.start), length), min(fromStart(r.end), length-1)
	return start * unit, (end+1)*unit - 1
}

func bitCount(c *call) {
	r := bitRange{end: -1}
	switch len(c.args) {
	case 2:
	case 4, 5:
		r.start, r.end = integer(c.args[2]), integer(c.args[3])
		r.inBits = len(c.args) == 5 && isBitUnit(c.args[4])
	default:
		fail(errSyntax)
	}
	k := c.key(1, engine.String)
	text := k.Text()
	first, last := r.within(text)
	if first > last || r.end < r.start && r.start < 0 {
		c.count(0)
		return
	}
	before, after := text[first/8]>>(8-first%8), text[last/8]<<(1+last%8)
	c.out.Int(countOnes(text[first/8:last/8+1]) - int64(bits.OnesCount8(before)+bits.OnesCount8(after)))
}

func countOnes(text []byte) (ones int64) {
	in := func(word []byte) int { return bits.OnesCount64(binary.LittleEndian.Uint64(word)) }
	for ; len(text) >= 32; text = text[32:] {
		ones += int64(in(text) + in(text[8:]) + in(text[16:]) + in(text[24:]))
	}
	for _, char := range text {
		ones += int64(bits.OnesCount8(char))
	}
	return ones
}

func bitPos(c *call) {
	bit := isOne(integer(c.args[2]), "ERR The bit argument must be 1 or 0.")
	if len(c.args) > 6 {
		fail(errSyntax)
	}
	r, hasEnd := bitRange{end: -1}, len(c.args) > 4
	if len(c.args) > 3 {
		r.start = integer(c.args[3])
	}
	r.inBits = len(c.args) == 6 && isBitUnit(c.args[5])
	if hasEnd {
		r.end = integer(c.args[4])
	}
	k := c.key(1, engine.String)
	first, last := r.within(k.Text())
	found := findBit(k.Text(), bit, first, last)
	switch {
	case !bit && !k.Exists():
		c.count(0)
	case !bit && !hasEnd && found < 0 && first <= last: // With no end given, zeros follow the string.
		c.out.Int(last + 1)
	default:
		c.out.Int(found)
	}
}

var allZeros, allOnes = make([]byte, 256), bytes.Repeat([]byte{0xff}, 256)

// findBit returns the first position from first to last that holds bit, or -1.
func findBit(text []byte, bit bool, first, last int64) int64 {
	without := allOnes // a stretch that does not hold the bit
	if bit {
		without = allZeros
	}
	for at := first; at <= last; {
		rest := text[at/8:]
		switch {
		case at%8 == 0 && bytes.HasPrefix(rest, without):
			at += int64(len(without)) * 8
		case at%8 == 0 && rest[0] == without[0]:
			at += 8
		case (rest[0]&(0x80>>(at%8)) != 0) == bit:
			return at
		default:
			at++
		}
	}
	return -1
}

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
	var sources [][]byte
	length := 0
	for i := 3; i < len(c.args); i++ {
		k := c.key(i, engine.String)
		sources = append(sources, k.Text())
		length = max(length, len(k.Text()))
	}
	result := c.Engine.Draft()
	if length > 0 {
		result.WriteAt(length-1, []byte{0})
		op.apply(result.Edit(), sources)
	}
	target := c.db.Key(c.args[2])
	result.MoveTo(&target)
	c.count(length)
}

// apply fills result, which is all zeros and as long as the longest source. Zeros follow a shorter source.
func (op bitOperation) apply(result []byte, sources [][]byte) {
	first, others := sources[0], sources[1:]
	switch op {
	case bitAnd:
		copy(result, first)
		for _, source := range others {
			keepShared(result, source)
		}
	case bitOr:
		copy(result, first)
		addAll(result, others...)
	case bitXor:
		for _, source := range sources {
			toggle(result, source)
		}
	case bitNot:
		for i, char := range first {
			result[i] = ^char
		}
	case bitAndOr:
		addAll(result, others...)
		keepShared(result, first)
	case bitDiff: // the first, less what ANDOR gives
		bitAndOr.apply(result, sources)
		toggle(result, first)
	case bitDiff1: // all, less the first
		addAll(result, sources...)
		toggle(result, first)
	case bitOne: // all, less those seen again
		repeated, shared := make([]byte, len(result)), make([]byte, len(result))
		for _, source := range sources {
			again := shared[:copy(shared, source)]
			keepShared(again, result[:len(again)])
			addAll(repeated, again)
			addAll(result, source)
		}
		toggle(result, repeated)
	}
}

func toggle(result, source []byte) { subtle.XORBytes(result, result, source) }

func keepShared(result, source []byte) {
	mergeBits(result, source, 0)
	clear(result[len(source):])
}

func addAll(result []byte, sources ...[]byte) {
	for _, source := range sources {
		mergeBits(result, source, math.MaxUint64)
	}
}

// mergeBits changes the start of result wherever source differs from it, to the bit that wins there.
// With a winner of all zeros that is AND, and with all ones it is OR.
func mergeBits(result, source []byte, winner uint64) {
	merge := func(to, from []byte) {
		a, b := binary.LittleEndian.Uint64(to), binary.LittleEndian.Uint64(from)
		binary.LittleEndian.PutUint64(to, a&b|(a^b)&winner)
	}
	for ; len(source) >= 32 && len(result) >= 32; result, source = result[32:], source[32:] {
		merge(result, source)
		merge(result[8:], source[8:])
		merge(result[16:], source[16:])
		merge(result[24:], source[24:])
	}
	for i, b := range source {
		result[i] = result[i]&b | (result[i]^b)&byte(winner)
	}
}
