package hyperloglog

import "encoding/binary"

// An octet is the ranks of eight registers, one in each byte and the first in the lowest, so that one
// instruction works on all of them.
type octet uint64

// octetAt reads the registers of a dense sketch from an index that is a multiple of 8.
func (s Sketch) octetAt(index int) octet {
	// Their six bytes are read as the end of eight, which the header makes possible for the first too.
	x := octet(binary.LittleEndian.Uint64(s[headerSize+index/8*6-2:])) >> 16
	x = x&0x0000000000ffffff | x<<8&0x00ffffff00000000
	x = x&0x00000fff00000fff | x<<4&0x0fff00000fff0000
	return x&0x003f003f003f003f | x<<2&0x3f003f003f003f00
}

// setOctet writes what octetAt reads.
func (s Sketch) setOctet(index int, x octet) {
	x = x&0x003f003f003f003f | x&0x3f003f003f003f00>>2
	x = x&0x00000fff00000fff | x&0x0fff00000fff0000>>4
	x = x&0x0000000000ffffff | x&0x00ffffff00000000>>8
	stored := s[headerSize+index/8*6:][:6]
	binary.LittleEndian.PutUint32(stored, uint32(x))
	binary.LittleEndian.PutUint16(stored[4:], uint16(x>>32))
}

// higher returns the higher rank of each register.
func (x octet) higher(y octet) octet {
	const tops = 0x8080808080808080 // No rank has this bit, so a subtraction can borrow from it.
	lead := (x | tops) - y
	isAhead := lead & tops
	return y + lead&(isAhead-isAhead>>7)
}
