package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/mediocregopher/radix/v4/resp"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A conn is one connection to one server. After any error it is out of step and must be closed.
type conn struct {
	addr    string
	process process // who answered the greeting
	locked  bool    // the greeting was cut short for want of a password
	hooks   *Hooks

	in  *bufio.Reader
	ctx context.Context // ends the read in progress

	outbox
}

const readBufferSize = 64 << 10

func newConn(addr string, socket net.Conn) *conn {
	c := &conn{addr: addr, hooks: &Hooks{}, outbox: outbox{socket: socket, codec: resp.NewOpts()}}
	c.in = bufio.NewReaderSize(c, readBufferSize)
	return c
}

func (c *conn) close() { _ = c.socket.Close() }

// Read fills c.in. Only here can a reply keep us waiting, so only here is the context watched.
// Hanging up is the one way to take a blocked command back from a server.
func (c *conn) Read(p []byte) (int, error) {
	if c.hooks.Waiting != nil {
		c.hooks.Waiting()
	}
	defer context.AfterFunc(c.ctx, c.close)()
	return c.socket.Read(p)
}

// receive appends the next reply to out. Messages that the server pushes unasked go to the hook,
// unless the connection is subscribing, when they are the replies.
func (c *conn) receive(ctx context.Context, out *reply.Buffer, subscribing bool) error {
	c.ctx = ctx
	for start := out.Len(); ; out.Truncate(start) {
		if err := readValue(c.in, out, 1); err != nil {
			out.Truncate(start)
			return c.explain(ctx, err)
		}
		value := out.Reader()[start:]
		if reply.Kind(value[0]) != reply.Push || subscribing && !isInvalidation(value) {
			return nil
		}
		if c.hooks.Pushed != nil {
			c.hooks.Pushed(value)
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
	err := c.receive(ctx, &out, false)
	return out.Reader(), err
}

// hungUp reports whether the server has closed this idle connection.
func (c *conn) hungUp() bool {
	const glance = 5 * time.Millisecond
	c.ctx = context.Background()
	_ = c.socket.SetReadDeadline(time.Now().Add(glance))
	_, err := c.in.Peek(readBufferSize) // looks past any pushed messages, and leaves them to be read
	_ = c.socket.SetReadDeadline(time.Time{})
	return err != nil && !errors.Is(err, os.ErrDeadlineExceeded)
}

// A brokenError says why a connection gave no reply.
type brokenError struct {
	addr  string
	cause error
}

func (e *brokenError) Error() string {
	return fmt.Sprintf("lost the connection to %s (%v)", e.addr, e.cause)
}

func (e *brokenError) Unwrap() error { return e.cause }

var errClosed = errors.New("closed by the server")

// interrupted is context.Canceled in a user's words.
type interrupted struct{}

func (interrupted) Error() string { return "interrupted" }
func (interrupted) Unwrap() error { return context.Canceled }

// ended returns the error for work that ctx has cut short.
func ended(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return interrupted{}
	}
	return ctx.Err()
}

func (c *conn) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ended(ctx)
	}
	return &brokenError{c.addr, plainCause(err)}
}

// plainCause strips a network error of the addresses and system calls that it names.
func plainCause(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errClosed
	}
	if failed, ok := errors.AsType[*os.SyscallError](err); ok {
		return failed.Err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err
	}
	return err
}
