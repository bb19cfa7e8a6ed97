package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A Page is one SCAN reply from one node.
type Page struct {
	Node   int          // an index into the survey's nodes
	Cursor uint64       // where that node's walk goes on; 0 when it is done
	Keys   reply.Reader // an array of names, valid until the next page
}

// ScanAll walks all the surveyed nodes at once, with these options after each SCAN's cursor, and
// passes on one page at a time. It returns nil only if the walk is known to be complete.
func (c *Client) ScanAll(ctx context.Context, s *Survey, options [][]byte, visit func(Page) error) error {
	var turn sync.Mutex
	walkers, walking := errgroup.WithContext(ctx)
	for node, addr := range s.Nodes {
		from := c.conns[addr] // the survey has connected
		walkers.Go(func() (err error) {
			from.quietly(func() {
				err = from.scan(walking, options, func(page Page) error {
					turn.Lock()
					defer turn.Unlock()
					page.Node = node
					return visit(page)
				})
			})
			return err
		})
	}
	if err := walkers.Wait(); err != nil {
		return c.fail(cmp.Or(ended(ctx), err))
	}
	return c.Verify(ctx, s)
}

func (c *conn) scan(ctx context.Context, options [][]byte, visit func(Page) error) error {
	words := append(argv.Words("SCAN", "0"), options...)
	var out reply.Buffer
	c.ctx = ctx
	for c.send(words); ; {
		cursor, err := c.readCursor(&out)
		if err != nil {
			return err
		}
		if cursor != 0 {
			words[1] = strconv.AppendUint(words[1][:0], cursor, 10)
			c.send(words) // the server works on the next page while this one is read and dealt with
		}
		out.Reset()
		if err := readValue(c.in, &out, 2); err != nil {
			return c.explain(ctx, err)
		}
		if out.Reader().Peek().Kind != reply.Array {
			return c.explain(ctx, errNoPage)
		}
		if err := visit(Page{Cursor: cursor, Keys: out.Reader()}); err != nil || cursor == 0 {
			return err
		}
	}
}

var errNoPage = errors.New("its reply to SCAN is not a cursor and a page")

// readCursor reads a reply to SCAN as far as its page.
func (c *conn) readCursor(scratch *reply.Buffer) (uint64, error) {
	const pair = "*2\r\n"
	for {
		scratch.Reset()
		head, _ := c.in.Peek(len(pair)) // a failure comes again below
		isPair := string(head) == pair
		if isPair {
			_, _ = c.in.Discard(len(pair))
		}
		if err := readValue(c.in, scratch, 1); err != nil {
			return 0, c.explain(c.ctx, err)
		}
		value := scratch.Reader().Peek()
		switch cursor, err := strconv.ParseUint(string(value.Text), 10, 64); {
		case isPair && err == nil:
			return cursor, nil
		case value.Kind == reply.Error:
			return 0, fmt.Errorf("%s: %w", c.addr, refusal("SCAN", scratch.Reader()))
		case value.Kind != reply.Push:
			return 0, c.explain(c.ctx, errNoPage)
		}
	}
}
