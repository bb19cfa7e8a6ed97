package prose

import (
	"fmt"
	"math/bits"
	"strconv"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/session/walk"
)

// cursorData has nil for what depends on a table that cannot be seen.
type cursorData struct {
	Cursor string  `json:"cursor"`
	Bits   string  `json:"bits"`
	Size   *int    `json:"size"`
	Bucket *uint64 `json:"bucket"`
	Next   *string `json:"next"`
	Share  float64 `json:"share"`
}

// binary returns the bits of n that count in a table of this size. With one bucket, none does.
func binary(n uint64, size int) string {
	if size == 1 {
		return ""
	}
	return fmt.Sprintf("%0*b", bits.Len(uint(size-1)), n&uint64(size-1))
}

// ExplainCursor explains a cursor in a table, whose size is 0 if it cannot be seen.
func (p *Painter) ExplainCursor(cursor uint64, table walk.Table) Screen {
	s, order := p.sheet(), table.Order
	data := cursorData{Cursor: strconv.FormatUint(cursor, 10), Bits: strconv.FormatUint(cursor, 2), Share: table.Share(cursor)}
	size, _ := table.Shape.Sizes()
	if size == 0 {
		s.say("", "cursor %s is %s in binary", p.cursor(cursor), data.Bits)
		s.say("  ", "mirrored, those bits give the share done: %s", p.Progress(data.Share))
		s.open("its bucket and successor depend on the table's size, which cannot be known from outside a real server")
		return s.screen(data)
	}
	bucket, place, next := cursor&uint64(size-1), order.Place(cursor, size), order.Next(cursor, size)
	data.Bits, data.Size, data.Bucket, data.Next = binary(cursor, size), &size, &bucket, new(strconv.FormatUint(next, 10))
	data.Share = float64(place) / float64(size)

	s.say("", "cursor %s in a table of %s, in %s", p.cursor(cursor), Count(size, "bucket"), p.Order(order))
	if size == 1 {
		s.say("  ", "No bits are needed to pick the only bucket, so every cursor means bucket %s.", p.cursor(0))
		s.say("", "%s done · next comes cursor %s, the end", p.Progress(data.Share), p.cursor(next))
		return s.screen(data)
	}
	step := func(label string, n uint64, format string, args ...any) {
		s.say("  "+highlight.Pad(label, len("mirror back"))+"  "+p.Strong.Paint(binary(n, size))+"  ", format, args...)
	}
	if bucket == cursor {
		step("bits", cursor, "bucket %s", p.cursor(bucket))
	} else {
		step("last bits", cursor, "bucket %s; the higher bits are ignored", p.cursor(bucket))
	}
	if order == dict.Reversed {
		step("mirror", place, "%s before it", Count(int(place), "bucket"))
		step("add one", place+1, "")
		step("mirror back", next, "bucket %s", p.cursor(next))
	} else {
		step("add one", next, "bucket %s", p.cursor(next))
	}
	successor := "next comes cursor " + p.cursor(next)
	if next == 0 {
		successor += ", the end"
	}
	s.say("", "%s done · %s", p.Progress(data.Share), successor)
	return s.screen(data)
}

// ExplainSlotCursor explains a cursor of a cluster's keyspace.
func (p *Painter) ExplainSlotCursor(cursor walk.Cursor, at backend.SlotCursor) Screen {
	s, share := p.sheet(), dict.Mirrored(at.Cursor)
	where := "its last 14 bits"
	if !cursor.IsNumber() {
		where = "the hash tag in braces"
	}
	s.say("", "cursor %s is in slot %s, going by %s", p.cursorText(cursor), p.Strong.Paint(strconv.Itoa(at.Slot)), where)
	s.say("  ", "Each slot has a table of its own. A node walks its slots in order.")
	s.say("  ", "The rest is cursor %s in that table: %s of the slot", p.cursor(at.Cursor), p.Progress(share))
	return s.screen(struct {
		Cursor     Name    `json:"cursor"`
		Slot       int     `json:"slot"`
		SlotCursor string  `json:"slot_cursor"`
		SlotShare  float64 `json:"slot_share"`
	}{Name(cursor), at.Slot, strconv.FormatUint(at.Cursor, 10), share})
}
