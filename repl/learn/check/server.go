package check

import (
	"cmp"
	"context"
	"io"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"scansh/repl/output/prose"
)

// A Server lets one run of a program reach its trial, within the limits.
type Server struct {
	run     context.Context
	end     context.CancelCauseFunc // ends the run, and with it the program
	limits  limits
	silence *time.Timer
	stdout  boundedOutput
	stderr  excerpt

	addresses []netip.AddrPort // of the nodes

	open, traffic atomic.Int64

	mutex       sync.Mutex // lets one command run at a time, and guards what follows
	trial       *trial
	commands    int
	connections int
}

func newServer(run context.Context, end context.CancelCauseFunc, t *trial, limits limits) *Server {
	s := &Server{run: run, end: end, limits: limits, trial: t, stdout: boundedOutput{end: end}}
	s.silence = time.AfterFunc(limits.start, s.endForSilence)
	return s
}

// Variables returns what the program is told of its task, each as NAME=VALUE.
func (s *Server) Variables() []string {
	d := s.trial.data
	return []string{"SCAN_PATTERN=" + d.pattern, "SCAN_PREFIX=" + d.literalPrefix(), "SCAN_KEY=" + cmp.Or(d.scope.Key, hashKey)}
}

// Nodes returns how many addresses the server needs.
func (s *Server) Nodes() int {
	if s.trial.cluster {
		return primaries
	}
	return 1
}

// SetAddresses tells a cluster where its nodes are. It comes before the first connection.
func (s *Server) SetAddresses(addresses []netip.AddrPort) { s.addresses = addresses }

// Output returns where the program's two streams go.
func (s *Server) Output() (stdout, stderr io.Writer) { return &s.stdout, &s.stderr }

// Refuse ends the run, and says what the program did.
func (s *Server) Refuse(did string) { s.refuse(limitError(did)) }

func (s *Server) refuse(why error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.trial.connected = true
	s.end(why)
}

// spend counts bytes of requests or replies.
func (s *Server) spend(bytes int) error {
	if s.traffic.Add(int64(bytes)) > mostTraffic {
		return limitf("sent and fetched more than %d MiB", mostTraffic>>20)
	}
	return nil
}

// countCommand is called with the mutex held.
func (s *Server) countCommand() error {
	s.trial.connected = true
	s.commands++
	if s.commands > s.limits.commands {
		return limitf("sent more than %s", prose.Count(s.limits.commands, "command"))
	}
	return nil
}

func (s *Server) endForSilence() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.trial.connected {
		s.end(silenceError(s.limits.silence))
	} else {
		s.end(silenceError(s.limits.start))
	}
}
