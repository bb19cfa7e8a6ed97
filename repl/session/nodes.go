package session

import (
	"cmp"
	"context"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// RunOnNodes runs a command on every primary of a cluster, or on the only place that there is, and
// prints each reply under its address. It asks before harm once, and goes on past a node that fails.
func (s *Session) RunOnNodes(ctx context.Context, words [][]byte) error {
	if s.Backend.InTransaction() {
		return Mistake("a transaction is open, and it is held on one node. Type EXEC or DISCARD first")
	}
	nodes, err := s.Backend.Primaries(ctx)
	if err != nil {
		return s.Report(err)
	}
	if len(nodes) == 0 {
		return s.runOnNode(ctx, "", words)
	}
	everywhere := *s
	everywhere.primaries = nodes
	if err := everywhere.askIfHarmful(ctx, words); err != nil {
		return err
	}
	var failure error
	for _, node := range nodes {
		err := s.runOnNode(ctx, node, words)
		if err != nil && (s.StopOnError || s.mustStop(ctx) != nil) {
			return err
		}
		failure = cmp.Or(failure, err)
	}
	return failure
}

func (s *Session) runOnNode(ctx context.Context, node string, words [][]byte) error {
	label := cmp.Or(node, s.Backend.About().Addr, "scansh")
	var stop error
	receive := func(_ [][]byte, r reply.Reader) bool {
		if r.IsError() {
			var masked reply.Buffer
			masked.Error(redact.Message(r.Text(), words))
			r = masked.Reader()
			s.Tally.Errors++
			if s.StopOnError {
				stop = ErrStopped
			}
		}
		s.Out.Listing().NodeReply(label, words, r)
		return true
	}
	err := s.Run(ctx, Work{Next: backend.Lines(argv.Line{Words: words}), Receive: receive, node: node})
	return cmp.Or(err, stop)
}

// countKeys returns how many keys there are where the next command goes. A server that will not
// tell counts as empty.
func (s *Session) countKeys(ctx context.Context) (keys int) {
	dbsize := argv.Words("DBSIZE")
	if len(s.primaries) == 0 {
		size, _ := s.Backend.Peek(ctx, dbsize)
		keys, _ = strconv.Atoi(size.Text())
	}
	add := func(_ *argv.Line, size *backend.Reply) bool {
		n, _ := strconv.Atoi(size.Text())
		keys += n
		return true
	}
	for _, node := range s.primaries {
		_ = s.Backend.Run(ctx, backend.Batch{Next: backend.Lines(argv.Line{Words: dbsize}), Receive: add, Node: node})
	}
	return keys
}
