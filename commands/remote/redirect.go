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
	fields := strings.Fields(answer.Text())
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
		if !ok || !c.mayFollow(words) {
			break
		}
		out.Truncate(start)
		to, err := c.approach(ctx, r)
		if err == nil && c.tx.open {
			err = c.moveTransaction(ctx, to, classify(words) == exec)
		}
		if errors.Is(err, errScattered) {
			out.Error(err.Error())
			return nil
		}
		if err == nil {
			err = c.exchange(ctx, to, words, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mayFollow reports whether a command can go to another node. A WATCH cannot be taken along, and a
// transaction in which something failed must stay where it will be aborted.
func (c *Client) mayFollow(words [][]byte) bool {
	if c.tx.open {
		return !c.tx.watching && c.tx.queued == len(c.tx.commands)
	}
	return !c.tx.watching || classify(words) != watch
}

// approach readies the node that a redirect names for the command that was turned away.
func (c *Client) approach(ctx context.Context, r redirect) (*conn, error) {
	to, err := c.connect(ctx, r.addr)
	switch {
	case err != nil:
	case r.ask:
		err = to.require(ctx, "ASKING")
	case c.tx.open:
	case c.owners == nil || c.owners[r.slot] == c.reached:
		// Slots seldom move alone, and their new owner is the first to know.
		if err = c.loadSlots(ctx, r.addr); errors.Is(err, ErrNoSlotMap) {
			err = nil
		}
	}
	return to, err
}

var errScattered = errors.New("CROSSSLOT the keys of a transaction must all be in one slot")

// moveTransaction queues a transaction again on the node that has its keys, which was not known at
// MULTI. Nothing of it has run. If the old node turned EXEC away, it has discarded its copy already.
func (c *Client) moveTransaction(ctx context.Context, to *conn, discarded bool) error {
	if !discarded {
		if err := c.conns[c.tx.node].require(ctx, "DISCARD"); err != nil {
			return err
		}
	}
	c.tx.node = to.addr
	if err := to.require(ctx, "MULTI"); err != nil {
		return err
	}
	for _, words := range c.tx.commands {
		var answer reply.Buffer
		to.send(words)
		if err := to.receive(ctx, &answer, false); err != nil {
			return err
		}
		switch {
		case !answer.Reader().IsError():
		case discarded:
			return refusal("queueing the transaction on "+to.addr, answer.Reader())
		default:
			return errScattered
		}
	}
	return nil
}
