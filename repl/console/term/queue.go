package term

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
	"time"
)

// A queue holds events until they are wanted. The prompt, questions and a full screen all take from
// it, so nothing that is typed ahead is lost between them.
type queue struct {
	arrived chan struct{} // wakes take

	// These are for the goroutine that takes.
	lastTaken time.Time     // when the latest event that was taken had been queued
	waited    time.Duration // before the first event of this line; 0 until that is taken

	mu         sync.Mutex
	events     []Event
	closed     bool
	terminated bool   // the process is to end: no event is given out, and every command is stopped
	interrupt  func() // stops the running command; nil while Ctrl-C is a key like any other
}

func (q *queue) add(e Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e.at = time.Now()
	last := len(q.events) - 1
	switch {
	case e.Key == keyClosed:
		q.closed = true
	case e.Key == KeyInterrupt && q.interrupt != nil:
		q.interrupt()
		q.events = nil // What was typed ahead counted on the command finishing.
	case e.Key == KeyText && last >= 0 && q.events[last].Key == KeyText:
		q.events[last].Text = append(q.events[last].Text, e.Text...)
	default:
		q.events = append(q.events, e)
	}
	q.wake()
}

func (q *queue) wake() {
	select {
	case q.arrived <- struct{}{}:
	default:
	}
}

func (q *queue) terminate() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.terminated = true
	if q.interrupt != nil {
		q.interrupt()
	}
	q.wake()
}

func (q *queue) isTerminated() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.terminated
}

// take waits for the next event. It returns io.EOF once the terminal has no more to give.
func (q *queue) take(ctx context.Context) (Event, error) {
	for {
		e, ok := q.pop()
		switch {
		case e.Key == keyClosed:
			return Event{}, io.EOF
		case ok:
			q.waited, q.lastTaken = cmp.Or(q.waited, e.at.Sub(q.lastTaken)+1), e.at
			return e, nil
		}
		select {
		case <-q.arrived:
		case <-ctx.Done():
			return Event{}, ctx.Err()
		}
	}
}

func (q *queue) pop() (e Event, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.terminated:
		return Event{Key: keyClosed}, true
	case len(q.events) > 0:
		e = q.events[0]
		q.events[0] = Event{} // Let go of its text, which may be a large paste.
		q.events = q.events[1:]
		return e, true
	case q.closed:
		return Event{Key: keyClosed}, true
	}
	return Event{}, false
}

// putBack makes events the next to be taken.
func (q *queue) putBack(events ...Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.events = slices.Concat(events, q.events)
}

// takeAll empties the queue.
func (q *queue) takeAll() []Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	events := q.events
	q.events = nil
	return events
}

// remove drops every event of one key, and reports whether there was any.
func (q *queue) remove(k Key) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.events)
	q.events = slices.DeleteFunc(q.events, func(e Event) bool { return e.Key == k })
	return len(q.events) < before
}

func (q *queue) isEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.events) == 0
}

// onInterrupt has Ctrl-C call interrupt, or be queued if that is nil, until restore is called.
func (q *queue) onInterrupt(interrupt func()) (restore func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	previous := q.interrupt
	q.interrupt = interrupt
	if interrupt != nil && q.terminated {
		interrupt()
	}
	// A Ctrl-C that came right after Enter was meant for the command that is only now starting.
	if interrupt != nil && len(q.events) > 0 && q.events[0].Key == KeyInterrupt {
		q.events = q.events[1:]
		interrupt()
	}
	return func() { q.onInterrupt(previous) }
}

func (q *queue) isInterruptible() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.interrupt != nil
}
