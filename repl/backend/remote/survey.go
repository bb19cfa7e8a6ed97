package remote

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/repl/backend"
)

// SCAN's guarantees hold across a walk if each node stayed the same process, and no key went from
// one node to another. So the nodes are surveyed before a walk, and again after it.
//
// A failover or a finished migration changes a node's slots or, if it was undone meanwhile, raises
// its epoch. An unfinished migration is listed with the slots. One that was called off still shows
// in the node's command counts.

// surveyKeyspace returns the place at which a walk over the keyspace starts.
func surveyKeyspace(ctx context.Context, r *router) (place backend.Place, err error) {
	addrs := []string{r.pool.home}
	if r.pool.clustered {
		if err := r.loadSlots(ctx, r.pool.home); err != nil {
			return place, err
		}
		addrs = r.primaries
		place.Nodes = addrs
	}
	for _, addr := range addrs {
		state, err := inspect(ctx, r.pool, addr, place.Nodes != nil)
		if err != nil {
			return place, err
		}
		place.Before = append(place.Before, state)
	}
	return place, nil
}

func inspect(ctx context.Context, pool *pool, addr string, inCluster bool) (state backend.NodeState, err error) {
	to, err := pool.connect(ctx, addr)
	if err != nil {
		return state, err
	}
	state = backend.NodeState{Addr: addr, Process: to.process}
	if !inCluster {
		return state, nil
	}
	nodes, err := to.ask(ctx, "CLUSTER", "NODES")
	if err != nil {
		return state, err
	}
	if !readOwnLine(nodes.Text(), &state) {
		return state, fmt.Errorf("%w: %w", errNoSlotMap, refusal("CLUSTER NODES", nodes))
	}
	counts, err := to.ask(ctx, "INFO", "commandstats")
	if err != nil {
		return state, err
	}
	for _, name := range []string{"cluster|setslot", "restore-asking"} {
		calls, _, _ := strings.Cut(infoField(counts.Text(), "cmdstat_"+name), ",")
		state.Migrations += calls + " "
	}
	return state, nil
}

// readOwnLine reads what a node says of itself in CLUSTER NODES. Of others it may be out of date.
func readOwnLine(nodes string, state *backend.NodeState) (found bool) {
	const flags, epoch, firstSlot = 2, 6, 8
	for line := range strings.Lines(nodes) {
		fields := strings.Fields(line)
		if len(fields) >= firstSlot && strings.Contains(fields[flags], "myself") {
			state.Replica = !strings.Contains(fields[flags], "master")
			state.Epoch = fields[epoch]
			state.Slots = fields[firstSlot:]
			return true
		}
	}
	return false
}

// doubtWalk surveys the nodes again, and says why a finished walk may have missed keys, if it may.
func doubtWalk(ctx context.Context, pool *pool, place backend.Place) (doubt string, err error) {
	inCluster := place.Nodes != nil
	served := 0
	for _, before := range place.Before {
		now, err := inspect(ctx, pool, before.Addr, inCluster)
		if err != nil {
			return "", err
		}
		if doubt := doubtNode(before, now); doubt != "" {
			return doubt, nil
		}
		served += countSlots(now.Slots)
	}
	if inCluster && served != slotCount {
		return fmt.Sprintf("the primaries that were walked serve %d of the %d slots", served, slotCount), nil
	}
	return "", nil
}

func doubtNode(before, now backend.NodeState) string {
	switch {
	case now.Process != before.Process:
		return doubtProcess(before, now.Addr, now.Process)
	case now.Replica != before.Replica:
		return now.Addr + " failed over"
	case !slices.Equal(now.Slots, before.Slots), now.Migrations != before.Migrations:
		return "slots moved to or from " + now.Addr
	case now.Epoch != before.Epoch:
		return now.Addr + " took part in a failover or a slot migration"
	case slices.ContainsFunc(now.Slots, func(span string) bool { return span[0] == '[' }):
		return "a slot of " + now.Addr + " is being migrated"
	}
	return ""
}

// doubtProcess says why a reply from a process at addr cannot be trusted to go on with a walk.
func doubtProcess(before backend.NodeState, addr string, now backend.Process) string {
	switch {
	case now == before.Process:
		return ""
	case addr != before.Addr:
		return "the key moved to " + addr
	case now.Guessed || before.Process.Guessed:
		return "the connection to " + addr + " was lost, and without INFO a restart cannot be ruled out"
	}
	return "the server at " + addr + " restarted or was replaced"
}

func countSlots(spans []string) (n int) {
	for _, span := range spans {
		from, to, isRange := strings.Cut(span, "-")
		if isRange {
			first, _ := strconv.Atoi(from)
			last, _ := strconv.Atoi(to)
			n += last - first
		}
		n++
	}
	return n
}
