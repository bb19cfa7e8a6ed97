package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"
)

// A port is where one node listens.
type port struct {
	net.Listener
	mutex sync.Mutex
	own   string // the address of the connection that awaitBacklog makes
}

// Listen serves a loopback port for each node, and returns the first. stop first runs what the program
// sent without waiting for a reply.
func Listen(ctx context.Context, server Server) (address string, stop func(), err error) {
	ports, addresses, err := openPorts(server.Nodes())
	if err != nil {
		return "", nil, fmt.Errorf("cannot listen on a loopback port: %w", err)
	}
	server.SetAddresses(addresses)
	ctx, hangUp := context.WithCancel(ctx)
	var serving sync.WaitGroup
	for node, p := range ports {
		serving.Go(func() { p.accept(ctx, server, node, &serving) })
	}
	stop = func() {
		const patience = 2 * time.Second // for a connection that some other process holds
		defer time.AfterFunc(patience, hangUp).Stop()
		defer hangUp()
		for _, p := range ports {
			p.awaitBacklog(ctx)
			_ = p.Close()
		}
		serving.Wait()
	}
	return addresses[0].String(), stop, nil
}

func openPorts(n int) (ports []*port, addresses []netip.AddrPort, err error) {
	for range n {
		listener, err := net.Listen("tcp4", "127.0.0.1:0")
		if err != nil {
			for _, p := range ports {
				_ = p.Close()
			}
			return nil, nil, err
		}
		ports = append(ports, &port{Listener: listener})
		addresses = append(addresses, netip.MustParseAddrPort(listener.Addr().String()))
	}
	return ports, addresses, nil
}

func (p *port) accept(ctx context.Context, server Server, node int, serving *sync.WaitGroup) {
	for {
		socket, err := p.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			server.Refuse("opened more connections than this system allows")
			return
		}
		serving.Go(func() {
			defer closeWith(ctx, socket)()
			if !p.isOwn(socket) {
				server.ServeNode(node, socket)
			}
		})
	}
}

// awaitBacklog returns once all connections so far are accepted. They are taken in order, so it makes
// one more, and waits for that to be closed.
func (p *port) awaitBacklog(ctx context.Context) {
	socket, err := p.dialOwn(ctx)
	if err != nil {
		return
	}
	defer closeWith(ctx, socket)()
	_, _ = io.Copy(io.Discard, socket)
}

// dialOwn makes a connection that the server will not take for the program's.
func (p *port) dialOwn(ctx context.Context) (net.Conn, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp4", p.Addr().String())
	if err == nil {
		p.own = socket.LocalAddr().String()
	}
	return socket, err
}

func (p *port) isOwn(socket net.Conn) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return socket.RemoteAddr().String() == p.own
}

// closeWith has a socket closed when ctx ends, or else by the function that it returns.
func closeWith(ctx context.Context, socket net.Conn) func() {
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	return func() {
		stop()
		_ = socket.Close()
	}
}
