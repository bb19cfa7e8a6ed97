package remote

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"scansh/commands/reply"
)

// maxRedirects ends a chase between nodes that disagree. The last redirect is then the reply.
const maxRedirects = 16

// A redirect is a node's answer that it did not run a command, and which node would.
type redirect struct {
	slot uint64
	addr string
	ask  bool // the slot is on its way there, and only this command is to follow
}

func isRedirect(answer reply.Reader) bool {
	return bytes.HasPrefix(answer, []byte("-MOVED ")) || bytes.HasPrefix(answer, []byte("-ASK "))
}

func (c *Client) parseRedirect(answer reply.Reader) (r redirect, ok bool) {
	if !c.clustered || !isRedirect(answer) {
		return r, false
	}
	fields := strings.Fields(textOf(answer))
	if len(fields) != 3 {
		return r, false
	}
	slot, err := strconv.ParseUint(fields[1], 10, 64)
	colon := strings.LastIndexByte(fields[2], ':') // an IPv6 address comes without brackets
	if err != nil || slot >= slotCount || colon < 0 {
		return r, false
	}
	return redirect{slot, c.nodeAddress(fields[2][:colon], fields[2][colon+1:], c.reached), fields[0] == "ASK"}, true
}

// followRedirects replaces a redirect at out[start:] with the reply of the node that it names.
func (c *Client) followRedirects(ctx context.Context, words [][]byte, out *reply.Buffer, start int) error {
	for range maxRedirects {
		r, ok := c.parseRedirect(out.Reader()[start:])
		if !ok || !c.mayFollow(classify(words)) {
			break
		}
		to, err := c.prepare(ctx, r)
		if err != nil {
			return err
		}
		out.Truncate(start)
		if err := c.exchange(ctx, to, words, out); err != nil {
			return err
		}
	}
	return nil
}

// mayFollow reports whether a command can go to another node without leaving a WATCH behind.
func (c *Client) mayFollow(v verb) bool {
	if c.tx.open {
		return !c.tx.watching && !c.tx.moved && v != exec
	}
	return !c.tx.watching || v != watch
}

// prepare readies the node that a redirect names for the command that was turned away.
func (c *Client) prepare(ctx context.Context, r redirect) (*conn, error) {
	to, err := c.connect(ctx, r.addr)
	if err != nil {
		return nil, err
	}
	if c.tx.open {
		if err := c.conns[c.tx.node].require(ctx, "DISCARD"); err != nil {
			return nil, err
		}
	}
	if r.ask {
		err = to.require(ctx, "ASKING")
	} else if c.owners == nil || c.owners[r.slot] == c.reached {
		// Slots seldom move alone, and their new owner is the first to know.
		if err = c.loadSlots(ctx, r.addr); errors.Is(err, errNoSlotMap) {
			err = nil
		}
	}
	if err == nil && c.tx.open {
		err = c.moveTransaction(ctx, to)
	}
	return to, err
}

// moveTransaction queues again, on the node that has its key, a transaction that was opened before
// any key was known. Nothing of it has run. If an earlier command cannot be queued there, that node
// aborts the whole at EXEC.
func (c *Client) moveTransaction(ctx context.Context, to *conn) error {
	c.tx.node, c.tx.moved = to.addr, true
	if err := to.require(ctx, "MULTI"); err != nil {
		return err
	}
	for _, words := range c.tx.commands {
		to.send(words)
		if err := to.receive(ctx, &reply.Buffer{}, false); err != nil {
			return err
		}
	}
	return nil
}
