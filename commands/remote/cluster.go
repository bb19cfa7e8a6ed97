package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/mediocregopher/radix/v4"
	"github.com/mediocregopher/radix/v4/resp/resp3"

	"scansh/commands/reply"
)

const slotCount = 16384

// cluster is what a client knows of where keys live. It only saves round trips: a node that is
// sent another's key says so.
type cluster struct {
	clustered    bool
	homeID       string
	primaries    []string // those that serve slots, the dialled one first
	nodes        []string // replicas too, to ask when a primary has gone
	owners       []string // the primary for each slot; nil until loaded, empty where unknown
	keyPositions map[string]keyPosition
}

// A keyPosition is what COMMAND INFO says of a command.
type keyPosition struct {
	first    int // the first key's index; 0 if there is none, or it varies
	blocks   bool
	readOnly bool
}

func (p keyPosition) within(words [][]byte) bool { return 0 < p.first && p.first < len(words) }

func (c *cluster) keyPosition(name []byte) (position keyPosition, known bool) {
	var room [32]byte
	position, known = c.keyPositions[string(appendLower(room[:0], name))]
	return position, known
}

func (c *cluster) owner(key []byte) string {
	if c.owners == nil {
		return ""
	}
	return c.owners[radix.ClusterSlot(key)]
}

func sameSlot(a, b []byte) bool { return radix.ClusterSlot(a) == radix.ClusterSlot(b) }

// route returns the connection for a command, which is to addr if that is given.
func (c *Client) route(ctx context.Context, addr string, v verb, words [][]byte) (*conn, error) {
	switch {
	case c.tx.open, c.tx.watching && (v == multi || v == watch || v == unwatch || v.changesSession()):
		return c.connect(ctx, c.tx.node)
	case addr != "":
		return c.connect(ctx, addr)
	case !c.clustered:
		return c.connect(ctx, c.home)
	case v == wait && c.reached != "":
		return c.connect(ctx, c.reached) // it waits for the writes of its own connection
	}
	position, err := c.describe(ctx, words[0])
	if err != nil {
		return nil, err
	}
	if !position.within(words) {
		return c.connect(ctx, c.home)
	}
	return c.connectToOwner(ctx, words[position.first])
}

func (c *Client) connectToOwner(ctx context.Context, key []byte) (*conn, error) {
	if c.owners == nil {
		if err := c.loadSlots(ctx, c.home); err != nil && !errors.Is(err, ErrNoSlotMap) {
			return nil, err
		}
	}
	if owner := c.owner(key); owner != "" {
		return c.connect(ctx, owner)
	}
	return c.connect(ctx, c.home)
}

// anyNode returns a connection to the preferred node or, if that has gone, to another.
func (c *Client) anyNode(ctx context.Context, preferred string) (*conn, error) {
	to, err := c.connect(ctx, preferred)
	if err == nil {
		return to, nil
	}
	for _, addr := range c.nodes {
		if addr != preferred && ctx.Err() == nil {
			if to, err := c.connect(ctx, addr); err == nil {
				return to, nil
			}
		}
	}
	return nil, err
}

// describe asks the server about a command, once. One that it does not describe has no known key.
func (c *Client) describe(ctx context.Context, name []byte) (keyPosition, error) {
	position, known := c.keyPosition(name)
	if known {
		return position, nil
	}
	to, err := c.anyNode(ctx, c.home)
	if err != nil {
		return position, err
	}
	answer, err := to.ask(ctx, "COMMAND", "INFO", string(name))
	if err != nil {
		return position, err
	}
	if described := answer.Values(); len(described) == 1 {
		position = parseKeyPosition(described[0].Values())
	}
	if c.keyPositions == nil {
		c.keyPositions = map[string]keyPosition{}
	}
	c.keyPositions[string(appendLower(nil, name))] = position
	return position, nil
}

func parseKeyPosition(fields []reply.Reader) (position keyPosition) {
	const flags, firstKey = 2, 3
	if len(fields) <= firstKey {
		return position
	}
	position.first, _ = strconv.Atoi(fields[firstKey].Text())
	for _, flag := range fields[flags].Values() {
		position.blocks = position.blocks || flag.Text() == "blocking"
		position.readOnly = position.readOnly || flag.Text() == "readonly"
	}
	return position
}

// OnlyReads reports whether the server vouches that a command changes no data.
func (c *Client) OnlyReads(ctx context.Context, name []byte) (bool, error) {
	position, err := c.describe(ctx, name)
	if err != nil {
		return false, c.fail(err)
	}
	return position.readOnly, nil
}

// ErrNoSlotMap marks a refusal to tell how a cluster is laid out, as ACL rules can cause.
var ErrNoSlotMap = errors.New("cannot list the cluster's nodes")

// loadSlots reads the slot map, from the preferred node if it can be reached.
func (c *Client) loadSlots(ctx context.Context, preferred string) error {
	from, err := c.anyNode(ctx, preferred)
	if err != nil {
		return err
	}
	answer, err := from.ask(ctx, "CLUSTER", "SLOTS")
	if err != nil {
		return err
	}
	c.owners = make([]string, slotCount)
	if answer.IsError() {
		return fmt.Errorf("%w: %w", ErrNoSlotMap, refusal("CLUSTER SLOTS", answer))
	}
	// A node behind a load balancer announces no host. radix reads RESP2's null as empty, but not RESP3's.
	answer = bytes.ReplaceAll(answer, []byte("\r\n_\r\n"), []byte("\r\n$0\r\n\r\n"))
	var topology radix.ClusterTopo
	if err := resp3.RawMessage(answer).UnmarshalInto(&topology, from.codec); err != nil {
		return fmt.Errorf("%w: %w", ErrNoSlotMap, err)
	}
	if from.addr == c.home {
		if answer, err = from.ask(ctx, "CLUSTER", "MYID"); err != nil {
			return err
		}
		c.homeID = answer.Text()
	}
	c.primaries, c.nodes = nil, nil
	for _, node := range topology {
		c.addNode(node, from.addr)
	}
	return nil
}

func (c *Client) addNode(node radix.ClusterNode, informant string) {
	host, port, _ := net.SplitHostPort(node.Addr)
	addr := c.nodeAddress(host, port, informant)
	if node.ID == c.homeID {
		addr = c.home // known to work, which what a node announces need not
	}
	c.nodes = append(c.nodes, addr)
	switch {
	case node.SecondaryOfAddr != "":
		return
	case addr == c.home:
		c.primaries = slices.Insert(c.primaries, 0, addr)
	default:
		c.primaries = append(c.primaries, addr)
	}
	for _, span := range node.Slots {
		for slot := span[0]; slot < min(span[1], slotCount); slot++ {
			c.owners[slot] = addr
		}
	}
}

// nodeAddress joins what a node said of another. No host means the informant's own.
func (c *Client) nodeAddress(host, port, informant string) string {
	if host == "" {
		host = c.hostOf(informant)
	}
	return net.JoinHostPort(host, port)
}

// Primaries returns the addresses of a cluster's primaries as last seen, or the one server's.
func (c *Client) Primaries(ctx context.Context) ([]string, error) {
	if !c.clustered {
		return []string{c.home}, nil
	}
	if !c.tx.open && (c.owners == nil || c.primaries == nil) {
		if err := c.loadSlots(ctx, c.home); err != nil {
			return nil, c.failUnlessRefused(err)
		}
	}
	return c.primaries, nil
}
