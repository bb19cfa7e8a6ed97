package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"scansh/repl/backend"
)

// surveyKeyspace chooses the nodes for a walk over the keyspace, and notes their state. Place.Before
// starts with those to walk. Any after them are the primaries whose replicas stand in for them.
func surveyKeyspace(ctx context.Context, r *router) (place backend.Place, note string, err error) {
	if !r.pool.routes() {
		return surveyHome(ctx, r.pool)
	}
	if err := r.loadSlots(ctx, r.pool.home); err != nil {
		return place, "", err
	}
	addrs := r.primaries
	if r.pool.options.Replicas {
		addrs = r.nodes
	}
	unreachable := r.pool.connectAll(ctx, addrs)
	if ctx.Err() != nil {
		return place, "", backend.Ended(ctx)
	}
	states, err := inspectAll(ctx, r.pool, addrs, reuseRecent)
	if err != nil {
		return place, "", err
	}

	note = scanNote(r.pool)
	var spared []backend.NodeState
	for _, primary := range r.primaries {
		if err := unreachable[primary]; err != nil {
			place.Doubt = cmp.Or(place.Doubt, "a primary was left out: "+err.Error())
			continue
		}
		walked := primary
		if r.pool.options.Replicas {
			walked = cmp.Or(chooseReplica(r, primary), primary)
		}
		if walked != primary {
			spared = append(spared, states[primary])
		} else if r.pool.options.Replicas {
			note = joinNotes(note, primary+" has no replica that is known to be in sync, so it is scanned itself.")
		}
		place.Nodes = append(place.Nodes, walked)
		place.Before = append(place.Before, states[walked])
	}
	if len(place.Nodes) == 0 {
		return place, "", unreachable[r.primaries[0]]
	}
	place.Before = append(place.Before, spared...)
	return place, note, nil
}

// chooseReplica returns a replica of a primary that says it is in sync, or "" if there is none.
// It prefers the one that was dialled.
func chooseReplica(r *router, primary string) (chosen string) {
	for _, addr := range r.replicas[primary] {
		c := r.pool.conns[addr]
		isFit := c != nil && c.server.replica && c.server.link == "up"
		if isFit && (chosen == "" || addr == r.pool.home) {
			chosen = addr
		}
	}
	return chosen
}

// surveyHome is surveyKeyspace for a single server.
func surveyHome(ctx context.Context, p *pool) (place backend.Place, note string, err error) {
	home, err := p.connect(ctx, p.home)
	if err != nil {
		return place, "", err
	}
	if p.server.mode == "sentinel" {
		return place, "", &unscannableError{sentinelAdvice(p.home, p.server)}
	}
	states, err := inspectAll(ctx, p, []string{home.addr}, reuseRecent)
	if err != nil {
		return place, "", err
	}
	place.Before = []backend.NodeState{states[home.addr]}
	return place, scanNote(p), nil
}

// Whether inspectAll may take a server's identity from a moment ago. Before a walk that is safe,
// since any change in between only raises a doubt.
const (
	reuseRecent = true
	askAfresh   = false
)

// inspectAll returns the state of those nodes to which the pool has a connection, by address.
func inspectAll(ctx context.Context, p *pool, addrs []string, mayReuse bool) (map[string]backend.NodeState, error) {
	var conns []*conn
	for _, addr := range addrs {
		if c := p.conns[addr]; c != nil {
			conns = append(conns, c)
		}
	}
	found := make([]backend.NodeState, len(conns))
	var inspections errgroup.Group
	for i, c := range conns {
		inspections.Go(func() (err error) {
			found[i], err = inspect(ctx, p, c, mayReuse)
			return err
		})
	}
	if err := inspections.Wait(); err != nil {
		return nil, err
	}
	states := map[string]backend.NodeState{}
	for i, c := range conns {
		p.learnFrom(c)
		states[c.addr] = found[i]
	}
	return states, nil
}

func inspect(ctx context.Context, p *pool, c *conn, mayReuse bool) (backend.NodeState, error) {
	isRecent := !c.used && time.Since(c.server.asked) < time.Second
	if !mayReuse || !isRecent {
		if err := c.identify(ctx); err != nil {
			return backend.NodeState{}, err
		}
	}
	state := c.state()
	if !p.isCluster() {
		return state, nil
	}
	err := inspectSlots(ctx, c, &state)
	if errors.Is(err, errNoSlotMap) && !p.routes() {
		return state, nil // One node can be walked without them.
	}
	return state, err
}

// state returns what was last seen of the server, leaving out what concerns a cluster.
func (c *conn) state() backend.NodeState {
	server := c.server
	return backend.NodeState{
		Addr:      c.addr,
		Process:   server.process,
		Replica:   server.replica,
		Unsynced:  server.unsynced,
		Stale:     staleness(c.addr, server),
		Promotion: server.promotion,
	}
}

func inspectSlots(ctx context.Context, c *conn, state *backend.NodeState) error {
	nodes, err := c.ask(ctx, "CLUSTER", "NODES")
	if err != nil {
		return err
	}
	if !readOwnLine(nodes.Text(), state) {
		return noSlotMap(refusal("CLUSTER NODES", nodes))
	}
	counts, err := c.ask(ctx, "INFO", "commandstats")
	if err != nil {
		return err
	}
	for _, name := range []string{"cluster|setslot", "restore-asking"} {
		calls, _, _ := strings.Cut(infoField(counts.Text(), "cmdstat_"+name), ",")
		state.Migrations += calls + " "
	}
	return nil
}

// readOwnLine reads what a node says of itself in CLUSTER NODES. Of others it may be out of date.
func readOwnLine(nodes string, state *backend.NodeState) (found bool) {
	const flags, primaryID, epoch, firstSlot = 2, 3, 6, 8
	for line := range strings.Lines(nodes) {
		fields := strings.Fields(line)
		if len(fields) < firstSlot || !slices.Contains(strings.Split(fields[flags], ","), "myself") {
			continue
		}
		state.Replica = !strings.Contains(fields[flags], "master")
		state.Slots = fields[firstSlot:]
		state.Epoch = fields[epoch]
		if state.Replica { // Its epoch is hearsay about its primary's.
			state.Epoch = fields[primaryID]
		}
		return true
	}
	return false
}

// An unscannableError says why a scan cannot be made here. The connections are still in step.
type unscannableError struct{ reason string }

func (e *unscannableError) Error() string { return e.reason }

// errNoSlotMap marks a refusal to tell how a cluster is laid out, as ACL rules can cause.
var errNoSlotMap = errors.New("cannot list the cluster's nodes")

func noSlotMap(cause error) error {
	return fmt.Errorf("%w: %w; --one-node talks only to the one that was dialled", errNoSlotMap, cause)
}
