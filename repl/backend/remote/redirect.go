package remote

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// maxRedirects ends a chase between nodes that disagree. The last redirect is then the reply.
const maxRedirects = 16

// A redirect is a node's answer that it did not run a command, and which node would.
type redirect struct {
	slot uint64
	node announcedNode
	ask  bool // the slot is on its way there, and only this command is to follow
}

func isRedirect(answer reply.Reader) bool {
	return bytes.HasPrefix(answer, []byte("-MOVED ")) || bytes.HasPrefix(answer, []byte("-ASK "))
}

func parseRedirect(answer reply.Reader) (r redirect, ok bool) {
	if !isRedirect(answer) {
		return r, false
	}
	fields := strings.Fields(answer.Text())
	if len(fields) != 3 {
		return r, false
	}
	slot, err := strconv.ParseUint(fields[1], 10, 64)
	colon := strings.LastIndexByte(fields[2], ':') // An IPv6 address comes without brackets.
	if err != nil || slot >= backend.SlotCount || colon < 0 {
		return r, false
	}
	node := announcedNode{host: fields[2][:colon], port: fields[2][colon+1:]}
	return redirect{slot, node, fields[0] == "ASK"}, true
}

// followRedirects replaces a redirect in out with the reply of the node that it names.
func (s *session) followRedirects(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	for range maxRedirects {
		r, ok := parseRedirect(out.Reader())
		if !ok || !s.pool.routes() || !s.tx.mayRedirect(classify(words)) {
			break
		}
		to, err := s.prepareTarget(ctx, r)
		if err == nil && s.tx.open {
			err = s.moveTransaction(ctx, to, classify(words) == exec)
		}
		if errors.Is(err, errCrossSlot) {
			out.Reset()
			out.Error(err.Error())
			return nil
		}
		if err != nil {
			return err
		}
		if err := s.exchange(ctx, to, words, out); err != nil {
			return err
		}
	}
	return nil
}

// prepareTarget readies the node that a redirect names for the command that was turned away.
func (s *session) prepareTarget(ctx context.Context, r redirect) (*conn, error) {
	to, err := s.pool.connect(ctx, s.router.addressOf(r.node, s.reached))
	switch {
	case err != nil:
		return nil, err
	case r.ask:
		return to, to.require(ctx, "ASKING")
	case s.tx.open, s.router.owners != nil && s.router.owners[r.slot] != s.reached:
		return to, nil
	}
	// The slot map is out of date. Slots seldom move alone, and their new owner is the first to know.
	if err := s.router.loadSlots(ctx, to.addr); err != nil && !errors.Is(err, errNoSlotMap) {
		return nil, err
	}
	return to, nil
}

var errCrossSlot = errors.New("CROSSSLOT the keys of a transaction must all be in one slot")

// moveTransaction queues a transaction again on the node that has its keys, which was not known at
// MULTI. Nothing of it has run. If the old node turned EXEC away, it has discarded its copy already.
func (s *session) moveTransaction(ctx context.Context, to *conn, discarded bool) error {
	if !discarded {
		if err := s.pool.conns[s.tx.node].require(ctx, "DISCARD"); err != nil {
			return err
		}
	}
	s.tx.node = to.addr
	to.used = true
	if err := to.require(ctx, "MULTI"); err != nil {
		return err
	}
	var answer reply.Buffer
	for _, words := range s.tx.commands {
		to.send(words)
		if err := to.receive(ctx, words, &answer); err != nil {
			return err
		}
		switch {
		case !answer.Reader().IsError():
		case discarded:
			return refusal("queueing the transaction on "+to.addr, answer.Reader())
		default:
			return errCrossSlot
		}
	}
	return nil
}
