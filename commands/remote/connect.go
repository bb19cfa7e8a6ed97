package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"scansh/commands/reply"
)

// connectTimeout bounds dialling and greeting together.
const connectTimeout = 5 * time.Second

// connect returns the connection to a node, and makes one if there is none.
func (c *Client) connect(ctx context.Context, addr string) (*conn, error) {
	if existing := c.conns[addr]; existing != nil {
		return existing, nil
	}
	bounded, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	fresh, err := c.open(bounded, addr)
	switch {
	case err == nil:
		fresh.hooks = &c.Hooks
		c.conns[addr] = fresh
		return fresh, nil
	case ctx.Err() != nil:
		return nil, ended(ctx)
	case bounded.Err() != nil, errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer within %v", connectTimeout)
	}
	return nil, fmt.Errorf("cannot connect to %s: %w", addr, plainCause(err))
}

func (c *Client) open(ctx context.Context, addr string) (*conn, error) {
	host := c.hostOf(addr)
	socket, err := c.dial(ctx, addr, host)
	if _, misnamed := errors.AsType[x509.HostnameError](err); misnamed && host != c.options.Host {
		// Nodes announce bare addresses, while their certificate often names only the cluster.
		socket, err = c.dial(ctx, addr, c.options.Host)
	}
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return nil, errors.New("its certificate is signed by an unknown authority; --cacert names one to trust")
	}
	if err != nil {
		return nil, err
	}
	fresh := newConn(addr, socket)
	if err := c.greet(ctx, fresh); err != nil {
		fresh.close()
		return nil, err
	}
	return fresh, nil
}

func (c *Client) dial(ctx context.Context, addr, certifiedName string) (net.Conn, error) {
	network := "tcp"
	if addr == c.options.Socket {
		network = "unix"
	}
	if c.tls == nil {
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	dialer := tls.Dialer{Config: c.tls.Clone()}
	dialer.Config.ServerName = certifiedName
	return dialer.DialContext(ctx, network, addr)
}

func (c *Client) hostOf(addr string) string {
	if host, _, err := net.SplitHostPort(addr); err == nil && addr != c.options.Socket {
		return host
	}
	return c.options.Host
}

// greet gives a connection the session's user, protocol and database, and learns who answers.
// A server that wants a password and was given none is left waiting for AUTH.
func (c *Client) greet(ctx context.Context, to *conn) error {
	for _, step := range []func(context.Context, *conn) error{c.logIn, c.sayHello, c.selectDB, identify} {
		err := step(ctx, to)
		if broken, ok := errors.AsType[*brokenError](err); ok {
			err = broken.cause
			if c.tls == nil && !errors.Is(err, errMalformed) {
				err = fmt.Errorf("%w; does it need --tls?", err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) logIn(ctx context.Context, to *conn) error {
	switch o := c.options; {
	case o.User != "":
		return to.require(ctx, "AUTH", o.User, o.Password)
	case o.Password != "":
		return to.require(ctx, "AUTH", o.Password)
	}
	return nil
}

func (c *Client) selectDB(ctx context.Context, to *conn) error {
	if c.options.DB == 0 {
		return nil
	}
	return to.require(ctx, "SELECT", strconv.Itoa(c.options.DB))
}

func (c *Client) sayHello(ctx context.Context, to *conn) error {
	protocol := "2"
	if c.options.RESP3 {
		protocol = "3"
	}
	answer, err := to.ask(ctx, "HELLO", protocol)
	if err != nil {
		return err
	}
	switch message := answer.Text(); {
	case !answer.IsError():
		c.noteHello(answer)
		return nil
	case strings.HasPrefix(message, "NOAUTH"):
		to.locked = true
		return nil
	case strings.HasPrefix(message, "DENIED"), strings.HasPrefix(message, "ERR max number of clients"):
		return errors.New(message)
	case c.options.RESP3:
		return fmt.Errorf("%w; -2 asks for the older protocol", refusal("HELLO 3", answer))
	}
	// Before Redis 6 there is no HELLO to tell a cluster by.
	answer, err = to.ask(ctx, "CLUSTER", "MYID")
	if err == nil && !answer.IsError() {
		c.clustered = true
	}
	return err
}

func (c *Client) noteHello(answer reply.Reader) {
	fields := answer.Fields()
	c.software = strings.TrimSpace(fields["server"].Text() + " " + fields["version"].Text())
	c.clustered = fields["mode"].Text() == "cluster"
}

// require runs one of the client's own commands, which must succeed.
func (c *conn) require(ctx context.Context, words ...string) error {
	answer, err := c.ask(ctx, words...)
	if err == nil && answer.IsError() {
		return refusal(words[0], answer)
	}
	return err
}

// refusal turns an error reply into an error. A server that does not know a command quotes its
// arguments, which may be a password, so those are cut.
func refusal(name string, answer reply.Reader) error {
	message, _, _ := strings.Cut(answer.Text(), ", with args")
	return fmt.Errorf("%s failed: %s", name, message)
}
