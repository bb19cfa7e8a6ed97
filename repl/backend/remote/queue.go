package remote

import (
	"cmp"
	"context"
	"time"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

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
	pages := min(names/query.Count(), cmp.Or(query.MostPages, mostQueuedPages), mostQueuedPages)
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
