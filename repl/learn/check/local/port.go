package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"
)

// Listen serves a loopback port. stop first runs what the program sent without waiting for a reply.
func Listen(ctx context.Context, server Server) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("cannot listen on a loopback port: %w", err)
	}
	ctx, hangUp := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() { accept(ctx, listener, server, &serving) })
	stop = func() {
		const patience = 2 * time.Second // for a connection that some other process holds
		defer time.AfterFunc(patience, hangUp).Stop()
		defer hangUp()
		awaitBacklog(ctx, listener)
		_ = listener.Close()
		serving.Wait()
	}
	return listener.Addr().String(), stop, nil
}

func accept(ctx context.Context, listener net.Listener, server Server, serving *sync.WaitGroup) {
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			server.Refuse("opened more connections than this system allows")
			return
		}
		serving.Go(func() {
			defer closeWith(ctx, socket)()
			server.Serve(socket)
		})
	}
}

// awaitBacklog returns once all connections so far are accepted. They are taken in order, so it makes
// one more, and waits for the server to close it.
func awaitBacklog(ctx context.Context, listener net.Listener) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp4", listener.Addr().String())
	if err != nil {
		return
	}
	defer closeWith(ctx, socket)()
	_ = socket.(*net.TCPConn).CloseWrite()
	_, _ = io.Copy(io.Discard, socket)
}

// closeWith has a socket closed when ctx ends, or else by the function that it returns.
func closeWith(ctx context.Context, socket net.Conn) func() {
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	return func() {
		stop()
		_ = socket.Close()
	}
}
