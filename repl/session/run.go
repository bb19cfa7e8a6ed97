package session

import (
	"cmp"
	"context"
	"errors"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// Work is some commands, and what to do with their replies.
type Work struct {
	// Next returns more commands, or none at the end. It follows the rules of backend.Batch.Next.
	Next func() []argv.Line

	// Stepwise keeps each command back until the reply to the one before has been seen.
	Stepwise bool

	// Spaced is as in backend.Batch.
	Spaced bool

	node string // see RunOnNodes

	// Receive, if set, takes each reply in place of the output, and returns false to end the work.
	// It is then still given the replies to commands that had been sent.
	// It calls Session.Fail for an error reply that should count. Cursor calls then open no walks.
	Receive func(words [][]byte, r reply.Reader) bool
}

// RunCommand runs one command, and prints its reply.
func (s *Session) RunCommand(ctx context.Context, words [][]byte) error {
	return s.Run(ctx, Work{Next: backend.Lines(argv.Line{Words: words})})
}

// Run runs commands in order. It reports those that fail, and returns an error only if no further
// line should run.
func (s *Session) Run(ctx context.Context, work Work) error {
	e := execution{Session: s, work: work, ctx: ctx}
	for e.fill() {
		err := e.runSome()
		if errors.Is(err, errEnough) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// errEnough ends an execution because Work.Receive asked for that.
var errEnough = errors.New("the receiver wants no more replies")

// An execution is one call of Run.
type execution struct {
	*Session
	work    Work
	ctx     context.Context
	waiting []argv.Line // taken from the work, and not yet given to the backend

	admitted  bool  // the first waiting command may go to the backend
	listening bool  // the user has been told how to end a stream of replies
	stop      error // why the batch was stopped
}

// fill reports whether a command is waiting, and takes more from the work if none is.
func (e *execution) fill() bool {
	if len(e.waiting) == 0 {
		e.waiting = e.work.Next()
	}
	return len(e.waiting) > 0
}

// runSome runs the first waiting command, and as many after it as can share its batch.
func (e *execution) runSome() error {
	first := &e.waiting[0]
	e.locate(first.Number)
	if err := e.Proceed(e.ctx); err != nil {
		return err
	}
	reason, err := e.forbids(e.ctx, first.Words)
	if err != nil {
		return e.Report(err)
	}
	if reason != "" {
		return e.refuse(reason)
	}
	if e.work.node == "" { // RunOnNodes has asked once for all.
		if err := e.askIfHarmful(e.ctx, first.Words); err != nil {
			return err
		}
	}
	defer e.Pacer.Restart()
	if e.mayOpenWalk(first) && !e.Backend.InTransaction() {
		if scan, ok := commands.ParseScan(first.Words); ok {
			e.waiting = e.waiting[1:]
			return e.callCursor(e.ctx, scan, first.Words)
		}
	}
	e.admitted = true
	err = e.Backend.Run(e.ctx, backend.Batch{
		Next:     e.nextPart,
		Receive:  e.receive,
		Stepwise: e.work.Stepwise || e.StopOnError,
		Spaced:   e.work.Spaced,
		Drain:    e.work.Receive != nil,
		Node:     e.work.node,
		Stalled:  e.Out.Person().StallNotice(),
		Waiting:  func() { _ = e.Out.Flush() }, // mustStop meets the same error
	})
	if failed, ok := errors.AsType[*backend.LineError](err); ok {
		e.locate(failed.Line)
		e.Tally.Unknown += failed.Unknown
		err = e.Report(err)
	}
	if errors.Is(e.stop, errEnough) { // A lost connection matters more.
		return cmp.Or(err, e.stop)
	}
	return cmp.Or(e.stop, err)
}

// refuse answers the first waiting command with an error, in place of the backend.
func (e *execution) refuse(reason string) error {
	words := e.waiting[0].Words
	e.waiting = e.waiting[1:]
	var refusal reply.Buffer
	refusal.Error("READONLY " + reason)
	return e.finish(words, &backend.Reply{Reader: refusal.Reader()})
}

// nextPart returns the waiting commands, up to one that has to start a batch of its own.
func (e *execution) nextPart() []argv.Line {
	if !e.fill() {
		return nil
	}
	n := 0
	if e.admitted {
		n, e.admitted = 1, false
	}
	asks := e.guardsCommands()
	for ; n < len(e.waiting) && e.Pacer == nil; n++ {
		line := &e.waiting[n]
		if e.mayOpenWalk(line) || e.mayForbid(line.Words) || asks && commands.AsksFirst(line.Words) {
			break
		}
	}
	part := e.waiting[:n]
	e.waiting = e.waiting[n:]
	return part
}

func (e *execution) mayOpenWalk(line *argv.Line) bool {
	return e.work.Receive == nil && commands.IsScan(line.Words[0])
}

// locate makes messages name a command's line. One that a shell command made has none of its own.
func (e *execution) locate(number int) {
	if number != 0 {
		e.Out.Line = number
	}
}

// receive takes a reply from the backend, and reports whether the batch should go on.
func (e *execution) receive(line *argv.Line, r *backend.Reply) bool {
	e.locate(line.Number)
	if r.Pushed || r.More {
		e.showInterim(line.Words, r)
	} else if err := e.finish(line.Words, r); e.stop == nil {
		e.stop = err
	}
	if e.stop == nil {
		e.stop = e.Out.Err()
	}
	return e.stop == nil
}

// finish deals with a command's last reply, which for most is the only one.
func (e *execution) finish(words [][]byte, r *backend.Reply) (err error) {
	answer := e.transaction.hideSecrets(r.Reader)
	e.Tally.Replies++
	e.observeReply(answer)
	switch {
	case e.work.Receive != nil:
		if !e.work.Receive(words, answer) {
			err = errEnough
		}
	case answer.IsError():
		err = e.Fail(words, answer.Text())
	case !e.Out.IsQuiet(): // which spares a bulk load two calls
		e.Out.Reply(words, answer)
		e.hintAtEach(words, answer)
	}
	e.note(r.Note)
	if stop := e.followSession(words, answer); stop != nil {
		return stop
	}
	return err
}

// showInterim prints a message that the server pushed, or one of a command's many replies.
func (e *execution) showInterim(words [][]byte, r *backend.Reply) {
	if r.Pushed {
		e.Out.Pushed(r.Reader)
		return
	}
	e.Out.WithPager(false).Reply(words, r.Reader)
	e.note(r.Note)
	if r.Endless && !e.listening {
		e.listening = true
		e.Out.Listening()
	}
}
