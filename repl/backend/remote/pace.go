package remote

import (
	"slices"
	"sync/atomic"
	"time"
)

// A pace spaces calls so that a server has finished one when the next arrives. Its other clients
// then wait no longer than they would for one cursor on the server's own machine.
type pace struct {
	count     int           // of a full page
	roundTrip time.Duration // of a call that costs the server nothing
	due       time.Time     // of the next call

	// The quickest of the recent pages shows how busy the server is, and not how the link jitters.
	recent   []time.Duration
	quickest atomic.Int64 // 0 until a page has been timed
}

const (
	// The least that a call is taken to cost. A quick server needs about half of this.
	costOfCall = 10 * time.Microsecond
	costOfKey  = time.Microsecond

	// nearby is a round trip so short that more cursors would only add load.
	nearby      = 2 * time.Millisecond
	mostCursors = 64 // unless the user asks for more
)

func leastCost(count int) time.Duration { return costOfCall + time.Duration(count)*costOfKey }

// cursorsFor returns how many cursors it takes to keep a server busy across a round trip.
func cursorsFor(roundTrip time.Duration, count int) int {
	if roundTrip < max(nearby, leastCost(count)) {
		return 1
	}
	return min(int(roundTrip/leastCost(count))*5/4+1, mostCursors)
}

func (p *pace) quickestPage() time.Duration { return time.Duration(p.quickest.Load()) }

// notePage may be called while another goroutine calls noteCall.
func (p *pace) notePage(took time.Duration) {
	const remembered = 8
	p.recent = append(p.recent, took)
	p.recent = p.recent[max(0, len(p.recent)-remembered):]
	p.quickest.Store(int64(slices.Min(p.recent)))
}

// noteCall sets when the next call is due, after one that went out now.
func (p *pace) noteCall(now time.Time, count int) {
	cost := max(leastCost(count), p.quickestPage()-p.roundTrip)
	// Little of a delay is made up for, or calls would arrive together. But no sleep is much shorter
	// than a tick, so small calls go out a tick's worth at a time.
	const tick = time.Millisecond
	if earliest := now.Add(-max(tick-cost, cost/4)); p.due.Before(earliest) {
		p.due = earliest
	}
	p.due = p.due.Add(cost)
}
