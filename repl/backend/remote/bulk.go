package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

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
	if err := probeWithReads(ctx, pool, query); err != nil {
		return err
	}
	place, note, err := surveyKeyspace(ctx, s.router.sibling(pool))
	if query.Unattended && pool.routes() {
		note = strings.TrimSpace(strings.TrimPrefix(note, scanNote(pool)))
	}
	s.pool.server = pool.server
	if err != nil {
		return err
	}
	return walkNodes(ctx, s, pool, backend.Page{Place: place, Note: note}, query, visit)
}

// scanKeyInBulk is scanInBulk for a walk over one key. Its first call finds the key's node, and for
// most keys it is also the last. A longer walk starts again, on a connection of its own.
func scanKeyInBulk(ctx context.Context, s *session, query backend.Query, visit func(*backend.Page) bool) error {
	var start backend.Page
	mayLeave, hasLeft := query.Cursors != 1 && query.MostPages != 1, false
	err := scanInSteps(ctx, s, query, func(page *backend.Page) bool {
		isMigrating := s.pool.routes() && s.router.nodeFor(query.Words, query.Words[1]) != s.reached
		hasLeft = mayLeave && !page.Last && !isMigrating // Only steps can follow a key into a slot that is on its way.
		mayLeave, start.Note = false, page.Note
		return !hasLeft && visit(page)
	})
	if err != nil || !hasLeft {
		return err
	}
	pool := s.pool.sibling()
	defer pool.close()
	node, err := pool.connect(ctx, s.reached)
	if err != nil {
		return err
	}
	start.Place.Before = []backend.NodeState{node.state()}
	return walkNodes(ctx, s, pool, start, query, visit)
}

// walkNodes walks the nodes of start's place through pool, and gives start's note with the first page.
func walkNodes(ctx context.Context, s *session, pool *pool, start backend.Page, query backend.Query, visit func(*backend.Page) bool) error {
	place, note := start.Place, start.Note
	pool.observer.stalled = nil // The walkers wait while visit runs, so they must tell nobody.
	queue, stop := startWalkers(ctx, pool, place, query)
	defer stop()

	var lost error // the first node to have gone; the others are still walked
	shares := make([]float64, max(len(place.Nodes), 1))
	for remaining, calls := len(shares), 1; remaining > 0; calls++ {
		queue.letPagesGather(calls)
		result, err := awaitPage(ctx, queue.full, query.Stalled)
		if isConnectionError(err) {
			lost = cmp.Or(lost, err)
			remaining--
			continue
		}
		if err != nil {
			return err
		}
		page := &result.page
		shares[page.Node] = page.Share
		page.Share = mean(shares)
		if result.isOver {
			remaining--
			place.Done = min(place.Done+1, len(place.Nodes))
		}
		page.Place = place
		page.Note, note = note, ""
		if remaining == 0 && lost == nil {
			pool.observer.stalled = query.Stalled
			if query.InKey {
				lost = judgeKeyWalk(ctx, pool, pool.conns[place.Before[0].Addr], page)
			} else {
				lost = judgeWalk(ctx, pool, page, calls == 1 && query.Sample.Share == 0)
			}
			page.Last = lost == nil
		}
		if page.Last {
			s.pool.takeUnused(pool)
		}
		if !visit(page) {
			return nil
		}
		queue.recycle(result)
	}
	return lost
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// startWalkers starts a goroutine for each node. stop ends them all, and waits for that.
func startWalkers(ctx context.Context, pool *pool, place backend.Place, query backend.Query) (_ pageQueue, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	queue := newPageQueue(query)
	var walkers sync.WaitGroup
	for node, state := range place.Before[:max(len(place.Nodes), 1)] {
		w := &nodeWalker{conn: pool.conns[state.Addr], node: node, query: query, queue: queue}
		if !query.InKey && pool.isCluster() && mayKeepSlotInCursor(w.conn.server.software) {
			w.slots = slotsWalked(place, node)
		}
		walkers.Go(func() { w.walk(ctx) })
	}
	return queue, func() {
		cancel()
		walkers.Wait()
	}
}

// slotsWalked lists the slots whose keys a node has. If they are unknown, it lists all.
func slotsWalked(place backend.Place, node int) (slots []int) {
	state := place.Before[node]
	if state.Replica { // The primaries of replicas follow the walked nodes, in the same order.
		primary := max(len(place.Nodes), 1)
		for _, earlier := range place.Before[:node] {
			if earlier.Replica {
				primary++
			}
		}
		if primary < len(place.Before) {
			state = place.Before[primary]
		}
	}
	spans := state.Slots
	if len(spans) == 0 {
		spans = []string{fmt.Sprint("0-", backend.SlotCount-1)}
	}
	for _, span := range spans {
		first, last, ok := parseSpan(span)
		if !ok {
			continue
		}
		for slot := first; slot <= min(last, backend.SlotCount-1); slot++ {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	return slots
}
