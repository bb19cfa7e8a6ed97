package remote

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A request is a command that was sent ahead.
type request struct {
	to    *conn
	words [][]byte
	key   []byte       // on a cluster, the key that chose the node
	reply reply.Reader // set if the reply had to be read before its turn
}

// Expect announces that the first n of these lines will be passed to Do next, in order, and returns
// n, which is at least 1. It sends them ahead, up to the first whose outcome later lines depend on.
// Their words must stay unchanged until then.
//
// A cluster's nodes work at the same time, so there the order holds among commands for one slot.
func (c *Client) Expect(lines []argv.Line) int { return max(c.sendAhead(lines), 1) }

// ExpectAlso is Expect for lines that come after some that Do has yet to be given, so that the
// server never runs dry. It returns 0 unless all of those have been sent, and always on a cluster,
// where a redirect may be on its way.
func (c *Client) ExpectAlso(after int, lines []argv.Line) int {
	if c.clustered || len(c.announced) != after {
		return 0
	}
	return c.sendAhead(lines)
}

func (c *Client) sendAhead(lines []argv.Line) (n int) {
	const commandsPerWrite = 256 // lets the server start while the rest are encoded
	c.announced = append(c.room[:0], c.announced...)
	for ; n < len(lines); n++ {
		next := c.plan(lines[n].Words)
		if next.to == nil {
			break
		}
		next.to.queue(next.words)
		c.announced = append(c.announced, next)
		if n%commandsPerWrite == commandsPerWrite-1 {
			c.flush()
		}
	}
	c.room = c.announced
	c.flush()
	return n
}

func (c *Client) flush() {
	for _, each := range c.conns {
		each.flush()
	}
}

// plan finds the connection on which a command can be sent ahead. There is none if the command must
// run alone, or if finding out would take a round trip.
func (c *Client) plan(words [][]byte) request {
	v := classify(words)
	switch {
	case v.runsAlone(), v == exec && len(c.tx.changes) > 0:
		return request{}
	case !c.clustered:
		return request{to: c.conns[c.home], words: words}
	case v != ordinary || c.tx.open:
		return request{}
	}
	position, _ := c.keyPosition(words[0])
	if position.blocks || !position.within(words) {
		return request{}
	}
	key := words[position.first]
	return request{to: c.conns[c.owner(key)], words: words, key: key}
}

// collect appends the reply of the oldest announced command to out.
func (c *Client) collect(ctx context.Context, out *reply.Buffer) error {
	oldest, start := &c.announced[0], out.Len()
	c.announced = c.announced[1:]
	c.reached = oldest.to.addr
	if oldest.reply != nil {
		out.Raw(oldest.reply)
	} else if err := oldest.to.receive(ctx, out, false); err != nil {
		return outcomeUnknown(err)
	}
	if !c.clustered || !isRedirect(out.Reader()[start:]) {
		return nil
	}
	if err := c.readAhead(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(c.announced, oldest.wasOvertakenBy) {
		return errOvertaken
	}
	return c.followRedirects(ctx, oldest.words, out, start)
}

var errOvertaken = errors.New("the command was not run: its slot was moving, and a later command has used its key already")

// readAhead takes in every outstanding reply, which frees the connections to follow a redirect.
// Later commands for the same key were turned away too, and follow in their turn.
func (c *Client) readAhead(ctx context.Context) error {
	for i := range c.announced {
		later := &c.announced[i]
		if later.reply != nil {
			break
		}
		var out reply.Buffer
		if err := later.to.receive(ctx, &out, false); err != nil {
			return err
		}
		later.reply = out.Reader()
	}
	return nil
}

// wasOvertakenBy reports whether a later command ran on a key of r, which was turned away. That
// happens if a node gains a slot, or calls off a migration, between the two.
func (r *request) wasOvertakenBy(later request) bool {
	if later.to != r.to || isRedirect(later.reply) || bytes.HasPrefix(later.reply, []byte("-TRYAGAIN")) {
		return false
	}
	return (mentions(later.words, r.key) || mentions(r.words, later.key)) && sameSlot(r.key, later.key)
}

func mentions(words [][]byte, key []byte) bool {
	return slices.ContainsFunc(words[1:], func(word []byte) bool { return bytes.Equal(word, key) })
}

// Abandon gives up on announced commands that will not be collected after all. It returns an error
// that says so, if there were any.
func (c *Client) Abandon() error {
	if len(c.announced) == 0 {
		return nil
	}
	return c.fail(errors.New("stopped"))
}
