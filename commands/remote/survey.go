package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A process identifies one run of a server. A cursor means nothing to any other, since each run
// hashes keys differently.
type process struct {
	id      string
	guessed bool // the server would not say, so id stands for the connection
}

func identify(ctx context.Context, to *conn) error {
	answer, err := to.ask(ctx, "INFO", "server")
	if err != nil {
		return err
	}
	to.process = process{id: infoField(answer.Text(), "run_id")}
	if to.process.id == "" {
		to.process = process{id: rand.Text(), guessed: true}
	}
	return nil
}

func infoField(info, name string) string {
	_, rest, _ := strings.Cut(info, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

// A Survey records the nodes that a walk is about to visit, so that Verify can tell afterwards
// whether SCAN's guarantees held across them.
//
// They hold if each node stayed the same process and no key went from one node to another. A
// failover or a finished migration changes a node's slots or, if it was undone meanwhile, raises its
// epoch; an unfinished migration is listed with the slots; and one that was called off still shows
// in the node's command counts.
type Survey struct {
	Nodes   []string // their addresses, in the order to walk them
	cluster bool     // they are a cluster's primaries
	states  []nodeState
}

type nodeState struct {
	process process
	// The rest is for a node of a cluster.
	primary    bool
	epoch      string
	slots      []string // ranges such as 0-5460, and [93->-ID] for a slot in migration
	migrations string   // how often it has run the commands that move keys
}

// Survey is to be called before a walk over the keyspace. For a single server it costs no round trip.
func (c *Client) Survey(ctx context.Context) (*Survey, error) {
	s := &Survey{Nodes: []string{c.home}, cluster: c.clustered}
	if s.cluster {
		if err := c.loadSlots(ctx, c.home); err != nil {
			return nil, c.failUnlessRefused(err)
		}
		if s.Nodes = c.primaries; len(s.Nodes) == 0 {
			return nil, fmt.Errorf("%w: none serves a slot", ErrNoSlotMap)
		}
	}
	for _, addr := range s.Nodes {
		state, err := c.inspect(ctx, addr, s.cluster)
		if err != nil {
			return nil, c.failUnlessRefused(err)
		}
		s.states = append(s.states, state)
	}
	return s, nil
}

// SurveyReached is Survey for a walk that one process must answer throughout, as one over a key is.
// It is called after the first call. A key that leaves and returns is hashed as before.
func (c *Client) SurveyReached() *Survey {
	return &Survey{Nodes: []string{c.reached}, states: []nodeState{{process: c.conns[c.reached].process}}}
}

func (c *Client) failUnlessRefused(err error) error {
	if errors.Is(err, ErrNoSlotMap) {
		return err
	}
	return c.fail(err)
}

func (c *Client) inspect(ctx context.Context, addr string, inCluster bool) (nodeState, error) {
	to, err := c.connect(ctx, addr)
	if err != nil {
		return nodeState{}, err
	}
	state := nodeState{process: to.process}
	if !inCluster {
		return state, nil
	}
	nodes, err := to.ask(ctx, "CLUSTER", "NODES")
	if err != nil {
		return state, err
	}
	if !state.readOwnLine(nodes.Text()) {
		return state, fmt.Errorf("%w: %w", ErrNoSlotMap, refusal("CLUSTER NODES", nodes))
	}
	counts, err := to.ask(ctx, "INFO", "commandstats")
	if err != nil {
		return state, err
	}
	for _, name := range []string{"cluster|setslot", "restore-asking"} {
		calls, _, _ := strings.Cut(infoField(counts.Text(), "cmdstat_"+name), ",")
		state.migrations += calls + " "
	}
	return state, nil
}

// readOwnLine reads what a node says of itself in CLUSTER NODES. Of others it may be out of date.
func (s *nodeState) readOwnLine(nodes string) (found bool) {
	const flags, epoch, firstSlot = 2, 6, 8
	for line := range strings.Lines(nodes) {
		if fields := strings.Fields(line); len(fields) >= firstSlot && strings.Contains(fields[flags], "myself") {
			s.primary, s.epoch, s.slots = strings.Contains(fields[flags], "master"), fields[epoch], fields[firstSlot:]
			return true
		}
	}
	return false
}

// A DisturbedError says why a walk may have missed keys.
type DisturbedError struct{ Reason string }

func (e *DisturbedError) Error() string { return e.Reason }

func disturbed(format, addr string) error { return &DisturbedError{fmt.Sprintf(format, addr)} }

// Verify returns nil if nothing since the survey can have made a walk miss keys. Otherwise it
// returns a DisturbedError, or the error that kept it from finding out.
func (c *Client) Verify(ctx context.Context, s *Survey) error {
	served := 0
	for i, addr := range s.Nodes {
		now, err := c.inspect(ctx, addr, s.cluster)
		if err != nil {
			return c.failUnlessRefused(err)
		}
		if err := now.compare(s.states[i], addr); err != nil {
			return err
		}
		if slices.ContainsFunc(now.slots, func(span string) bool { return span[0] == '[' }) {
			return disturbed("a slot of %s is being migrated", addr)
		}
		served += countSlots(now.slots)
	}
	if s.cluster && served != slotCount {
		return &DisturbedError{fmt.Sprintf("the primaries that were walked serve %d of the %d slots", served, slotCount)}
	}
	return nil
}

// VerifyReached is the part of Verify that costs no round trip: that the last reply came from the
// same process as the surveyed node with this index.
func (c *Client) VerifyReached(s *Survey, node int) error {
	now, then := c.conns[c.reached].process, s.states[node].process
	if now != then && c.reached != s.Nodes[node] {
		return disturbed("the key moved to %s", c.reached)
	}
	return now.compare(then, c.reached)
}

func (p process) compare(then process, addr string) error {
	switch {
	case p == then:
		return nil
	case p.guessed || then.guessed:
		return disturbed("the connection to %s was lost, and without INFO a restart cannot be ruled out", addr)
	}
	return disturbed("the server at %s restarted or was replaced", addr)
}

func (s *nodeState) compare(then nodeState, addr string) error {
	switch err := s.process.compare(then.process, addr); {
	case err != nil:
		return err
	case s.primary != then.primary:
		return disturbed("%s failed over", addr)
	case !slices.Equal(s.slots, then.slots), s.migrations != then.migrations:
		return disturbed("slots moved to or from %s", addr)
	case s.epoch != then.epoch:
		return disturbed("%s took part in a failover or a slot migration", addr)
	}
	return nil
}

func countSlots(spans []string) (n int) {
	for _, span := range spans {
		from, to, isRange := strings.Cut(span, "-")
		first, _ := strconv.Atoi(from)
		if last, _ := strconv.Atoi(to); isRange {
			n += last - first
		}
		n++
	}
	return n
}
