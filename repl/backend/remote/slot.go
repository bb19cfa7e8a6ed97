package remote

import "bytes"

const slotCount = 16384

// slotOf returns the slot of a key: the CRC-16 of its hash tag, or of all of it if it has none.
func slotOf(key []byte) int {
	_, rest, _ := bytes.Cut(key, []byte("{"))
	if tag, _, closed := bytes.Cut(rest, []byte("}")); closed && len(tag) > 0 {
		key = tag
	}
	var crc uint16
	for _, b := range key {
		crc = crc<<8 ^ crcTable[byte(crc>>8)^b]
	}
	return int(crc % slotCount)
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
