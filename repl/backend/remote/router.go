package remote

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"

	"scansh/commands"
	"scansh/repl/backend"
)

// A router knows where a cluster's keys live. It only saves round trips: a node that is sent
// another's key says so.
type router struct {
	pool *pool

	homeID    string
	primaries []string            // those that serve slots, the dialled one first
	replicas  map[string][]string // by primary
	nodes     []string            // replicas too, to ask when a primary has gone
	owners    []string            // the primary for each slot; nil until loaded, empty where unknown

	prefersReplicas bool
	standIns        map[string]string // the replica to read from, by primary; nil until they are chosen

	commands map[string]commandInfo // by lower-case name
}

func newRouter(pool *pool) *router { return &router{pool: pool, commands: map[string]commandInfo{}} }

// sibling returns a router for another pool, which starts out knowing the same nodes.
func (r *router) sibling(pool *pool) *router {
	other := newRouter(pool)
	other.homeID = r.homeID
	other.nodes = r.nodes
	return other
}

// route returns the connection to the node that has a command's key, or else to the dialled one.
func (r *router) route(ctx context.Context, words [][]byte) (*conn, error) {
	info, err := r.describe(ctx, words)
	if err != nil {
		return nil, err
	}
	key, ok := info.key(words)
	if !ok {
		return r.pool.connect(ctx, r.pool.home)
	}
	if r.owners == nil {
		if err := r.loadSlots(ctx, r.pool.home); err != nil && !errors.Is(err, errNoSlotMap) {
			return nil, err
		}
	}
	if r.prefersReplicas && r.standIns == nil {
		if err := r.chooseStandIns(ctx); err != nil {
			return nil, err
		}
	}
	return r.pool.connect(ctx, cmp.Or(r.nodeFor(words, key), r.pool.home))
}

func (r *router) chooseStandIns(ctx context.Context) error {
	r.pool.connectAll(ctx, r.nodes) // One that cannot be reached is not chosen.
	if _, err := inspectAll(ctx, r.pool, r.nodes, reuseRecent); err != nil {
		return err
	}
	r.standIns = map[string]string{}
	for _, primary := range r.primaries {
		r.standIns[primary] = cmp.Or(chooseReplica(r, primary), primary)
	}
	return nil
}

// nodeFor returns the address to which a command for a key goes, or "" if that is not known.
func (r *router) nodeFor(words [][]byte, key []byte) string {
	if r.prefersReplicas && !is(words[0], "object") { // A replica counts only its own reads.
		return r.standIns[r.owner(key)]
	}
	return r.owner(key)
}

// owner returns the address of the primary that has a key, or "" if that is not known.
func (r *router) owner(key []byte) string {
	if r.owners == nil {
		return ""
	}
	return r.owners[backend.SlotOf(key)]
}

// anyNode returns a connection to the preferred node or, if that has gone, to another.
func (r *router) anyNode(ctx context.Context, preferred string) (*conn, error) {
	to, err := r.pool.connect(ctx, preferred)
	if err == nil {
		return to, nil
	}
	for _, addr := range r.nodes {
		if addr != preferred && ctx.Err() == nil {
			if to, err := r.pool.connect(ctx, addr); err == nil {
				return to, nil
			}
		}
	}
	return nil, err
}

// described is describe for when there is no time to ask.
func (r *router) described(words [][]byte) (info commandInfo, known bool) {
	if at, known := commands.RoutingWord(words); known {
		return commandInfo{firstKey: at, blocks: mayBlock(words)}, true
	}
	var room [32]byte
	info, known = r.commands[string(appendLower(room[:0], words[0]))]
	return info.of(words), known
}

// describe finds what routing needs to know of a command: in our own table, or else by asking the
// server, once.
func (r *router) describe(ctx context.Context, words [][]byte) (commandInfo, error) {
	info, known := r.described(words)
	if known {
		return info, nil
	}
	to, err := r.anyNode(ctx, r.pool.home)
	if err != nil {
		return info, err
	}
	answer, err := to.ask(ctx, "COMMAND", "INFO", string(words[0]))
	if err != nil {
		return info, err
	}
	if entries := answer.Values(); len(entries) == 1 {
		info = parseCommandInfo(entries[0])
	} else {
		info = commandInfo{keysVary: true} // The server will not say, and most commands have keys somewhere.
	}
	r.commands[string(appendLower(nil, words[0]))] = info
	return info.of(words), nil
}

// listPrimaries returns the addresses of the primaries as last seen.
func (r *router) listPrimaries(ctx context.Context) ([]string, error) {
	if r.owners != nil && r.primaries != nil {
		return r.primaries, nil
	}
	err := r.loadSlots(ctx, r.pool.home)
	return r.primaries, err
}

// loadSlots reads the slot map, from the preferred node if it can be reached.
func (r *router) loadSlots(ctx context.Context, preferred string) error {
	from, err := r.anyNode(ctx, preferred)
	if err != nil {
		return err
	}
	answer, err := from.ask(ctx, "CLUSTER", "SLOTS")
	if err != nil {
		return err
	}
	r.owners, r.standIns = make([]string, backend.SlotCount), nil
	if answer.IsError() {
		return noSlotMap(refusal("CLUSTER SLOTS", answer))
	}
	ranges, ok := parseSlotRanges(answer)
	if !ok {
		return noSlotMap(errors.New("the reply to CLUSTER SLOTS is not a slot map"))
	}
	if from.addr == r.pool.home {
		id, err := from.ask(ctx, "CLUSTER", "MYID")
		if err != nil {
			return err
		}
		r.homeID = id.Text()
	}
	r.primaries, r.nodes, r.replicas = nil, nil, map[string][]string{}
	for _, slots := range ranges {
		r.addRange(slots, from.addr)
	}
	if len(r.primaries) == 0 {
		return noSlotMap(errors.New("none serves a slot"))
	}
	return nil
}

func (r *router) addRange(slots slotRange, informant string) {
	var addrs []string
	for _, node := range slots.nodes {
		addr := r.addressOf(node, informant)
		addrs = append(addrs, addr)
		if !slices.Contains(r.nodes, addr) {
			r.nodes = append(r.nodes, addr)
		}
	}
	primary := addrs[0]
	r.replicas[primary] = addrs[1:]
	switch {
	case slices.Contains(r.primaries, primary):
	case primary == r.pool.home:
		r.primaries = slices.Insert(r.primaries, 0, primary)
	default:
		r.primaries = append(r.primaries, primary)
	}
	for slot := slots.first; slot <= slots.last; slot++ {
		r.owners[slot] = primary
	}
}

// addressOf returns where to reach a node that another has named.
func (r *router) addressOf(node announcedNode, informant string) string {
	switch {
	case node.id != "" && node.id == r.homeID:
		return r.pool.home // It is known to work, which what a node announces need not.
	case node.host == "":
		return net.JoinHostPort(r.pool.hostOf(informant), node.port) // as behind a load balancer
	}
	return net.JoinHostPort(node.host, node.port)
}
