package check

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"scansh/repl/output/prose"
)

// A server lets one run of a program reach its trial, within the limits.
type server struct {
	run      context.Context
	end      context.CancelCauseFunc // ends the run, and with it the program
	limits   limits
	listener net.Listener
	silence  *time.Timer

	accepting, serving sync.WaitGroup
	open, traffic      atomic.Int64

	mutex    sync.Mutex // lets one command run at a time, and guards what follows
	trial    *trial
	commands int
}

func startServer(run context.Context, end context.CancelCauseFunc, t *trial, limits limits) (*server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{run: run, end: end, limits: limits, listener: listener, trial: t}
	s.silence = time.AfterFunc(limits.start, s.endForSilence)
	s.accepting.Go(s.accept)
	return s, nil
}

func (s *server) address() string { return s.listener.Addr().String() }

func (s *server) accept() {
	for id := 1; ; id++ {
		socket, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.refuse(limitf("opened more connections than this system allows"))
			return
		}
		if s.open.Add(1) > int64(s.limits.connections) {
			s.refuse(limitf("had more than %s open", prose.Count(s.limits.connections, "connection")))
			_ = socket.Close()
			return
		}
		s.serving.Go(func() {
			defer s.open.Add(-1)
			s.newConnection(socket, id).serve()
		})
	}
}

// refuse ends the run for something that the program did over a connection.
func (s *server) refuse(why error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.trial.connected = true
	s.end(why)
}

// spend counts bytes of requests or replies.
func (s *server) spend(bytes int) error {
	if s.traffic.Add(int64(bytes)) > mostTraffic {
		return limitf("sent and fetched more than %d MiB", mostTraffic>>20)
	}
	return nil
}

// countCommand is called with the mutex held.
func (s *server) countCommand() error {
	s.trial.connected = true
	s.commands++
	if s.commands > s.limits.commands {
		return limitf("sent more than %s", prose.Count(s.limits.commands, "command"))
	}
	return nil
}

func (s *server) endForSilence() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.trial.connected {
		s.end(silenceError(s.limits.silence))
	} else {
		s.end(silenceError(s.limits.start))
	}
}

// stop closes the server once the program is gone, and returns what ended the run, if anything did.
// It first runs what the program sent without waiting for a reply.
func (s *server) stop() (endedBy error) {
	const patience = 2 * time.Second // for a connection that some other process holds
	errStopped := errors.New("the server has stopped")
	giveUp := time.AfterFunc(patience, func() { s.end(errStopped) })
	defer giveUp.Stop()

	s.awaitBacklog()
	_ = s.listener.Close()
	s.accepting.Wait()
	s.serving.Wait()
	s.silence.Stop()
	if cause := context.Cause(s.run); !errors.Is(cause, errStopped) {
		return cause
	}
	return nil
}

// awaitBacklog returns once all connections so far are accepted. They are taken in order, so it makes
// one more, and waits for the server to close it.
func (s *server) awaitBacklog() {
	socket, err := new(net.Dialer).DialContext(s.run, "tcp4", s.address())
	if err != nil {
		return
	}
	defer closeWith(s.run, socket)()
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
