package remote

import (
	"bufio"
	"context"
	"errors"
	"net"
	"os"
	"time"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A conn is one connection to one server. After any error it is out of step and must be closed.
type conn struct {
	addr    string
	process backend.Process // who answered the greeting
	locked  bool            // the greeting was cut short for want of a password
	used    bool            // it has run a command of the user's, and so may hold state that no other has

	in       *bufio.Reader
	ctx      context.Context // ends the read in progress
	observer *observer

	outbox
}

// An observer is told what happens while a reply is awaited. Either function may be nil.
type observer struct {
	waiting func()                  // a read is about to wait for the server
	pushed  func(reply.Reader) bool // the server sent a message unasked; false stops the wait
}

const readBufferSize = 64 << 10

func newConn(addr string, socket net.Conn) *conn {
	c := &conn{addr: addr, observer: &observer{}, outbox: outbox{socket: socket}}
	c.in = bufio.NewReaderSize(c, readBufferSize)
	return c
}

func (c *conn) close() { _ = c.socket.Close() }

// Read fills c.in. Only here can a reply keep us waiting, so only here is the context watched.
// Hanging up is the one way to take a blocked command back from a server.
func (c *conn) Read(p []byte) (int, error) {
	if c.observer.waiting != nil {
		c.observer.waiting()
	}
	stopWatching := context.AfterFunc(c.ctx, c.close)
	defer stopWatching()
	return c.socket.Read(p)
}

// receive puts the next reply in out. Messages that the server pushes unasked go to the observer,
// unless the connection is subscribing, when they are the replies.
func (c *conn) receive(ctx context.Context, out *reply.Buffer, subscribing bool) error {
	c.ctx = ctx
	for {
		out.Reset()
		if err := readValue(c.in, out, 1); err != nil {
			return c.explain(ctx, err)
		}
		value := out.Reader()
		if reply.Kind(value[0]) != reply.Push || subscribing && !isInvalidation(value) {
			return nil
		}
		if c.observer.pushed != nil && !c.observer.pushed(value) {
			return errStopped
		}
	}
}

func isInvalidation(push reply.Reader) bool {
	return push.Next().Len > 0 && string(push.Next().Text) == "invalidate"
}

// ask runs one of the client's own commands.
func (c *conn) ask(ctx context.Context, words ...string) (reply.Reader, error) {
	c.send(argv.Words(words...))
	var out reply.Buffer
	if err := c.receive(ctx, &out, false); err != nil {
		return nil, err
	}
	return out.Reader(), nil
}

// require is ask for a command that must succeed.
func (c *conn) require(ctx context.Context, words ...string) error {
	answer, err := c.ask(ctx, words...)
	if err == nil && answer.IsError() {
		return refusal(words[0], answer)
	}
	return err
}

// isClosed reports whether the server has closed this idle connection.
func (c *conn) isClosed() bool {
	const wait = 5 * time.Millisecond
	c.ctx = context.Background()
	_ = c.socket.SetReadDeadline(time.Now().Add(wait))
	_, err := c.in.Peek(readBufferSize) // looks past any pushed messages, and leaves them to be read
	_ = c.socket.SetReadDeadline(time.Time{})
	return err != nil && !errors.Is(err, os.ErrDeadlineExceeded)
}

// explain returns the error for a read that failed.
func (c *conn) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return contextError(ctx)
	}
	return &brokenError{c.addr, plainCause(err)}
}
