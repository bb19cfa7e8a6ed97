package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"scansh/repl/backend"
	"scansh/repl/backend/stretch"
)

// split walks the node with several cursors, if that would save time and its cursors prove to
// count as Redis's do. Otherwise it goes on with one.
func (w *nodeWalker) split(ctx context.Context) error {
	pace := &pace{count: w.query.Count()}
	cursor, err := w.findLine(ctx, pace)
	switch {
	case err != nil || cursor == "0":
		return err
	case w.line == nil || w.cursors(pace.quickestPage()) < 2:
		return w.follow(ctx, cursor)
	}
	err = w.line.CheckEnd(w.quietCaller(ctx, pace))
	if err == nil {
		cursors := w.cursors(pace.roundTrip)
		if cursors < 2 { // It was the server that was slow, and not the link.
			return w.follow(ctx, cursor)
		}
		err = w.run(ctx, w.line.Split(cursors, pace.count, w.query.Stride()), pace)
	}
	if !isDistrust(err) {
		return err
	}
	// If a cursor is a handle, a made-up one may have moved it on. So not even the real one is kept.
	w.hasRestart = true
	return w.follow(ctx, "0")
}

// findLine passes on the first few pages of an ordinary walk, and returns the cursor that they reach.
func (w *nodeWalker) findLine(ctx context.Context, pace *pace) (cursor string, err error) {
	w.line, err = stretch.Find(w.slots, pace.count, func(call stretch.Call) (string, error) {
		words := slices.Clone(w.query.Words)
		words[w.query.CursorAt] = []byte(call.Cursor)
		r, took, err := w.timeCall(ctx, words)
		if err != nil {
			return "", err
		}
		pace.notePage(took)
		cursor = r.page.Cursor
		r.isOver, r.page.Tentative = cursor == "0", true
		return cursor, w.pass(ctx, r)
	})
	if errors.Is(err, stretch.ErrUntrusted) || errors.Is(err, stretch.ErrTooFew) {
		return cursor, nil
	}
	return cursor, err
}

// cursors returns how many to use if a call takes so long to come back.
func (w *nodeWalker) cursors(wait time.Duration) int {
	wanted := w.query.Cursors
	if wanted == 0 {
		wanted = cursorsFor(wait, w.query.Count())
	}
	return min(wanted, w.line.MostCursors(), cmp.Or(w.query.MostPages, mostInFlight), mostInFlight)
}

// sample walks the parts of the node that the query's sample chooses.
func (w *nodeWalker) sample(ctx context.Context) error {
	pace := &pace{count: w.query.Count()}
	plan, err := w.query.Sample.OfNode(w.node).Plan(w.slots, pace.count, w.quietCaller(ctx, pace))
	if err == nil {
		err = w.run(ctx, plan, pace)
	}
	if isDistrust(err) { // If the refusal was not about the cursor, the whole scan will meet it too.
		return stretch.ErrUntrusted
	}
	return err
}

// quietCaller makes brief calls whose names are not wanted. Each is taken for a bare round trip.
func (w *nodeWalker) quietCaller(ctx context.Context, pace *pace) stretch.Caller {
	return func(call stretch.Call) (string, error) {
		r, took, err := w.timeCall(ctx, w.query.WordsFor(call))
		if err != nil {
			return "", err
		}
		pace.roundTrip = took
		return r.page.Cursor, nil
	}
}

// isDistrust reports whether a call with a made-up cursor was answered, but not as Redis would.
func isDistrust(err error) bool {
	_, isRefusal := errors.AsType[*backend.RefusedError](err)
	return isRefusal || errors.Is(err, backend.ErrNotAPage) || errors.Is(err, stretch.ErrUntrusted)
}

// mostInFlight bounds the calls that one connection has under way.
const mostInFlight = 1024

// A sentCall is one whose reply is owed.
type sentCall struct {
	stretch.Call
	at time.Time
}

// run carries out a plan, with many calls under way at once. After a distrust, no reply is owed.
func (w *nodeWalker) run(ctx context.Context, plan stretch.Plan, pace *pace) error {
	toSend, sent := make(chan stretch.Call, mostInFlight), make(chan sentCall, mostInFlight)
	var sender sync.WaitGroup
	defer sender.Wait()
	sending, stopSending := context.WithCancel(ctx)
	defer stopSending()
	sender.Go(func() { w.sendSpaced(sending, pace, toSend, sent) })

	var distrust error
	for owed, load := 0, 0; ; {
		for distrust == nil && owed < mostInFlight && w.hasRoom(owed, load) {
			call, ok := plan.Next()
			if !ok {
				break
			}
			toSend <- call
			owed++
			load += call.Count
		}
		if owed == 0 {
			break
		}
		call, ok := <-sent
		if !ok {
			return backend.Ended(ctx)
		}
		owed--
		load -= call.Count
		queued := time.Since(call.at)
		r, took, err := w.timePage(ctx, call.at)
		if err == nil && distrust == nil {
			err = w.passPlanned(ctx, plan, call.Call, r)
		}
		// If the reply was there already, the time may be our own slowness.
		isServersTime := took-queued > 100*time.Microsecond || took < pace.quickestPage()
		if err == nil && isServersTime && w.query.Sample.Share == 0 {
			pace.notePage(took)
		}
		if isDistrust(err) {
			distrust = err
		} else if err != nil {
			return err
		}
	}
	if distrust != nil {
		return distrust
	}
	return w.pass(ctx, &bulkResult{page: backend.Page{Node: w.node, Cursor: "0"}, isOver: true})
}

// hasRoom reports whether one more call may join those under way, whose COUNTs add up to load.
// A sample's calls are many and small, so they are limited by their sum.
func (w *nodeWalker) hasRoom(calls, load int) bool {
	if calls > 0 && !w.conn.server.memory.canHoldNames(load) {
		return false
	}
	if w.query.Cursors > 0 {
		return calls < w.query.Cursors
	}
	return w.query.Sample.Share == 0 || load < sampleLoad
}

const sampleLoad = 32_768

func (w *nodeWalker) passPlanned(ctx context.Context, plan stretch.Plan, call stretch.Call, r *bulkResult) error {
	if err := r.page.Narrow(plan, call); err != nil {
		return err
	}
	if r.page.Len == 0 && w.query.Sample.Share > 0 && w.query.Cursors != 1 { // as most of a cluster's are
		w.queue.recycle(r)
		return nil
	}
	r.page.Tentative = true
	return w.pass(ctx, r)
}

// sendSpaced sends each call in its turn, until the context ends. It then closes sent.
func (w *nodeWalker) sendSpaced(ctx context.Context, pace *pace, toSend <-chan stretch.Call, sent chan<- sentCall) {
	defer close(sent)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case call := <-toSend:
			if wait := time.Until(pace.due); wait > 0 {
				w.conn.out.Flush(false)
				select {
				case <-time.After(wait):
				case <-ctx.Done():
				}
			}
			w.conn.out.Queued.Words(w.query.WordsFor(call))
			if len(toSend) == 0 || call.Count == pace.count {
				w.conn.out.Flush(false)
			}
			now := time.Now()
			pace.noteCall(now, call.Count)
			sent <- sentCall{call, now}
		}
	}
}
