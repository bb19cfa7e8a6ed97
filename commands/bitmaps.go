package commands

import (
	"bytes"
	"encoding/binary"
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
	text := k.Str().Text()
	c.yesNo(index < len(text) && text[index]&mask != 0)
}

func setBit(c *call) {
	const complaint failure = "ERR bit is not an integer or out of range"
	index, mask := bitOffset(c.args[2])
	bit := isOne(integerOr(c.args[3], complaint), complaint)
	k := c.key(1, engine.String)
	if index >= len(k.Str().Text()) {
		c.checkLength(int64(index), 1)
		k.Str().WriteAt(index, []byte{0})
	}
	text := k.Str().Edit()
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
	text := k.Str().Text()
	first, last := r.within(text)
	if first > last || r.end < r.start && r.start < 0 {
		c.count(0)
		return
	}
	before, after := text[first/8]>>(8-first%8), text[last/8]<<(1+last%8)
	c.out.Int(countOnes(text[first/8:last/8+1]) - int64(bits.OnesCount8(before)+bits.OnesCount8(after)))
}

func countOnes(text []byte) (ones int64) {
	for ; len(text) > 32; text = text[32:] {
		in := func(at int) int { return bits.OnesCount64(binary.LittleEndian.Uint64(text[at : at+8])) }
		ones += int64(in(0) + in(8) + in(16) + in(24))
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
	first, last := r.within(k.Str().Text())
	found := findBit(k.Str().Text(), bit, first, last)
	switch {
	case !bit && !k.Exists():
		c.count(0)
	case !bit && !hasEnd && found < 0 && first <= last: // With no end given, zeros follow the string.
		c.out.Int(last + 1)
	default:
		c.out.Int(found)
	}
}

var allZeros, allOnes = make([]byte, bitStretch), bytes.Repeat([]byte{0xff}, bitStretch)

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
