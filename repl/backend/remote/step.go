package remote

import (
	"context"
	"errors"
	"slices"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A stepScan makes each call of an iteration only when its page is wanted, on one node after another.
type stepScan struct {
	session *session
	query   backend.Query
	started bool // a call has been made
	out     reply.Buffer
	page    backend.Page
}

func startsIteration(query backend.Query) bool {
	return query.From == nil && string(query.Words[query.CursorAt]) == "0"
}

// scanInSteps passes pages to visit, until the last or until visit returns false.
func scanInSteps(ctx context.Context, s *session, query backend.Query, visit func(*backend.Page) bool) error {
	query.Words = slices.Clone(query.Words)
	scan := stepScan{session: s, query: query}
	for !scan.page.Last {
		if ctx.Err() != nil {
			return contextError(ctx)
		}
		if err := scan.next(ctx); err != nil {
			return failScan(s, err)
		}
		if !visit(&scan.page) {
			break
		}
	}
	return nil
}

// failScan hangs up, unless err is about a reply that was read whole.
func failScan(s *session, err error) error {
	_, refused := errors.AsType[*backend.RefusedError](err)
	if refused || errors.Is(err, backend.ErrNotAPage) || errors.Is(err, errNoSlotMap) {
		return err
	}
	return s.fail(err)
}

// next makes one call, and fills in the page.
func (s *stepScan) next(ctx context.Context) error {
	if s.query.Purpose == backend.Look {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, peekTimeout)
		defer cancel()
	}
	page := &s.page
	isChecked := !s.started && startsIteration(s.query) && s.query.Purpose != backend.Look
	if !s.started {
		place, err := s.firstPlace(ctx, isChecked)
		if err != nil {
			return err
		}
		page.Place = place
		s.started = true
	}
	addr := ""
	if nodes := page.Place.Nodes; nodes != nil {
		page.Node = min(page.Place.Done, len(nodes)-1)
		addr = nodes[page.Node]
	}
	if err := s.session.do(ctx, addr, s.query.Words, &s.out); err != nil {
		return err
	}
	if err := page.Read(s.out.Reader()); err != nil {
		return err
	}
	s.query.Words[s.query.CursorAt] = []byte(page.Cursor)
	if page.Cursor == "0" && page.Place.Nodes != nil {
		page.Place.Done = page.Node + 1
	}
	page.Last = page.Cursor == "0" && page.Place.Done == len(page.Place.Nodes)

	if isChecked && page.Place.Nodes == nil {
		// One process must answer throughout. A key that leaves it and returns is hashed as before.
		from := s.reached()
		page.Place.Before = []backend.NodeState{{Addr: from.addr, Process: from.process}}
		return nil
	}
	return s.check(ctx)
}

// firstPlace finds the nodes to walk. It surveys them if the walk is to be checked.
func (s *stepScan) firstPlace(ctx context.Context, isChecked bool) (place backend.Place, err error) {
	router := s.session.router
	switch {
	case s.query.From != nil:
		return *s.query.From, nil
	case s.query.InKey || !router.pool.clustered:
		return place, nil
	case isChecked:
		place, err = surveyKeyspace(ctx, router)
	default:
		place.Nodes, err = router.listPrimaries(ctx)
	}
	if !errors.Is(err, errNoSlotMap) {
		return place, err
	}
	// Calls can still be made, though not a whole walk.
	home := router.pool.home
	place = backend.Place{Nodes: []string{home}}
	if isChecked {
		place.Doubt = "only " + home + " was walked: it would not list the cluster's nodes"
	}
	return place, nil
}

// check looks for a reason to doubt the walk: quickly after each call, and in full after the last.
func (s *stepScan) check(ctx context.Context) (err error) {
	page, place := &s.page, s.page.Place
	if place.Before != nil {
		from := s.reached()
		page.Doubt = doubtProcess(place.Before[page.Node], from.addr, from.process)
	}
	if page.Last && page.Doubt == "" {
		page.Doubt = place.Doubt
	}
	if page.Last && page.Doubt == "" && place.Before != nil {
		page.Doubt, err = doubtWalk(ctx, s.session.pool, place)
	}
	page.Last = page.Last || page.Doubt != ""
	return err
}

// reached returns the connection that gave the page.
func (s *stepScan) reached() *conn { return s.session.pool.conns[s.session.reached] }
