package remote

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"scansh/commands/reply"
)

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

// A slotRange is one entry of the reply to CLUSTER SLOTS.
type slotRange struct {
	first, last int
	nodes       []announcedNode // the primary, and then its replicas
}

type announcedNode struct{ host, port, id string }

// parseSlotRanges returns the ranges in the order of their slots.
func parseSlotRanges(answer reply.Reader) (ranges []slotRange, ok bool) {
	for _, entry := range answer.Values() {
		slots, ok := parseSlotRange(entry.Values())
		if !ok {
			return nil, false
		}
		ranges = append(ranges, slots)
	}
	slices.SortFunc(ranges, func(a, b slotRange) int { return cmp.Compare(a.first, b.first) })
	return ranges, true
}

func parseSlotRange(fields []reply.Reader) (slots slotRange, ok bool) {
	if len(fields) < 3 {
		return slots, false
	}
	first, firstErr := strconv.Atoi(fields[0].Text())
	last, lastErr := strconv.Atoi(fields[1].Text())
	if firstErr != nil || lastErr != nil || first < 0 || last >= slotCount {
		return slots, false
	}
	slots = slotRange{first: first, last: last}
	for _, field := range fields[2:] {
		parts := field.Values()
		if len(parts) < 2 {
			return slots, false
		}
		node := announcedNode{host: parts[0].Text(), port: parts[1].Text()}
		if len(parts) > 2 {
			node.id = parts[2].Text()
		}
		slots.nodes = append(slots.nodes, node)
	}
	return slots, true
}
