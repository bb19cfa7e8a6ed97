package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"time"
)

// A pool keeps at most one connection to each node, all with the same user, database and protocol.
type pool struct {
	options Options // kept up to date with SELECT, AUTH and HELLO
	tls     *tls.Config
	home    string // the address that was dialled; commands without a key go there

	// What the greeting has shown.
	software  string
	clustered bool

	conns    map[string]*conn
	observer observer // of all its connections
}

func newPool(options Options) (*pool, error) {
	config, err := options.tlsConfig()
	if err != nil {
		return nil, err
	}
	return &pool{options: options, tls: config, home: options.address(), conns: map[string]*conn{}}, nil
}

// sibling returns a pool for the same servers, with no connections yet.
func (p *pool) sibling() *pool {
	other := *p
	other.conns = map[string]*conn{}
	other.observer = observer{}
	return &other
}

// takeUnused moves over those of another pool's connections that are as good as new, and that p lacks.
func (p *pool) takeUnused(from *pool) {
	if p.options != from.options {
		return
	}
	for addr, c := range from.conns {
		if !c.used && p.conns[addr] == nil {
			delete(from.conns, addr)
			p.add(c)
		}
	}
}

func (p *pool) add(c *conn) {
	c.observer = &p.observer
	p.conns[c.addr] = c
}

// connectTimeout bounds dialling and greeting together.
const connectTimeout = 5 * time.Second

// connect returns the connection to a node, and makes one if there is none.
func (p *pool) connect(ctx context.Context, addr string) (*conn, error) {
	if existing := p.conns[addr]; existing != nil {
		return existing, nil
	}
	bounded, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	fresh, err := p.open(bounded, addr)
	switch {
	case err == nil:
		p.add(fresh)
		return fresh, nil
	case ctx.Err() != nil:
		return nil, contextError(ctx)
	case bounded.Err() != nil, errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer within %v", connectTimeout)
	}
	return nil, &dialError{addr, plainCause(err)}
}

func (p *pool) open(ctx context.Context, addr string) (*conn, error) {
	host := p.hostOf(addr)
	socket, err := p.dial(ctx, addr, host)
	if _, misnamed := errors.AsType[x509.HostnameError](err); misnamed && host != p.options.Host {
		// Nodes announce bare addresses, while their certificate often names only the cluster.
		socket, err = p.dial(ctx, addr, p.options.Host)
	}
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return nil, errors.New("its certificate is signed by an unknown authority; --cacert names one to trust")
	}
	if err != nil {
		return nil, err
	}
	fresh := newConn(addr, socket)
	if err := p.greet(ctx, fresh); err != nil {
		fresh.close()
		return nil, err
	}
	return fresh, nil
}

func (p *pool) dial(ctx context.Context, addr, certifiedName string) (net.Conn, error) {
	network := "tcp"
	if addr == p.options.Socket {
		network = "unix"
	}
	if p.tls == nil {
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	dialer := tls.Dialer{Config: p.tls.Clone()}
	dialer.Config.ServerName = certifiedName
	return dialer.DialContext(ctx, network, addr)
}

func (p *pool) hostOf(addr string) string {
	if host, _, err := net.SplitHostPort(addr); err == nil && addr != p.options.Socket {
		return host
	}
	return p.options.Host
}

func (p *pool) isConnected() bool { return p.conns[p.home] != nil }

func (p *pool) flush() {
	for _, c := range p.conns {
		c.flush()
	}
}

// dropClosed lets go of the idle connections that servers have closed, and returns their addresses.
func (p *pool) dropClosed() (addrs []string) {
	conns := slices.Collect(maps.Values(p.conns))
	closed := make([]bool, len(conns))
	var checks sync.WaitGroup
	for i, c := range conns {
		checks.Go(func() { closed[i] = c.isClosed() })
	}
	checks.Wait()
	for i, c := range conns {
		if closed[i] {
			p.disconnect(c.addr)
			addrs = append(addrs, c.addr)
		}
	}
	return addrs
}

func (p *pool) close() { p.closeAllBut("") }

func (p *pool) closeAllBut(kept string) {
	for addr := range p.conns {
		if addr != kept {
			p.disconnect(addr)
		}
	}
}

func (p *pool) disconnect(addr string) {
	p.conns[addr].close()
	delete(p.conns, addr)
}
