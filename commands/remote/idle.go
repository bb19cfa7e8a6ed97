package remote

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"scansh/commands/reply"
)

// Prune lets go of connections that servers closed while the client was idle, so that the next
// command goes out on a new one instead of into the void. It returns an error only if a transaction
// or a WATCH went with them: the next command may have been meant for that.
func (c *Client) Prune() error {
	conns := slices.Collect(maps.Values(c.conns))
	gone := make([]bool, len(conns))
	var glances sync.WaitGroup
	for i, each := range conns {
		glances.Go(func() { each.quietly(func() { gone[i] = each.hungUp() }) })
	}
	glances.Wait()
	for i, each := range conns {
		switch {
		case gone[i] && each.addr == c.tx.node:
			return c.fail(&brokenError{each.addr, errClosed})
		case gone[i]:
			c.disconnect(each.addr)
			c.owners = nil
		}
	}
	if c.side != nil {
		return c.side.Prune()
	}
	return nil
}

// quietly runs work without the hooks, which are for the client's own goroutine.
func (c *conn) quietly(work func()) {
	hooks := c.hooks
	c.hooks = &Hooks{}
	work()
	c.hooks = hooks
}

// Connected reports whether the client has a connection to the address that was dialled.
func (c *Client) Connected() bool { return c.conns[c.home] != nil }

// Peek runs a read-only command on a second connection, where it cannot disturb a transaction or a
// pipeline. It gives up quickly, since someone is typing.
func (c *Client) Peek(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	ctx, cancel := context.WithTimeout(ctx, peekTimeout)
	defer cancel()
	return c.aside().Do(ctx, words, out)
}

const peekTimeout = time.Second

// PeekOnPrimary is Peek on the primary with this index. It returns how many there are.
func (c *Client) PeekOnPrimary(ctx context.Context, i int, words [][]byte, out *reply.Buffer) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, peekTimeout)
	defer cancel()
	primaries, err := c.aside().Primaries(ctx)
	if i >= len(primaries) {
		return 0, cmp.Or(err, ErrNoSlotMap)
	}
	return len(primaries), c.aside().DoOn(ctx, primaries[i], words, out)
}

func (c *Client) aside() *Client {
	if c.side == nil {
		c.side = &Client{options: c.options, tls: c.tls, home: c.home, conns: map[string]*conn{}}
		c.side.clustered = c.clustered
	}
	return c.side
}
