package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// A pool keeps at most one connection to each node, all with the same user, database and protocol.
type pool struct {
	options Options // kept up to date with SELECT, AUTH and HELLO
	tls     *tls.Config
	home    string          // the address that was dialled, or that a Sentinel gave; commands without a key go there
	server  identity        // of home, as last seen
	avoided map[string]bool // the client's own commands that make the server hang up; fixed after connectFirst

	// These are shared with its siblings.
	memories   *memories
	redirected *atomic.Bool // a command has been answered with a redirect
	touches    *atomic.Bool // a server has refused to leave idle times alone

	conns    map[string]*conn
	observer *observer // of all its connections
}

func newPool(options Options) (*pool, error) {
	config, err := options.tlsConfig()
	if err != nil {
		return nil, err
	}
	template := pool{options: options, tls: config, home: options.address(), avoided: map[string]bool{}}
	template.memories, template.redirected = &memories{byAddr: map[string]memory{}}, new(atomic.Bool)
	template.touches = new(atomic.Bool)
	return template.sibling(), nil
}

// sibling returns a pool for the same servers, with no connections yet.
func (p *pool) sibling() *pool {
	other := *p
	other.conns = map[string]*conn{}
	other.observer = &observer{}
	return &other
}

// isCluster reports whether home is part of a cluster. If it will not tell, the user's word counts.
func (p *pool) isCluster() bool {
	return p.server.mode == "cluster" || p.server.mode == "" && p.options.Cluster
}

// routes reports whether commands may go to other nodes than home.
func (p *pool) routes() bool { return p.isCluster() && !p.options.OneNode }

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
	c.observer = p.observer
	p.conns[c.addr] = c
	p.learnFrom(c)
}

// learnFrom keeps what a connection has been told about its server.
func (p *pool) learnFrom(c *conn) {
	p.memories.note(c.addr, c.server)
	if c.addr == p.home {
		mode := cmp.Or(c.server.mode, p.server.mode) // It is probed for only once.
		p.server = c.server
		p.server.mode = mode
	}
}

// connect returns the connection to a node, and makes one if there is none.
func (p *pool) connect(ctx context.Context, addr string) (*conn, error) {
	if existing := p.conns[addr]; existing != nil {
		return existing, nil
	}
	if p.options.Sentinel != "" {
		return p.connectToPrimary(ctx)
	}
	c, err := p.open(ctx, addr)
	if err != nil {
		return nil, err
	}
	p.add(c)
	return c, nil
}

// connectAll is connect for several nodes of a cluster at once. It returns the errors by address.
func (p *pool) connectAll(ctx context.Context, addrs []string) map[string]error {
	conns, errs := make([]*conn, len(addrs)), make([]error, len(addrs))
	var dials sync.WaitGroup
	for i, addr := range addrs {
		if p.conns[addr] == nil {
			dials.Go(func() { conns[i], errs[i] = p.open(ctx, addr) })
		}
	}
	dials.Wait()
	failures := map[string]error{}
	for i, addr := range addrs {
		if conns[i] != nil {
			p.add(conns[i])
		}
		if errs[i] != nil {
			failures[addr] = errs[i]
		}
	}
	return failures
}

func (p *pool) isConnected() bool { return p.conns[p.home] != nil }

// isUnlocked reports whether home is connected, and wants no password.
func (p *pool) isUnlocked() bool { return p.isConnected() && !p.conns[p.home].locked }

func (p *pool) flush(nothingOwed bool) {
	for _, c := range p.conns {
		c.out.Flush(nothingOwed)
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
