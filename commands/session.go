package commands

import (
	"context"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
)

// A Session is one client of an engine: it has a selected database, and perhaps a transaction.
type Session struct {
	Engine *engine.Engine
	ID     int // what CLIENT ID says

	ctx         context.Context // of the running command, if it may be stopped
	stopped     bool            // whether that command gave up
	db          *engine.DB
	clientName  string
	last        *Command // scripts tend to repeat a command, which saves looking it up
	call        call
	prefetch    engine.Prefetch
	transaction *transaction // nil unless commands are being queued
	scratch     [64]byte     // room for a short value on its way into the engine
	sketchRoom  []byte       // room for a sparse HyperLogLog while it changes
}

// NewSession returns a session in database 0.
func NewSession(e *engine.Engine) *Session { return &Session{Engine: e, ID: 1, db: e.DB(0)} }

// DB returns the number of the selected database.
func (s *Session) DB() int { return s.db.Index() }

// InTransaction reports whether commands are being queued.
func (s *Session) InTransaction() bool { return s.transaction != nil }

// CanExec reports whether EXEC would now run the queued commands.
func (s *Session) CanExec() bool {
	return s.transaction != nil && !s.transaction.doomed && !s.Engine.WatchBroken()
}

// Clone returns a session in the same state, on a copy of the engine.
func (s *Session) Clone() *Session {
	e := s.Engine.Clone()
	return &Session{Engine: e, ID: s.ID, db: e.DB(s.DB()), clientName: s.clientName, transaction: s.transaction.clone()}
}

// Do runs one command and appends its reply to out.
func (s *Session) Do(words [][]byte, out *reply.Buffer) {
	command, refusal := s.resolve(words)
	s.Engine.Begin()
	switch {
	case refusal != "":
		s.refuse(command, refusal, out)
	case s.transaction != nil && command.Flags&immediate == 0:
		s.enqueue(command, words, out)
	default:
		s.run(command, words, out)
	}
	s.Engine.End()
}

// DoContext is Do, but a command that can take long gives up once ctx ends, and its error is returned.
// Inside EXEC such a command goes on, or the transaction would run in part.
func (s *Session) DoContext(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	if s.transaction == nil {
		s.ctx = ctx
	}
	s.Do(words, out)
	s.ctx = nil
	if s.stopped {
		s.stopped = false
		return ctx.Err()
	}
	return nil
}

// stopIfAsked is for a handler's loop, at a point where the data is in order.
func (s *Session) stopIfAsked() {
	if s.ctx != nil && s.ctx.Err() != nil {
		s.stopped = true
		fail("ERR interrupted")
	}
}

// resolve finds the command that words call, and says what is wrong if it cannot run.
func (s *Session) resolve(words [][]byte) (*Command, failure) {
	command := s.last
	if command == nil || !Is(words[0], command.Name) {
		command = Find(words)
		if command == nil {
			return nil, unknownCommand(words)
		}
		if !command.isParent() && len(command.Name) == len(words[0]) {
			s.last = command
		}
	}
	if !command.Accepts(len(words)) {
		return command, wrongArity(command)
	}
	return command, ""
}

// run calls a handler, and turns its failure into an error reply.
func (s *Session) run(command *Command, words [][]byte, out *reply.Buffer) {
	if command.Flags&allocates != 0 && s.Engine.OutOfMemory() {
		out.Error(string(errOutOfMemory))
		return
	}
	start := out.Len()
	defer catch(func(f failure) {
		out.Unbound()
		out.Truncate(start)
		out.Error(string(f))
	})
	s.call = call{Session: s, command: command, args: words, out: out}
	out.Bound()
	command.run(&s.call)
	if out.Unbound() {
		out.Truncate(start)
		out.Shrink()
		failf("OOM the command ran, but its reply is past %s. Ask for less at a time, as SCAN does", reply.DescribeLimit())
	}
}

// Prefetch hints that these lines will run next, so that their data can be fetched in one go.
func (s *Session) Prefetch(lines []argv.Line) {
	if !s.prefetch.Start(s.db) {
		return
	}
	for i := range lines {
		if words := lines[i].Words; len(words) > 1 {
			s.prefetch.Add(words[1], words[2:min(len(words), 4)])
		}
	}
	s.prefetch.Fetch()
}

func wrongArity(command *Command) failure {
	name := strings.ReplaceAll(strings.ToLower(command.Name), " ", "|")
	return failure("ERR wrong number of arguments for '" + name + "' command")
}
