// Package stretch plans scans that start from made-up cursors: a whole scan split among several
// cursors, and a sample. It makes no call itself.
//
// Redis's cursor, with its bits reversed, is a point on a line, and a call covers a stretch of that
// line. Redis does not promise this, and other servers count otherwise whatever name they give.
// So every cursor that comes back is checked.
package stretch

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"

	"scansh/commands/reply"
)

// Why a plan cannot be made, or cannot go on.
var (
	ErrUntrusted = errors.New("this server's cursors do not count as Redis's do")
	ErrTooFew    = errors.New("there are too few keys")
)

// A Call is one call to make.
type Call struct {
	Cursor string
	Count  int
	part   int // of its plan
}

// A Caller makes a call at once, and returns the cursor that came back.
type Caller func(Call) (cursor string, err error)

// A Plan says which calls to make. Several may be under way, but Take must get them in the order
// of Next. The plan is complete when none is under way and Next has no more.
type Plan interface {
	Next() (_ Call, ok bool)

	// Take is given what a call brought, and returns the names to pass on. It may overwrite names,
	// and what it returns is valid until the next Take. Its only error is ErrUntrusted.
	Take(call Call, cursor string, names reply.Reader) (reply.Reader, error)

	// Share is how much is done, from 0 to 1.
	Share() float64
}

// A Line turns one server's cursors into points, which rise as a scan goes on. The zero Line is
// that of a server with one table. A node of a newer cluster has a table for each slot, and those
// lie end to end.
type Line struct {
	slots []int // in order; nil if cursors hold no slot

	// What Find saw.
	reached   uint64 // the point of the last real cursor
	pageWidth uint64 // what a call covered on average
	tableBits int    // a table has at least 2^tableBits buckets
}

// SlotBits is how many of its last bits a cluster node's cursor gives to the slot.
const SlotBits = 14

const (
	bucketBits = 34 // more than any table needs
	tableWidth = 1 << bucketBits

	// slotCell is the finest step of a made-up cursor within a slot, whose table's size is unknown.
	slotCell = tableWidth >> 24
)

func (l *Line) end() uint64 { return uint64(max(len(l.slots), 1)) * tableWidth }

func mirror(bucket uint64) uint64 { return bits.Reverse64(bucket) >> (64 - bucketBits) }

// point places a cursor that came back, so 0 is the end. ok is false if Redis could not have sent it.
func (l *Line) point(cursor string) (_ uint64, ok bool) {
	if cursor == "0" {
		return l.end(), true
	}
	bucket, err := strconv.ParseUint(cursor, 10, 64)
	if err != nil || cursor[0] == '0' {
		return 0, false
	}
	table := 0
	if l.slots != nil {
		table, ok = slices.BinarySearch(l.slots, int(bucket%(1<<SlotBits)))
		if !ok {
			return 0, false
		}
		bucket >>= SlotBits
	}
	return uint64(table)*tableWidth + mirror(bucket), bucket < tableWidth
}

// cursor makes up the cursor that starts at a point.
func (l *Line) cursor(point uint64) string {
	n := mirror(point % tableWidth)
	if l.slots != nil {
		n = n<<SlotBits | uint64(l.slots[point/tableWidth])
	}
	return strconv.FormatUint(n, 10)
}

// advance places the cursor that a call from a point brought. It must lie ahead, by no more than limit.
func (l *Line) advance(from uint64, cursor string, limit uint64) (uint64, error) {
	to, ok := l.point(cursor)
	if !ok || to <= from || to-from > limit {
		return 0, ErrUntrusted
	}
	return to, nil
}

// cell is the finest step of a made-up cursor. So it sets no bit that real cursors leave to other uses.
func (l *Line) cell() uint64 {
	if l.slots != nil {
		return slotCell
	}
	return tableWidth >> l.tableBits
}

// Share is how much of a scan with one cursor is done, from 0 to 1. It is 0 if the cursor does not tell.
func (l *Line) Share(cursor string) float64 {
	point, ok := l.point(cursor)
	if !ok {
		return 0
	}
	return float64(point) / float64(l.end())
}

// Find makes the first few calls of an ordinary scan, and returns the line on which their cursors
// rise. slots are those that the server has, if it is part of a cluster.
func Find(slots []int, count int, call Caller) (*Line, error) {
	const calls = 3
	var cursors []string
	for cursor := "0"; len(cursors) < calls; {
		var err error
		cursor, err = call(Call{Cursor: cursor, Count: count})
		if err != nil {
			return nil, err
		}
		if cursor == "0" {
			return nil, ErrTooFew
		}
		cursors = append(cursors, cursor)
	}
	for _, line := range []*Line{{slots: slots}, {}} { // An older cluster keeps no slot in its cursors.
		if line.follow(cursors) {
			return line, nil
		}
	}
	return nil, ErrUntrusted
}

// follow notes what a scan's first cursors show, and reports whether they rise.
func (l *Line) follow(cursors []string) bool {
	for _, cursor := range cursors {
		var err error
		l.reached, err = l.advance(l.reached, cursor, l.end())
		if err != nil {
			return false
		}
		l.tableBits = max(l.tableBits, bucketBits-bits.TrailingZeros64(l.reached))
	}
	l.pageWidth = l.reached / uint64(len(cursors))
	return true
}

// CheckEnd makes a call from the very end of the line, which must bring cursor 0. A proxy that has
// looked like Redis so far names its second shard instead.
func (l *Line) CheckEnd(call Caller) error {
	const count = 1000 // Only a bucket or two are left, so this costs nothing.
	cursor, err := call(Call{Cursor: l.cursor(l.end() - l.cell()), Count: count})
	if err == nil && cursor != "0" {
		return ErrUntrusted
	}
	return err
}

// without removes from names those that are among others. In both, each name comes in stride values.
func without(names, others reply.Reader, stride int) reply.Reader {
	unwanted := map[string]bool{}
	for i := 0; len(others) > 0; i++ {
		if value := others.Value(); i%stride == 0 {
			unwanted[string(value)] = true
		}
	}
	kept, isWanted := names[:0], false
	for i := 0; len(names) > 0; i++ {
		value := names.Value()
		if i%stride == 0 {
			isWanted = !unwanted[string(value)]
		}
		if isWanted {
			kept = append(kept, value...)
		}
	}
	return kept
}
