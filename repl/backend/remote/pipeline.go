package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A pipeline runs one batch. It sends commands ahead, up to the first whose outcome later ones depend on.
type pipeline struct {
	session     *session
	batch       backend.Batch
	pendingNote func() string // returns, once, what the user has yet to be told

	lines   []argv.Line // of the oldest part, those that have no reply yet
	next    []argv.Line // the part after that
	stopped bool        // the receiver wants nothing more sent
	hasNext bool        // next has been asked for, though it may be empty

	sent []request // in flight, for the first of lines and then of next
	room []request // the memory of sent, to use again

	out    reply.Buffer
	answer backend.Reply
}

// A request is a command that was sent ahead.
type request struct {
	to    *conn
	words [][]byte
	verb  verb
	key   []byte       // on a cluster, the key that chose the node
	reply reply.Reader // set if the reply had to be read before its turn
}

// errDone ends a batch that was stopped with nothing in flight.
var errDone = errors.New("done")

func (p *pipeline) run(ctx context.Context) error {
	pool := p.session.pool
	*pool.observer = observer{waiting: p.batch.Waiting, pushed: p.passOnPush, stalled: p.batch.Stalled}
	defer func() { *pool.observer = observer{} }()

	for p.hasLines() {
		if !p.batch.Stepwise && p.batch.Node == "" && !p.stopped && ctx.Err() == nil {
			p.fill()
		}
		switch err := p.runOldest(ctx); {
		case err == nil:
		case errors.Is(err, errShutDown):
			p.session.close()
		case errors.Is(err, errDone):
			return nil
		default:
			return p.fail(err)
		}
		p.lines = p.lines[1:]
	}
	return nil
}

// fail ends the batch at its oldest line.
func (p *pipeline) fail(err error) error {
	unknown, cause := len(p.sent), err
	if sent, ok := errors.AsType[*unknownOutcomeError](err); ok {
		unknown++
		cause = sent.cause
	}
	if len(p.sent) > 0 {
		defer p.session.close() // even where one node that cannot be reached would leave the others in step
		err = fmt.Errorf("%w; %d more had been sent and may have run", err, len(p.sent))
	}
	return &backend.LineError{Line: p.lines[0].Number, Unknown: unknown, Err: p.session.fail(err), Cause: cause}
}

// hasLines moves on to the next part if it must, and reports whether the batch goes on.
func (p *pipeline) hasLines() bool {
	if len(p.lines) > 0 {
		return true
	}
	if !p.hasNext {
		p.next = p.batch.Next()
	}
	p.lines = p.next
	p.hasNext = false
	return len(p.lines) > 0
}

// fill sends all that may go now. A single server is given the next part as well, so that it never
// runs dry. A cluster is not, since a redirect may be on its way.
func (p *pipeline) fill() {
	if len(p.sent) == 0 {
		p.sendAhead(p.lines)
	}
	if !p.hasNext && len(p.sent) == len(p.lines) && !p.session.pool.routes() {
		p.next = p.batch.Next()
		p.hasNext = true
		p.sendAhead(p.next)
	}
}

func (p *pipeline) sendAhead(lines []argv.Line) {
	const commandsPerWrite = 256 // lets the server start while the rest are encoded
	nothingOwed := len(p.sent) == 0 && len(lines) < commandsPerWrite
	p.sent = append(slices.Grow(p.room[:0], len(p.sent)+len(lines)), p.sent...)
	for i := range lines {
		r := p.plan(lines[i].Words)
		if r.to == nil {
			break
		}
		r.to.used = true
		r.to.spacer.setOn(p.batch.Spaced && r.to.server.isDistant())
		r.to.out.Queued.Words(r.words)
		p.sent = append(p.sent, r)
		if (i+1)%commandsPerWrite == 0 {
			p.session.pool.flush(false)
		}
	}
	p.room = p.sent
	p.session.pool.flush(nothingOwed)
}

// plan finds the connection on which a command can be sent ahead. There is none if the command must
// run alone, or if finding out would take a round trip.
func (p *pipeline) plan(words [][]byte) request {
	s, v := p.session, classify(words)
	switch {
	case v.runsAlone(), v == exec && len(s.tx.changes) > 0:
		return request{}
	case !s.pool.routes():
		return request{to: s.pool.conns[s.pool.home], words: words, verb: v}
	case v != ordinary || s.tx.open:
		return request{}
	}
	info, _ := s.router.described(words)
	key, ok := info.key(words)
	if !ok || info.blocks {
		return request{}
	}
	return request{to: s.pool.conns[s.router.nodeFor(words, key)], words: words, key: key}
}

