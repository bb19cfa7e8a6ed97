package remote

import (
	"math"
	"sync/atomic"
	"time"
)

// A pace spaces calls so that a server has finished one when the next arrives. Its other clients
// then wait no longer than they would for one cursor on the server's own machine.
type pace struct {
	count     int           // of a full page
	roundTrip time.Duration // of a call that costs the server nothing
	quickest  atomic.Int64  // the time of the quickest full page
	due       time.Time     // of the next call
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

func newPace(count int) *pace {
	p := &pace{count: count}
	p.quickest.Store(math.MaxInt64)
	return p
}

func (p *pace) quickestPage() time.Duration { return time.Duration(p.quickest.Load()) }

// notePage may be called while another goroutine calls book.
func (p *pace) notePage(took time.Duration) { p.quickest.Store(int64(min(took, p.quickestPage()))) }

// book gives a call the next turn, and returns how long it must wait for that.
func (p *pace) book(count int) time.Duration {
	const tick = time.Millisecond // No sleep is much shorter, so small calls go out a tick's worth at a time.
	cost := leastCost(count)
	if page := p.quickestPage(); page != math.MaxInt64 {
		cost = max(cost, page-p.roundTrip)
	}
	now := time.Now()
	if earliest := now.Add(-max(tick-cost, 0)); p.due.Before(earliest) {
		p.due = earliest
	}
	wait := p.due.Sub(now)
	p.due = p.due.Add(cost)
	return wait
}
