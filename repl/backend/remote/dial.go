package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"scansh/repl/backend"
)

// open makes a connection and greets the server, within the time allowed for that.
// It changes nothing in the pool, so several can be opened at once.
func (p *pool) open(ctx context.Context, addr string) (*conn, error) {
	return p.openWith(ctx, addr, p.greet)
}

func (p *pool) openWith(ctx context.Context, addr string, greet func(context.Context, *conn) error) (*conn, error) {
	bounded := ctx
	if limit := p.options.ConnectTimeout; limit != 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	socket, err := p.dial(bounded, addr)
	if err != nil {
		return nil, p.explainDial(ctx, addr, err)
	}
	c := newConn(addr, socket)
	c.avoided = p.avoided
	if err := greet(bounded, c); err != nil {
		c.close()
		return nil, p.explainDial(ctx, addr, err)
	}
	c.timeout = p.options.ReplyTimeout
	return c, nil
}

func (p *pool) dialPlain(ctx context.Context, addr string) (net.Conn, error) {
	var dialer net.Dialer
	if addr == p.options.Socket {
		return dialer.DialContext(ctx, "unix", addr)
	}
	if p.options.IPVersion != 0 {
		socket, err := dialer.DialContext(ctx, fmt.Sprint("tcp", p.options.IPVersion), addr)
		_, noSuchName := errors.AsType[*net.DNSError](err)
		_, noSuchAddress := errors.AsType[*net.AddrError](err)
		if !noSuchName && !noSuchAddress {
			return socket, err
		}
	}
	return dialer.DialContext(ctx, "tcp", addr)
}

func (p *pool) hostOf(addr string) string {
	if host, _, err := net.SplitHostPort(addr); err == nil && addr != p.options.Socket {
		return host
	}
	return p.options.Host
}

// explainDial returns the error for a connection that could not be made, with a flag that may help.
func (p *pool) explainDial(ctx context.Context, addr string, err error) error {
	if ctx.Err() != nil {
		return backend.Ended(ctx)
	}
	cause := plainCause(err)
	_, inHandshake := errors.AsType[*handshakeError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		cause = fmt.Errorf("no answer within %v", p.options.ConnectTimeout)
		if inHandshake {
			cause = fmt.Errorf("%w; does it speak TLS?", cause)
		}
	case p.tls != nil && wantsCertificate(err) && p.options.Cert == "":
		cause = errors.New("it wants a client certificate; --cert and --key name one")
	}
	if p.routes() && addr != p.home {
		cause = fmt.Errorf("%w; --one-node talks only to %s", cause, p.home)
	}
	return &dialError{addr, cause}
}
