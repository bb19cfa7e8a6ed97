package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// scanInBulk walks all nodes at once, and passes their pages to visit on the caller's goroutine.
// It has connections of its own, so visit may run any command in the session. To save dialling, it
// borrows those that the session has not used yet, and leaves its own to the session at the end.
func scanInBulk(ctx context.Context, s *session, query backend.Query, visit func(*backend.Page) bool) error {
	pool := s.pool.sibling()
	pool.takeUnused(s.pool)
	defer pool.close()
	defer func() { s.pool.home = pool.home }() // Later commands must go to the primary that a Sentinel named.

	pool.observer.stalled = query.Stalled
	place, note, err := surveyKeyspace(ctx, s.router.sibling(pool))
	if err != nil {
		return err
	}
	pool.observer.stalled = nil // The walkers wait while visit runs, so they must tell nobody.
	results, stop := startWalkers(ctx, pool, place, query)
	defer stop()

	var lost error // the first node to have gone; the others are still walked
	for remaining, calls := max(len(place.Nodes), 1), 1; remaining > 0; calls++ {
		page, err := awaitPage(ctx, results, query.Stalled)
		if isConnectionError(err) {
			lost = cmp.Or(lost, err)
			remaining--
			continue
		}
		if err != nil {
			return err
		}
		if page.Cursor == "0" {
			remaining--
			place.Done = min(place.Done+1, len(place.Nodes))
		}
		page.Place = place
		page.Note, note = note, ""
		if remaining == 0 && lost == nil {
			pool.observer.stalled = query.Stalled
			lost = judgeWalk(ctx, pool, page, calls == 1)
			page.Last = lost == nil
		}
		if page.Last {
			s.pool.takeUnused(pool)
		}
		if !visit(page) {
			return nil
		}
	}
	return lost
}

// awaitPage returns the next page of any node.
func awaitPage(ctx context.Context, results <-chan bulkResult, stalled func()) (*backend.Page, error) {
	var late <-chan time.Time
	if stalled != nil {
		late = time.After(stallNotice)
	}
	for ctx.Err() == nil {
		select {
		case result := <-results:
			return result.page, result.err
		case <-late:
			stalled()
		case <-ctx.Done():
		}
	}
	return nil, backend.Ended(ctx)
}

// A bulkResult is a node's next page, or why it has none.
type bulkResult struct {
	page *backend.Page
	err  error
}

// startWalkers starts a goroutine for each node. stop ends them all, and waits for that.
func startWalkers(ctx context.Context, pool *pool, place backend.Place, query backend.Query) (_ <-chan bulkResult, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	results := make(chan bulkResult)
	var walkers sync.WaitGroup
	for node, state := range place.Before[:max(len(place.Nodes), 1)] {
		w := nodeWalker{conn: pool.conns[state.Addr], node: node, words: slices.Clone(query.Words), cursorAt: query.CursorAt}
		walkers.Go(func() { w.walk(ctx, results) })
	}
	return results, func() {
		cancel()
		walkers.Wait()
	}
}

// A nodeWalker walks one node, and keeps it busy: each call goes out as soon as its cursor is known.
type nodeWalker struct {
	conn     *conn
	node     int
	words    [][]byte
	cursorAt int
	guard    repeatGuard
}

func (w *nodeWalker) walk(ctx context.Context, results chan<- bulkResult) {
	// results has no buffer. So once a page has been taken, the one before it is no longer in use.
	var pages [2]backend.Page
	var replies [2]reply.Buffer
	w.conn.ctx = ctx
	w.conn.awaited = w.words
	w.conn.send(w.words)
	for turn := 0; ; turn = 1 - turn {
		page := &pages[turn]
		*page = backend.Page{Node: w.node}
		err := w.readPage(ctx, &replies[turn], page)
		isOver := err != nil || page.Cursor == "0"
		select {
		case results <- bulkResult{page, err}:
		case <-ctx.Done():
			return
		}
		if isOver {
			return
		}
	}
}

func (w *nodeWalker) readPage(ctx context.Context, out *reply.Buffer, page *backend.Page) error {
	for {
		if err := w.readReply(out); err != nil {
			return w.conn.explain(ctx, err)
		}
		if out.Reader().Peek().Kind != reply.Push {
			break
		}
	}
	if err := page.Read(out.Reader()); err != nil {
		return fmt.Errorf("%s: %w", w.conn.addr, err)
	}
	return w.guard.check(page)
}

// readReply reads one value. If that starts with a cursor, the next call is sent before the rest is read.
func (w *nodeWalker) readReply(out *reply.Buffer) error {
	const pair = "*2\r\n"
	in := w.conn.in
	out.Reset()
	head, err := in.Peek(1)
	if err == nil && reply.Kind(head[0]) == reply.Array {
		head, err = in.Peek(len(pair))
	}
	if err != nil {
		return err
	}
	if string(head) != pair {
		return readValue(in, out, 1)
	}
	out.Raw(head)
	_, _ = in.Discard(len(pair))
	if err := readValue(in, out, 2); err != nil {
		return err
	}
	if cursor := out.Reader()[len(pair):].Peek().Text; string(cursor) != "0" {
		w.words[w.cursorAt] = cursor
		w.conn.send(w.words)
	}
	return readValue(in, out, 2)
}
