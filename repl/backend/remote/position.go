package remote

import (
	"fmt"
	"strconv"
	"strings"

	"scansh/repl/backend"
)

// keepsSlotInCursor reports whether a cluster of this software has a table for each slot. An older
// one has a single table on each node, and plain cursors.
func keepsSlotInCursor(software string) bool {
	var name string
	var major, minor int
	_, _ = fmt.Sscanf(software, "%s %d.%d", &name, &major, &minor) // What cannot be read counts as old.
	return major >= 8 || name == "redis" && major == 7 && minor >= 4
}

// mayKeepSlotInCursor goes by the version where there is one, since cursors can mislead: the first of
// a large table end in zeros, as those of slot 0 do.
func mayKeepSlotInCursor(software string) bool { return software == "" || keepsSlotInCursor(software) }

// slotPosition decodes the cursor of a page from a cluster's keyspace. It returns nil if that holds no slot.
func (s *stepScan) slotPosition() *backend.SlotPosition {
	page, pool := &s.page, s.session.pool
	if s.query.InKey || page.Cursor == "0" || !pool.isCluster() || !keepsSlotInCursor(pool.server.software) {
		return nil
	}
	at, ok := backend.ReadSlotCursor(page.Cursor)
	if !ok {
		return nil
	}
	// CLUSTERSCAN goes through the slots in order, and SCAN through those of one node after another.
	before := at.Slot
	if nodes := page.Place.Nodes; nodes != nil && len(page.Place.Before) >= len(nodes) {
		before = countSlotsBelow(page.Place.Before[page.Node].Slots, at.Slot)
		for _, done := range page.Place.Before[:page.Node] {
			before += countSlotsBelow(done.Slots, backend.SlotCount)
		}
	} else if !isClusterScan(s.query) {
		return &backend.SlotPosition{Slot: at.Slot}
	}
	return &backend.SlotPosition{Slot: at.Slot, Share: new(at.ShareAfter(before))}
}

// countSlotsBelow counts the slots under a limit in spans such as 0-5460 and 7000.
func countSlotsBelow(spans []string, limit int) (n int) {
	for _, span := range spans {
		if first, last, ok := parseSpan(span); ok {
			n += max(0, min(last+1, limit)-first)
		}
	}
	return n
}

// parseSpan reads one such span. ok is false for a slot in migration, such as [93->-ID].
func parseSpan(span string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(span, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	return first, last, firstErr == nil && lastErr == nil
}
