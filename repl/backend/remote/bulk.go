package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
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
			lost = judgeWalk(ctx, pool, page, calls == 1 && query.Sample.Share == 0)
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

// awaitPage returns the next page of any node.
func awaitPage(ctx context.Context, results <-chan *bulkResult, stalled func()) (*bulkResult, error) {
	var late <-chan time.Time
	if stalled != nil {
		late = time.After(stallNotice)
	}
	for ctx.Err() == nil {
		select {
		case result := <-results:
			return result, result.err
		case <-late:
			stalled()
		case <-ctx.Done():
		}
	}
	return nil, backend.Ended(ctx)
}

// A bulkResult is a node's next page, or why it has none.
type bulkResult struct {
	page   backend.Page // whose Share is of its own node
	isOver bool         // the node has no more
	err    error
	reply  reply.Buffer // holds the page
}

// A pageQueue carries pages from the walkers, and their memory back.
type pageQueue struct {
	full, spare chan *bulkResult
}

const mostQueuedPages = 256

// newPageQueue has room for the names that a job looks up at once, so the scan goes on meanwhile.
func newPageQueue(query backend.Query) pageQueue {
	const names = 32_768
	pages := min(names/query.Count(), mostQueuedPages)
	if query.Cursors == 1 {
		pages = 0
	}
	return pageQueue{full: make(chan *bulkResult, pages), spare: make(chan *bulkResult, pages+2)}
}

// letPagesGather waits a moment in a long scan of small pages. Waking this goroutine for each one
// would cost the walker more than the page does.
func (q pageQueue) letPagesGather(calls int) {
	if cap(q.full) == mostQueuedPages && calls > mostQueuedPages && len(q.full) == 0 {
		time.Sleep(4 * time.Millisecond)
	}
}

func (q pageQueue) blank(node int) *bulkResult {
	select {
	case r := <-q.spare:
		*r = bulkResult{page: backend.Page{Node: node}, reply: r.reply}
		return r
	default:
		return &bulkResult{page: backend.Page{Node: node}}
	}
}

func (q pageQueue) recycle(r *bulkResult) {
	select {
	case q.spare <- r:
	default:
	}
}

// startWalkers starts a goroutine for each node. stop ends them all, and waits for that.
func startWalkers(ctx context.Context, pool *pool, place backend.Place, query backend.Query) (_ pageQueue, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	queue := newPageQueue(query)
	var walkers sync.WaitGroup
	for node, state := range place.Before[:max(len(place.Nodes), 1)] {
		w := &nodeWalker{conn: pool.conns[state.Addr], node: node, query: query, queue: queue}
		if pool.isCluster() && mayKeepSlotInCursor(w.conn.server.software) {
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
