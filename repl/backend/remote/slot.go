package remote

import (
	"cmp"
	"slices"
	"strconv"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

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
	if firstErr != nil || lastErr != nil || first < 0 || last >= backend.SlotCount {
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
