package remote

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A conn is one connection to one server. After any error it is out of step and must be closed.
type conn struct {
	addr     string
	server   identity
	protocol string          // as agreed with HELLO; empty if that was refused
	avoided  map[string]bool // see pool
	locked   bool            // the greeting was cut short for want of a password
	used     bool            // it has run a command of the user's, and so may hold state that no other has

	in       *bufio.Reader
	ctx      context.Context // ends the read in progress
	awaited  [][]byte        // the command whose reply is being read; nil if none is owed
	timeout  time.Duration   // how long the server may owe a reply in silence; 0 is for ever
	observer *observer
	unheard  []reply.Reader // messages that were pushed while nobody observed, as during a scan

	socket net.Conn
	spacer *spacer // between out and socket
	out    reply.Outbox
}

// An observer is told what happens while a reply is awaited. Any of its functions may be nil.
type observer struct {
	waiting func()                  // a read is about to wait for the server
	pushed  func(reply.Reader) bool // the server sent a message unasked; false stops the wait

	stalled  func()    // a server has been silent for stallNotice
	tellOnce sync.Once // Several nodes may be awaited at once.
}

const (
	readBufferSize = 64 << 10
	stallNotice    = 2 * time.Second
)

func newConn(addr string, socket net.Conn) *conn {
	c := &conn{addr: addr, observer: &observer{}, socket: socket, spacer: newSpacer(socket)}
	c.out.To = c.spacer
	c.in = bufio.NewReaderSize(c, readBufferSize)
	return c
}

func (c *conn) close() { _ = c.socket.Close() }

// send writes one command, while no reply is owed.
func (c *conn) send(words [][]byte) {
	c.out.Queued.Words(words)
	c.out.Flush(true)
}

// Read fills c.in. Only here can a reply keep us waiting, so only here are the context and the
// time watched. Hanging up is the one way to take a blocked command back from a server.
func (c *conn) Read(p []byte) (int, error) {
	if c.awaited == nil {
		const glance = 5 * time.Millisecond
		return c.readWithin(glance, p)
	}
	if c.observer.waiting != nil {
		c.observer.waiting()
	}
	stopWatching := context.AfterFunc(c.ctx, c.close)
	defer stopWatching()

	var silence time.Duration
	for {
		wait := stallNotice
		if c.timeout > 0 {
			wait = min(wait, c.timeout-silence)
		}
		written := c.out.Written.Load()
		n, err := c.readWithin(wait, p)
		if n > 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		if mayBlock(c.awaited) || c.out.Written.Load() != written { // Then no reply is due yet.
			silence = 0
			continue
		}
		silence += wait
		if c.timeout > 0 && silence >= c.timeout {
			return 0, fmt.Errorf("no answer for %v; -t sets how long to wait", c.timeout)
		}
		if c.observer.stalled != nil {
			c.observer.tellOnce.Do(c.observer.stalled)
		}
	}
}

func (c *conn) readWithin(limit time.Duration, p []byte) (int, error) {
	_ = c.socket.SetReadDeadline(time.Now().Add(limit))
	return c.socket.Read(p)
}

// receive puts the next reply to a command in out. Messages that the server pushes unasked go to
// the observer, unless the command subscribes, when they are the replies.
func (c *conn) receive(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	c.ctx = ctx
	c.awaited = words
	for c.observer.pushed != nil && len(c.unheard) > 0 {
		message := c.unheard[0]
		c.unheard = c.unheard[1:]
		if !c.observer.pushed(message) {
			return errStopped
		}
	}
	for {
		out.Reset()
		if err := readValue(c.in, out, 1); err != nil {
			return c.explain(ctx, err)
		}
		value := out.Reader()
		if reply.Kind(value[0]) != reply.Push || classify(words).subscribes() && !isInvalidation(value) {
			return nil
		}
		if c.observer.pushed == nil {
			c.unheard = append(c.unheard, slices.Clone(value))
		} else if !c.observer.pushed(value) {
			return errStopped
		}
	}
}

func isInvalidation(push reply.Reader) bool {
	return push.Next().Len > 0 && string(push.Next().Text) == "invalidate"
}

// ask runs one of the client's own commands. One that is to be avoided gets an error reply.
func (c *conn) ask(ctx context.Context, texts ...string) (reply.Reader, error) {
	var out reply.Buffer
	if c.avoided[texts[0]] {
		out.Error("ERR the server hangs up on this command")
		return out.Reader(), nil
	}
	words, sent := argv.Words(texts...), time.Now()
	c.send(words)
	if err := c.receive(ctx, words, &out); err != nil {
		return nil, err
	}
	took := time.Since(sent)
	c.server.roundTrip = min(took, cmp.Or(c.server.roundTrip, took))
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
	c.awaited = nil
	_, err := c.in.Peek(readBufferSize) // looks past any pushed messages, and leaves them to be read
	return err != nil && !errors.Is(err, os.ErrDeadlineExceeded)
}

// explain returns the error for a read that failed.
func (c *conn) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return backend.Ended(ctx)
	}
	cause := plainCause(err)
	if len(c.avoided) > 0 && isHangUp(cause) {
		cause = fmt.Errorf("%w, which is how this proxy refuses a command that it does not support", cause)
	}
	return &brokenError{c.addr, cause}
}
