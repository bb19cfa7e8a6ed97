package remote

import (
	"context"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A transaction is what a server holds for one connection between WATCH or MULTI and EXEC.
type transaction struct {
	node     string // where it is held; empty if there is none
	watching bool
	open     bool
	commands [][][]byte // on a cluster, all that was sent since MULTI
	queued   int
	changes  []queuedChange
}

// A queuedChange is a SELECT, AUTH or HELLO that takes effect at EXEC.
type queuedChange struct {
	position int
	words    [][]byte
}

// track notes what a command and its reply did to the session.
func (c *Client) track(ctx context.Context, v verb, words [][]byte, answer reply.Reader) error {
	switch {
	case c.tx.open && v == exec:
		return c.finishTransaction(ctx, answer)
	case c.tx.open && v != reset && (v != discard || answer.IsError()):
		c.noteQueued(v, words, answer)
	case answer.IsError():
	case v == multi:
		c.tx.node, c.tx.open = c.reached, true
	case v == watch:
		c.tx.node, c.tx.watching = c.reached, true
	case v == discard, v == unwatch:
		c.tx = transaction{}
	case v == stream:
		c.following = endless
	case v == unsubscribe:
		c.following = max(len(words)-2, 0)
	case v.changesSession():
		return c.changeSession(ctx, words)
	}
	return nil
}

func (c *Client) noteQueued(v verb, words [][]byte, answer reply.Reader) {
	if c.clustered {
		c.tx.commands = append(c.tx.commands, argv.Clone(words))
	}
	if answer.IsError() {
		return
	}
	if v.changesSession() {
		c.tx.changes = append(c.tx.changes, queuedChange{c.tx.queued, argv.Clone(words)})
	}
	c.tx.queued++
}

func (c *Client) finishTransaction(ctx context.Context, answer reply.Reader) error {
	changes := c.tx.changes
	c.tx = transaction{}
	if len(changes) == 0 {
		return nil
	}
	results := answer.Values()
	for _, change := range changes {
		if change.position < len(results) && !results[change.position].IsError() {
			if err := c.changeSession(ctx, change.words); err != nil {
				return err
			}
		}
	}
	return nil
}

// changeSession records a SELECT, AUTH, HELLO or RESET that succeeded on one connection. The others
// are closed, and are given the new session when they are next needed.
func (c *Client) changeSession(ctx context.Context, words [][]byte) error {
	o, args := &c.options, words[1:]
	switch v := classify(words); {
	case v == reset:
		o.User, o.Password, o.DB, o.RESP3 = "", "", 0, false
		c.tx = transaction{}
	case len(args) == 0:
		return nil
	case v == selectDB:
		o.DB, _ = strconv.Atoi(string(args[0]))
	case v == auth && len(args) == 1:
		o.User, o.Password = "", string(args[0])
	case v == auth:
		o.User, o.Password = string(args[0]), string(args[1])
	case v == hello:
		o.noteHelloArguments(args)
	}
	c.closeAllBut(c.reached)
	c.keyPositions, c.owners = nil, nil // another user may be told more
	if changed := c.conns[c.reached]; changed.locked {
		changed.locked = false
		if err := c.sayHello(ctx, changed); err != nil {
			return err
		}
		return identify(ctx, changed)
	}
	return nil
}

// noteHelloArguments reads PROTOCOL [AUTH USER PASSWORD] [SETNAME NAME], options in any order.
func (o *Options) noteHelloArguments(args [][]byte) {
	o.RESP3 = string(args[0]) == "3"
	for args = args[1:]; len(args) >= 3; args = args[2:] {
		if is(args[0], "auth") {
			o.User, o.Password = string(args[1]), string(args[2])
			args = args[1:]
		}
	}
}

// refuse answers a command with an error instead of sending it.
func (c *Client) refuse(ctx context.Context, out *reply.Buffer, message string) error {
	if c.tx.open {
		// A transaction must not run with a part missing. A malformed command makes the server abort it.
		if err := c.Do(ctx, argv.Words("ECHO"), &reply.Buffer{}); err != nil {
			return err
		}
	}
	out.Error(message)
	return nil
}
