package remote

import (
	"context"
	"errors"
	"slices"

	"scansh/commands/reply"
	"scansh/repl/backend"
	"scansh/repl/backend/stretch"
)

// A stepScan makes each call of an iteration only when its page is wanted, on one node after another.
type stepScan struct {
	session *session
	query   backend.Query
	calls   int
	isNew   bool // the first call opens a walk that is to be checked
	guard   repeatGuard
	out     reply.Buffer
	page    backend.Page
}

func startsIteration(query backend.Query) bool {
	return query.From == nil && string(query.Words[query.CursorAt]) == "0"
}

// isClusterScan reports whether the cluster itself leads a walk from node to node: the cursor holds
// a hash tag, and so is routed like a key.
func isClusterScan(query backend.Query) bool { return is(query.Words[0], "clusterscan") }

// scanInSteps passes pages to visit, until the last or until visit returns false.
func scanInSteps(ctx context.Context, s *session, query backend.Query, visit func(*backend.Page) bool) error {
	query.Words = slices.Clone(query.Words)
	scan := stepScan{session: s, query: query, isNew: startsIteration(query) && query.Purpose != backend.Look}
	for !scan.page.Last {
		if ctx.Err() != nil {
			return backend.Ended(ctx)
		}
		if s.tx.open {
			return &unscannableError{"a scan cannot go on inside MULTI"}
		}
		*s.pool.observer = observer{stalled: query.Stalled}
		err := scan.next(ctx)
		*s.pool.observer = observer{}
		if err != nil {
			return failUnlessInStep(s, err)
		}
		if !visit(&scan.page) {
			break
		}
	}
	return nil
}

// next makes one call, and fills in the page.
func (s *stepScan) next(ctx context.Context) error {
	if s.query.Purpose == backend.Look {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, peekTimeout)
		defer cancel()
	}
	page := &s.page
	page.Note = ""
	if s.calls == 0 {
		if err := s.findFirstPlace(ctx); err != nil {
			return err
		}
	}
	addr := ""
	if nodes := page.Place.Nodes; nodes != nil {
		page.Node = min(page.Place.Done, len(nodes)-1)
		addr = nodes[page.Node]
	}
	if err := s.session.do(ctx, addr, s.query.Words, &s.out); err != nil {
		return err
	}
	s.calls++
	if err := page.Read(s.out.Reader()); err != nil {
		return err
	}
	if err := s.guard.check(page); err != nil {
		return err
	}
	s.query.Words[s.query.CursorAt] = []byte(page.Cursor)
	if page.Cursor == "0" && page.Place.Nodes != nil {
		page.Place.Done = page.Node + 1
	}
	page.Last = page.Cursor == "0" && page.Place.Done == len(page.Place.Nodes)

	page.InSlot = s.slotPosition()
	if !s.session.pool.isCluster() || s.query.InKey {
		page.Share = new(stretch.Line).Share(page.Cursor)
	}

	err := s.check(ctx)
	page.Last = page.Last || page.Doubt != ""
	return err
}

// findFirstPlace finds the nodes to walk. It surveys them if the walk is to be checked.
func (s *stepScan) findFirstPlace(ctx context.Context) (err error) {
	page, router := &s.page, s.session.router
	pool := router.pool
	switch {
	case s.query.From != nil:
		page.Place = *s.query.From
	case isClusterScan(s.query):
		err = s.surveyForClusterScan(ctx)
	case s.query.InKey:
	case s.isNew:
		if err := probeWithReads(ctx, pool, s.query); err != nil {
			return err
		}
		page.Place, page.Note, err = surveyKeyspace(ctx, router)
	case pool.routes() && s.query.Purpose == backend.Look:
		page.Place.Nodes, err = router.listPrimaries(ctx)
	case pool.routes(): // The cursor most likely came from the node on which a new walk would start.
		page.Place, _, err = surveyKeyspace(ctx, router)
		page.Place = backend.Place{Nodes: page.Place.Nodes}
	}
	if !errors.Is(err, errNoSlotMap) {
		return err
	}
	// Calls can still be made, though not a whole walk.
	page.Place = backend.Place{Nodes: []string{pool.home}}
	if s.isNew {
		page.Place.Doubt = "only " + pool.home + " was walked: it would not list the cluster's nodes; --one-node asks for no more"
	}
	return nil
}

func (s *stepScan) surveyForClusterScan(ctx context.Context) error {
	if !s.isNew || !s.session.pool.routes() {
		return nil
	}
	place, _, err := surveyKeyspace(ctx, s.session.router)
	if errors.Is(err, errNoSlotMap) {
		return nil
	}
	s.page.Place.Before = place.Before
	return err
}

// check looks for a reason to doubt the walk: quickly after each call, and in full after the last.
func (s *stepScan) check(ctx context.Context) error {
	page, pool := &s.page, s.session.pool
	from := pool.conns[s.session.reached]
	isFirst := s.isNew && s.calls == 1
	switch {
	case isClusterScan(s.query) && page.Last && page.Place.Before != nil:
		return judgeClusterScan(ctx, s.session.router, page)
	case isClusterScan(s.query):
		return nil
	case s.query.InKey && isFirst:
		return s.openKeyWalk(ctx, from)
	case page.Place.Before != nil:
		page.Doubt = doubtServer(pool, page.Place.Before[page.Node], from.state())
	}
	switch {
	case !page.Last || page.Doubt != "":
		return nil
	case !s.query.InKey:
		return judgeWalk(ctx, pool, page, isFirst)
	case page.Place.Before != nil:
		return judgeKeyWalk(ctx, pool, from, page)
	}
	return nil
}

// openKeyWalk notes who answered the first call over a key, which was not known before the call.
func (s *stepScan) openKeyWalk(ctx context.Context, from *conn) error {
	page, pool := &s.page, s.session.pool
	known := from.server.process
	// Most walks over a key are one call, for which only a replica's state matters.
	if !page.Last || from.server.replica {
		if err := from.identify(ctx); err != nil {
			return err
		}
		pool.learnFrom(from)
	}
	now := from.state()
	page.Place.Before = []backend.NodeState{now}
	if page.Last {
		page.Stale = now.Stale
	}
	switch {
	case now.Unsynced:
		page.Doubt = doubtUnsynced(now.Addr, now.Process)
	case now.Process != known && !page.Last:
		page.Doubt = "the server at " + now.Addr + " was replaced, perhaps after this call"
	case !pool.routes():
		page.Note = scanNote(pool)
	}
	return nil
}
