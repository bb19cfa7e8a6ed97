// Package remote sends commands to a real Redis, Valkey or cluster, and keeps each reply as it came.
//
// A command is sent again only when a cluster node has answered that it did not run it. Any other
// failure ends every connection and is reported; the next command connects afresh, with the same
// user, database and protocol.
//
// radix encodes commands, hashes keys to slots and reads the slot map. Its pools and cluster client
// are not used: a shell needs to know which connection each command went to.
package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"

	"scansh/commands/reply"
)

// Hooks let the caller act while a command is under way. Either may be nil.
type Hooks struct {
	Waiting func()             // the client is about to wait for a server: a time to flush output
	Pushed  func(reply.Reader) // a server sent a message unasked, such as an invalidation
}

// A Client is one session with a server or a cluster. It is for one goroutine at a time.
type Client struct {
	Hooks

	options  Options // kept up to date with SELECT, AUTH and HELLO
	tls      *tls.Config
	software string

	home    string // the address that was dialled; commands without a key go there
	reached string // the address that gave the last reply
	conns   map[string]*conn
	side    *Client // serves Peek

	cluster
	tx        transaction
	announced []request // sent ahead by Expect, and not yet collected by Do
	room      []request // the memory of announced, to use again
	following int       // how many more replies the last command has
}

// ErrShutDown is the outcome of a SHUTDOWN that worked, which has no reply.
var ErrShutDown = errors.New("the server has shut down")

// Dial connects to a server, and finds out whether it is part of a cluster.
func Dial(ctx context.Context, options Options) (*Client, error) {
	config, err := options.tlsConfig()
	if err != nil {
		return nil, err
	}
	c := &Client{options: options, tls: config, home: options.address(), conns: map[string]*conn{}}
	if _, err := c.connect(ctx, c.home); err != nil {
		return nil, err
	}
	return c, nil
}

// Addr returns the address that was dialled.
func (c *Client) Addr() string { return c.home }

// Software returns the server's name and version, such as "redis 8.8.0", if it has told them.
func (c *Client) Software() string { return c.software }

// IsCluster reports whether the server is part of a cluster.
func (c *Client) IsCluster() bool { return c.clustered }

// Reached returns the address of the node that gave the last reply.
func (c *Client) Reached() string { return c.reached }

// DB returns the selected database.
func (c *Client) DB() int { return c.options.DB }

// RESP3 reports whether the session uses the newer protocol.
func (c *Client) RESP3() bool { return c.options.RESP3 }

// InTransaction reports whether commands are being queued for EXEC.
func (c *Client) InTransaction() bool { return c.tx.open }

// Do runs one command, or collects the reply of the next one that Expect announced, and appends the
// reply to out. An error means that there is no reply; an error from Redis is a reply.
func (c *Client) Do(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	return c.DoOn(ctx, "", words, out)
}

// DoOn is Do on a chosen node of a cluster. An empty address leaves the choice to the client.
func (c *Client) DoOn(ctx context.Context, addr string, words [][]byte, out *reply.Buffer) error {
	var err error
	start, v := out.Len(), classify(words)
	switch {
	case len(c.announced) > 0:
		err = c.collect(ctx, out)
	case ctx.Err() != nil:
		return ended(ctx)
	case v == unanswered:
		return c.refuse(ctx, out, "ERR scansh does not send this command: replies would no longer match commands")
	case c.tx.open && (v == stream || v == unsubscribe):
		return c.refuse(ctx, out, "ERR scansh does not send this command inside MULTI: EXEC could not hold its replies")
	default:
		err = c.run(ctx, addr, v, words, out)
	}
	if err == nil && (v != ordinary || c.tx.open) {
		err = c.track(ctx, v, words, out.Reader()[start:])
	}
	if err != nil {
		out.Truncate(start)
		return c.fail(err)
	}
	return nil
}

// run sends a command that was not announced.
func (c *Client) run(ctx context.Context, addr string, v verb, words [][]byte, out *reply.Buffer) error {
	to, err := c.route(ctx, addr, v, words)
	if err != nil {
		return err
	}
	start := out.Len()
	if err := c.exchange(ctx, to, words, out); err != nil {
		if v == shutdown && errors.Is(err, errClosed) {
			return ErrShutDown
		}
		return err
	}
	return c.followRedirects(ctx, words, out, start)
}

func (c *Client) exchange(ctx context.Context, to *conn, words [][]byte, out *reply.Buffer) error {
	to.send(words)
	c.reached = to.addr
	v := classify(words)
	err := to.receive(ctx, out, v == stream || v == unsubscribe)
	if v == cursorCall {
		return err // it changes nothing, whatever became of it
	}
	return outcomeUnknown(err)
}

// outcomeUnknown marks the failure of a command that has been sent.
func outcomeUnknown(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; the command's outcome is unknown", err)
}

// HasMore reports whether the last command has further replies, as SUBSCRIBE and MONITOR have
// without end. They must be read with Receive before another command is run.
func (c *Client) HasMore() bool { return c.following > 0 }

// IsStreaming reports whether those replies have no end.
func (c *Client) IsStreaming() bool { return c.following == endless }

// Receive appends the last command's next reply to out. Cancel ctx to end a stream.
func (c *Client) Receive(ctx context.Context, out *reply.Buffer) error {
	if c.following != endless {
		c.following--
	}
	if err := c.conns[c.reached].receive(ctx, out, true); err != nil {
		return c.fail(err)
	}
	return nil
}

const endless = math.MaxInt

// fail hangs up, and adds to err what else is lost by that.
func (c *Client) fail(err error) error {
	if n := len(c.announced); n > 0 {
		err = fmt.Errorf("%w; %d more had been sent and may have run", err, n)
	}
	switch {
	case c.tx.open:
		err = fmt.Errorf("%w; the open transaction is gone", err)
	case c.tx.watching:
		err = fmt.Errorf("%w; keys are no longer watched", err)
	}
	c.Close()
	return err
}

// Close ends every connection. A later command would connect afresh.
func (c *Client) Close() {
	c.closeAllBut("")
	c.tx, c.announced, c.following, c.owners = transaction{}, nil, 0, nil
}

func (c *Client) closeAllBut(kept string) {
	for addr := range c.conns {
		if addr != kept {
			c.disconnect(addr)
		}
	}
	if c.side != nil {
		c.side.Close()
		c.side = nil
	}
}

func (c *Client) disconnect(addr string) {
	c.conns[addr].close()
	delete(c.conns, addr)
}
