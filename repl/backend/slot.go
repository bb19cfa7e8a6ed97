package backend

import (
	"bytes"
	"strconv"
	"strings"

	"scansh/engine/dict"
	"scansh/repl/backend/stretch"
)

// SlotCount is how many slots a cluster divides its keys among.
const SlotCount = 1 << stretch.SlotBits

// SlotOf returns the slot of a key: the CRC-16 of its hash tag, or of all of it if it has none.
func SlotOf(key []byte) int {
	_, rest, _ := bytes.Cut(key, []byte("{"))
	if tag, _, closed := bytes.Cut(rest, []byte("}")); closed && len(tag) > 0 {
		key = tag
	}
	var crc uint16
	for _, b := range key {
		crc = crc<<8 ^ crcTable[byte(crc>>8)^b]
	}
	return int(crc % SlotCount)
}

// crcTable is for CRC-16/XMODEM.
var crcTable = func() (table [256]uint16) {
	const polynomial = 0x1021
	for i := range table {
		crc := uint16(i) << 8
		for range 8 {
			crc = crc<<1 ^ polynomial*(crc>>15)
		}
		table[i] = crc
	}
	return table
}()

// A SlotCursor is a cluster node's cursor taken apart. Such a node has a table for each slot.
type SlotCursor struct {
	Slot   int
	Cursor uint64 // within that slot's table
}

// ReadSlotCursor reads a cursor of SCAN, which has the slot in its last bits, or of CLUSTERSCAN,
// which has a hash tag for the slot and then a dash and a cursor of SCAN.
func ReadSlotCursor(text string) (_ SlotCursor, ok bool) {
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return SlotCursor{Slot: int(n % SlotCount), Cursor: n >> stretch.SlotBits}, true
	}
	_, rest, hasTag := strings.Cut(text, "}-")
	n, err := strconv.ParseUint(rest, 10, 64)
	return SlotCursor{Slot: SlotOf([]byte(text)), Cursor: n >> stretch.SlotBits}, hasTag && err == nil
}

// ShareAfter returns how much of a walk over all slots is done, if so many come before this one.
func (c SlotCursor) ShareAfter(before int) float64 {
	return (float64(before) + dict.Mirrored(c.Cursor)) / SlotCount
}

// A SlotPosition says where a cursor with a slot in it has got to.
type SlotPosition struct {
	Slot  int
	Share *float64 // of the slots, from 0 to 1; nil if the nodes' slots are not known
}
