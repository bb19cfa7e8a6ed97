package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A session runs one command at a time on the right node, and follows what each does to the user,
// the database and the transaction. After an error from any of its methods, call fail.
type session struct {
	pool    *pool
	router  *router
	tx      transaction
	reached string // the address that gave the last reply
}

func newSession(pool *pool) *session { return &session{pool: pool, router: newRouter(pool)} }

// errShutDown is the outcome of a SHUTDOWN that worked, which has no reply.
var errShutDown = errors.New("the server has shut down")

// do runs one command, and puts its first reply in out. If addr is given, it goes there and no further.
func (s *session) do(ctx context.Context, addr string, words [][]byte, out *reply.Buffer) error {
	v := classify(words)
	switch {
	case ctx.Err() != nil:
		return backend.Ended(ctx)
	case v == unanswered:
		return s.refuse(ctx, out, "ERR scansh does not send this command: replies would no longer match commands")
	case addr != "" && (v.isTransaction() || v.changesSession() || v.subscribes()):
		return s.refuse(ctx, out, "ERR this command is about the connection, and cannot be sent to a chosen node")
	case s.tx.open && v.subscribes():
		return s.refuse(ctx, out, "ERR scansh does not send this command inside MULTI: EXEC could not hold its replies")
	}
	to, err := s.route(ctx, addr, v, words)
	if err != nil {
		return err
	}
	err = s.exchange(ctx, to, words, out)
	if v == shutdown && errors.Is(err, errClosed) {
		return errShutDown
	}
	if err == nil && addr == "" {
		err = s.followRedirects(ctx, words, out)
	}
	if err != nil {
		return err
	}
	return s.track(ctx, v, words, out.Reader())
}

func (s *session) route(ctx context.Context, addr string, v verb, words [][]byte) (*conn, error) {
	switch {
	case s.tx.holds(v):
		return s.pool.connect(ctx, s.tx.node)
	case addr != "":
		return s.pool.connect(ctx, addr)
	case !s.pool.routes():
		return s.pool.connect(ctx, s.pool.home)
	case v == wait && s.reached != "":
		return s.pool.connect(ctx, s.reached) // It waits for the writes of its own connection.
	}
	return s.router.route(ctx, words)
}

func (s *session) exchange(ctx context.Context, to *conn, words [][]byte, out *reply.Buffer) error {
	to.used = true
	to.send(words)
	s.reached = to.addr
	err := to.receive(ctx, words, out)
	return outcomeUnknown(err, words)
}

// refuse answers a command with an error instead of sending it.
func (s *session) refuse(ctx context.Context, out *reply.Buffer, message string) error {
	if s.tx.open {
		// A transaction must not run with a part missing. A malformed command makes the server abort it.
		if err := s.do(ctx, "", argv.Words("ECHO"), out); err != nil {
			return err
		}
	}
	out.Reset()
	out.Error(message)
	return nil
}

// track notes what a command and its reply did to the session.
func (s *session) track(ctx context.Context, v verb, words [][]byte, answer reply.Reader) error {
	if isRedirect(answer) {
		s.pool.redirected.Store(true)
	}
	switch {
	case s.tx.open && v == exec:
		return s.finishTransaction(ctx, answer)
	case s.tx.open && v != reset && (v != discard || answer.IsError()):
		if s.pool.routes() {
			s.tx.commands = append(s.tx.commands, argv.Clone(words))
		}
		if !answer.IsError() {
			s.tx.noteQueued(v, words)
		}
	case v == ordinary, answer.IsError():
	case v == multi:
		s.tx.node = s.reached
		s.tx.open = true
	case v == watch:
		s.tx.node = s.reached
		s.tx.watching = true
	case v == discard, v == unwatch:
		s.tx = transaction{}
	case v.changesSession():
		return s.change(ctx, words)
	case v == changeRole:
		changed := s.pool.conns[s.reached]
		defer s.pool.learnFrom(changed)
		return changed.identify(ctx)
	}
	return nil
}

func (s *session) finishTransaction(ctx context.Context, answer reply.Reader) error {
	changes := s.tx.changesMade(answer)
	s.tx = transaction{}
	for _, words := range changes {
		if err := s.change(ctx, words); err != nil {
			return err
		}
	}
	return nil
}

// change records a SELECT, AUTH, HELLO or RESET that succeeded on one connection. The others are
// closed, and are greeted in the new way when they are next needed.
func (s *session) change(ctx context.Context, words [][]byte) error {
	o, args := &s.pool.options, words[1:]
	switch v := classify(words); {
	case v == reset:
		o.User, o.Password, o.DB, o.RESP3 = "", "", 0, false
		s.tx = transaction{}
	case len(args) == 0:
		return nil
	case v == selectDB:
		o.DB, _ = strconv.Atoi(string(args[0]))
	case v == auth && len(args) == 1:
		o.User, o.Password = "", string(args[0])
	case v == auth:
		o.User, o.Password = string(args[0]), string(args[1])
	case v == hello:
		o.noteHelloArguments(args)
	}
	s.pool.closeAllBut(s.reached)
	// Another user may be told more.
	s.router.owners = nil
	clear(s.router.commands)

	changed := s.pool.conns[s.reached]
	if changed.protocol != "" {
		changed.protocol = o.protocol()
	}
	if !changed.locked {
		return nil
	}
	defer s.pool.learnFrom(changed)
	return s.pool.introduce(ctx, changed)
}

// noteHelloArguments reads PROTOCOL [AUTH USER PASSWORD] [SETNAME NAME], options in any order.
func (o *Options) noteHelloArguments(args [][]byte) {
	o.RESP3 = string(args[0]) == "3"
	for args = args[1:]; len(args) >= 3; args = args[2:] {
		if is(args[0], "auth") {
			o.User, o.Password = string(args[1]), string(args[2])
			args = args[1:]
		}
	}
}

// dropClosed lets go of connections that servers closed while the session was idle. It fails only
// if a transaction or a WATCH went with them.
func (s *session) dropClosed() error {
	closed := s.pool.dropClosed()
	if slices.Contains(closed, s.tx.node) {
		return s.fail(&brokenError{s.tx.node, errClosed})
	}
	if len(closed) > 0 {
		s.router.owners = nil
	}
	return nil
}

// fail hangs up, and adds to err what else is lost by that.
func (s *session) fail(err error) error {
	_, unreachable := errors.AsType[*dialError](err)
	switch {
	case unreachable && s.tx.node == "": // The connections to other nodes are still in step.
		s.router.owners = nil
		return err
	case s.tx.open:
		err = fmt.Errorf("%w; the open transaction is gone", err)
	case s.tx.watching:
		err = fmt.Errorf("%w; keys are no longer watched", err)
	}
	s.close()
	return err
}

func (s *session) close() {
	s.pool.close()
	s.tx = transaction{}
	s.router.owners = nil
}