// runOldest passes on the replies to the first of p.lines, which it sends if that is still to do.
func (p *pipeline) runOldest(ctx context.Context) error {
	if len(p.sent) == 0 {
		return p.runAlone(ctx, p.lines[0].Words)
	}
	if err := p.collect(ctx); err != nil {
		return err
	}
	p.answer = backend.Reply{}
	return p.passOn()
}

func (p *pipeline) runAlone(ctx context.Context, words [][]byte) error {
	s, v := p.session, classify(words)
	ran := [][][]byte{words}
	if v == exec {
		ran = s.tx.commands
	}
	if err := s.do(ctx, p.batch.Node, words, &p.out); err != nil {
		return err
	}
	p.answer = backend.Reply{}
	if p.out.Reader().IsError() {
		return p.passOn()
	}
	if s.pool.routes() && !s.tx.open && p.batch.Node == "" {
		p.answer.Note = oneNodeNote(ctx, s, ran)
	}
	switch v {
	case stream:
		p.answer.Endless = true
		return p.passOnSeveral(ctx, 0)
	case unsubscribe:
		return p.passOnSeveral(ctx, len(words)-1)
	}
	return p.passOn()
}

// passOnSeveral passes on the reply in p.out and those that follow it: count in all, unless they are endless.
func (p *pipeline) passOnSeveral(ctx context.Context, count int) error {
	s := p.session
	for n := 1; ; n++ {
		more := p.answer.Endless || n < count
		p.answer.More = more
		err := p.passOn()
		if err != nil && more {
			s.close() // Nothing else stops the rest from coming.
		}
		if err != nil || !more {
			return err
		}
		p.answer.Note = ""
		if err := s.pool.conns[s.reached].receive(ctx, p.lines[0].Words, &p.out); err != nil {
			return err
		}
	}
}

// passOn gives the receiver p.answer, with the reply in p.out.
func (p *pipeline) passOn() error {
	p.answer.Reader = p.out.Reader()
	if pool := p.session.pool; p.answer.IsError() && pool.server.mode == "sentinel" {
		p.answer.Note = scanNote(pool)
	}
	if note := p.pendingNote(); note != "" {
		p.answer.Note = joinNotes(note, p.answer.Note)
	}
	if !p.batch.Receive(&p.lines[0], &p.answer) {
		p.stopped = true
	}
	switch {
	case !p.stopped:
		return nil
	case len(p.sent) == 0:
		return errDone
	case p.batch.Drain:
		return nil
	}
	return errStopped
}

func (p *pipeline) passOnPush(message reply.Reader) bool {
	return p.batch.Receive(&p.lines[0], &backend.Reply{Reader: message, Pushed: true})
}

// collect puts the reply to the oldest request in p.out.
func (p *pipeline) collect(ctx context.Context) error {
	s, oldest := p.session, &p.sent[0]
	p.sent = p.sent[1:]
	s.reached = oldest.to.addr
	if oldest.reply != nil {
		p.out.Reset()
		p.out.Raw(oldest.reply)
	} else if err := oldest.to.receive(ctx, oldest.words, &p.out); err != nil {
		return outcomeUnknown(err, oldest.words)
	}
	if s.pool.routes() && isRedirect(p.out.Reader()) {
		return p.redirect(ctx, oldest)
	}
	return s.track(ctx, oldest.verb, oldest.words, p.out.Reader())
}

var errOvertaken = errors.New("the command was not run: its slot was moving, and a later command has used its key already")

// redirect sends a request that was turned away to the right node. It first takes in every
// outstanding reply, which frees the connections. Later commands for the same key were turned away
// too, and follow in their turn.
func (p *pipeline) redirect(ctx context.Context, r *request) error {
	for i := range p.sent {
		later := &p.sent[i]
		if later.reply != nil {
			break
		}
		var out reply.Buffer
		if err := later.to.receive(ctx, later.words, &out); err != nil {
			return err
		}
		later.reply = out.Reader()
	}
	if slices.ContainsFunc(p.sent, r.wasOvertakenBy) {
		return errOvertaken
	}
	return p.session.followRedirects(ctx, r.words, &p.out)
}

// wasOvertakenBy reports whether a later command ran on a key of r, which was turned away. That
// happens if a node gains a slot, or calls off a migration, between the two.
func (r *request) wasOvertakenBy(later request) bool {
	if later.to != r.to || isRedirect(later.reply) || bytes.HasPrefix(later.reply, []byte("-TRYAGAIN")) {
		return false
	}
	return (mentions(later.words, r.key) || mentions(r.words, later.key)) && backend.SlotOf(r.key) == backend.SlotOf(later.key)
}

func mentions(words [][]byte, key []byte) bool {
	return slices.ContainsFunc(words[1:], func(word []byte) bool { return bytes.Equal(word, key) })
}
