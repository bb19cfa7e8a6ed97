package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"scansh/repl/backend"
)

// SCAN's guarantees hold across a walk if each node had all its data and stayed the same process in
// the same role, and no key went from one node to another. So the nodes are surveyed before a walk,
// and again after it.
//
// A failover or a finished migration changes a node's slots or, if it was undone meanwhile, raises
// its epoch. An unfinished migration is listed with the slots. One that was called off still shows
// in the node's command counts.

// judgeWalk completes the last page of a walk over the keyspace: it says why keys may have been
// missed, if they may, and what could not be checked.
func judgeWalk(ctx context.Context, p *pool, page *backend.Page, isOnlyCall bool) (err error) {
	place := page.Place
	for _, before := range place.Before {
		page.Stale = cmp.Or(page.Stale, before.Stale)
	}
	page.Doubt = place.Doubt
	if place.Before != nil {
		page.Doubt = cmp.Or(page.Doubt, doubtAlone(p))
	}
	switch {
	case page.Doubt != "" || place.Before == nil:
		return nil
	case isOnlyCall && !p.isCluster(): // Nothing can come between one call and itself.
		page.Doubt = doubtNode(place.Before[0], place.Before[0])
		return nil
	}
	now, err := resurvey(ctx, p, place)
	if err != nil {
		return err
	}
	served := 0
	for _, before := range place.Before {
		after, found := now[before.Addr]
		if !found {
			page.Doubt = doubtPrimary(p.home)
			return nil
		}
		page.Doubt = cmp.Or(page.Doubt, doubtNode(before, after))
		page.Stale = cmp.Or(page.Stale, after.Stale)
		served += countSlotsBelow(after.Slots, backend.SlotCount)
	}
	if page.Doubt == "" && place.Nodes != nil && served != backend.SlotCount {
		page.Doubt = fmt.Sprintf("the primaries that were walked serve %d of the %d slots", served, backend.SlotCount)
	}
	return finishJudging(ctx, p, page)
}

// doubtAlone says why a server that was walked on its own may not have all the keys.
func doubtAlone(p *pool) string {
	switch {
	case p.isCluster() || p.options.OneNode:
		return ""
	case p.redirected.Load():
		return p.home + " has redirected a command, so it is one node of a cluster (--one-node asks for no more)"
	case p.server.mode == "":
		return p.home + " does not tell whether it is one node of a cluster (--one-node asks for no more)"
	}
	return ""
}

// judgeKeyWalk is judgeWalk for a walk over one key, which needs only that one process answers
// throughout. A key that leaves it and returns is hashed as before.
func judgeKeyWalk(ctx context.Context, p *pool, from *conn, page *backend.Page) error {
	if err := from.identify(ctx); err != nil {
		return err
	}
	p.learnFrom(from)
	before, after := page.Place.Before[0], from.state()
	page.Stale = cmp.Or(before.Stale, after.Stale)
	page.Doubt = doubtServer(p, before, after)
	return finishJudging(ctx, p, page)
}

// finishJudging is for a walk that has raised no doubt so far. It notes what could not be checked,
// and asks any Sentinel, which demotes a primary only some time after replacing it.
func finishJudging(ctx context.Context, p *pool, page *backend.Page) error {
	if page.Doubt != "" {
		return nil
	}
	walked := page.Place.Before[0]
	if walked.Process.Guessed {
		page.Note = joinNotes(page.Note, uncheckedNote(walked.Addr))
	}
	if p.options.Sentinel == "" {
		return nil
	}
	primary, err := p.askSentinel(ctx)
	if err == nil && primary != walked.Addr {
		page.Doubt = doubtPrimary(primary)
		p.home = primary // or the next walk would meet the same doubt
	}
	return err
}

// judgeClusterScan is judgeWalk for CLUSTERSCAN. That starts a slot again on a new owner, so it
// survives a failover. It does not see the keys that have left a slot which is being migrated.
func judgeClusterScan(ctx context.Context, r *router, page *backend.Page) error {
	now, _, err := surveyKeyspace(ctx, r)
	if err != nil && !errors.Is(err, errNoSlotMap) {
		return err
	}
	for _, before := range page.Place.Before {
		page.Doubt = cmp.Or(page.Doubt, doubtMigration(before))
		for _, after := range now.Before {
			page.Doubt = cmp.Or(page.Doubt, doubtMigration(after))
			if after.Process == before.Process && after.Migrations != before.Migrations {
				page.Doubt = cmp.Or(page.Doubt, "slots moved to or from "+after.Addr)
			}
		}
	}
	return nil
}

// resurvey returns the present state of a walk's nodes. It lacks a primary that a Sentinel has replaced.
func resurvey(ctx context.Context, p *pool, place backend.Place) (map[string]backend.NodeState, error) {
	var addrs []string
	for _, before := range place.Before {
		if _, err := p.connect(ctx, before.Addr); err != nil {
			return nil, err
		}
		addrs = append(addrs, before.Addr)
	}
	return inspectAll(ctx, p, addrs, askAfresh)
}

// doubtServer says why a reply from a server as it is now cannot be trusted to go on with a walk.
func doubtServer(p *pool, before, now backend.NodeState) string {
	switch {
	case now.Process == before.Process || now.Addr == before.Addr:
		return doubtProcess(before, now)
	case p.options.Sentinel != "":
		return doubtPrimary(now.Addr)
	}
	return "the key moved to " + now.Addr
}

func doubtPrimary(primary string) string { return "the Sentinel has failed over to " + primary }

func doubtProcess(before, now backend.NodeState) string {
	switch addr := now.Addr; {
	case now.Process.Guessed && !before.Process.Guessed:
		return addr + " no longer answers INFO, so a restart cannot be ruled out"
	case now.Process != before.Process && before.Process.Guessed:
		return "the connection to " + addr + " was lost, and without INFO a restart cannot be ruled out"
	case now.Process != before.Process:
		return "the server at " + addr + " restarted or was replaced"
	case now.Replica != before.Replica:
		return addr + " failed over"
	}
	return ""
}

func doubtNode(before, now backend.NodeState) string {
	if doubt := doubtProcess(before, now); doubt != "" {
		return doubt
	}
	switch addr := now.Addr; {
	case before.Unsynced || now.Unsynced:
		return doubtUnsynced(addr, now.Process)
	case !slices.Equal(now.Slots, before.Slots), now.Migrations != before.Migrations:
		return "slots moved to or from " + addr
	case now.Epoch != before.Epoch:
		return addr + " took part in a failover or a slot migration"
	case now.Promotion != before.Promotion && now.Promotion != "" && !now.Replica:
		return addr + " failed over and back"
	}
	return doubtMigration(now)
}

func doubtUnsynced(addr string, process backend.Process) string {
	if process.Guessed {
		return addr + " is a replica with no keys, and without INFO it cannot be known to have synced"
	}
	return addr + " is a replica that has not synced yet: its link to its primary is down"
}

func doubtMigration(state backend.NodeState) string {
	if slices.ContainsFunc(state.Slots, func(span string) bool { return span[0] == '[' }) {
		return "a slot of " + state.Addr + " is being migrated"
	}
	return ""
}
