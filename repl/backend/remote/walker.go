package remote

import (
	"context"
	"fmt"
	"slices"
	"time"

	"scansh/commands/reply"
	"scansh/repl/backend"
	"scansh/repl/backend/stretch"
)

// A nodeWalker walks one node for scanInBulk, on a goroutine of its own.
type nodeWalker struct {
	conn  *conn
	node  int
	slots []int // nil if its cursors are known to hold no slot
	query backend.Query
	queue pageQueue

	line       *stretch.Line // nil unless the node's cursors seem to count as Redis's do
	hasRestart bool          // the next page is the first of a second start
}

func (w *nodeWalker) walk(ctx context.Context) {
	w.conn.ctx = ctx
	w.conn.awaited = w.query.Words
	var err error
	switch {
	case w.query.Sample.Share > 0:
		err = w.sample(ctx)
	case w.query.Cursors == 1:
		if w.slots == nil {
			w.line = new(stretch.Line)
		}
		err = w.follow(ctx, "0")
	default:
		err = w.split(ctx)
	}
	if err != nil {
		_ = w.pass(ctx, &bulkResult{err: err})
	}
}

// pass hands on a result, once there is room for it.
func (w *nodeWalker) pass(ctx context.Context, r *bulkResult) error {
	r.page.Restarted, w.hasRestart = w.hasRestart, false
	if r.isOver {
		r.page.Share = 1
	}
	select {
	case w.queue.full <- r:
		return nil
	case <-ctx.Done():
		return backend.Ended(ctx)
	}
}

// follow walks on with one cursor. It keeps the node busy: each call goes out as soon as its cursor is known.
func (w *nodeWalker) follow(ctx context.Context, cursor string) error {
	words := slices.Clone(w.query.Words)
	send := func(cursor []byte) {
		words[w.query.CursorAt] = cursor
		w.conn.send(words)
	}
	send([]byte(cursor))
	var guard repeatGuard
	for isOver := false; !isOver; {
		r, err := w.readPage(ctx, send)
		if err == nil {
			err = guard.check(&r.page)
		}
		if err != nil {
			return err
		}
		if w.line != nil {
			r.page.Share = w.line.Share(r.page.Cursor)
		}
		isOver = r.page.Cursor == "0"
		r.isOver = isOver
		if err := w.pass(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// timeCall makes one call while no other is under way, and times it up to its reply's first byte.
func (w *nodeWalker) timeCall(ctx context.Context, words [][]byte) (*bulkResult, time.Duration, error) {
	sent := time.Now()
	w.conn.send(words)
	return w.timePage(ctx, sent)
}

func (w *nodeWalker) timePage(ctx context.Context, sent time.Time) (*bulkResult, time.Duration, error) {
	if _, err := w.conn.in.Peek(1); err != nil {
		return nil, 0, w.conn.explain(ctx, err)
	}
	took := time.Since(sent)
	r, err := w.readPage(ctx, nil)
	return r, took, err
}

// readPage reads the next page. goOn, if set, is given any cursor but 0 before the names are read.
func (w *nodeWalker) readPage(ctx context.Context, goOn func(cursor []byte)) (*bulkResult, error) {
	r := w.queue.blank(w.node)
	for {
		if err := w.readReply(&r.reply, goOn); err != nil {
			return nil, w.conn.explain(ctx, err)
		}
		if r.reply.Reader().Peek().Kind != reply.Push {
			break
		}
	}
	if err := r.page.Read(r.reply.Reader()); err != nil {
		return nil, fmt.Errorf("%s: %w", w.conn.addr, err)
	}
	return r, nil
}

func (w *nodeWalker) readReply(out *reply.Buffer, goOn func(cursor []byte)) error {
	const pair = "*2\r\n"
	in := w.conn.in
	out.Reset()
	head, err := in.Peek(1)
	if err == nil && reply.Kind(head[0]) == reply.Array {
		head, err = in.Peek(len(pair))
	}
	if err != nil {
		return err
	}
	if goOn == nil || string(head) != pair {
		return readValue(in, out, 1)
	}
	out.Raw(head)
	_, _ = in.Discard(len(pair))
	if err := readValue(in, out, 2); err != nil {
		return err
	}
	if cursor := out.Reader()[len(pair):].Peek().Text; string(cursor) != "0" {
		goOn(cursor)
	}
	return readValue(in, out, 2)
}
