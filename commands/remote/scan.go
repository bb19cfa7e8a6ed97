package remote

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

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
		return c.fail(err)
	}
	return c.Verify(ctx, s)
}

func (c *conn) scan(ctx context.Context, options [][]byte, visit func(Page) error) error {
	words := append(command("SCAN", "0"), options...)
	var out reply.Buffer
	for c.send(words); ; out.Reset() {
		if err := c.receive(ctx, &out, false); err != nil {
			return err
		}
		page, err := parsePage(out.Reader())
		if err != nil {
			return fmt.Errorf("%s: %w", c.addr, err)
		}
		if page.Cursor != 0 {
			words[1] = strconv.AppendUint(words[1][:0], page.Cursor, 10)
			c.send(words) // the server works on the next page while this one is dealt with
		}
		if err := visit(page); err != nil || page.Cursor == 0 {
			return err
		}
	}
}

func parsePage(answer reply.Reader) (Page, error) {
	if answer.IsError() {
		return Page{}, refusal("SCAN", answer)
	}
	if answer.Next().Len == 2 {
		cursor, err := strconv.ParseUint(string(answer.Next().Text), 10, 64)
		if err == nil && answer.Peek().Kind == reply.Array {
			return Page{Cursor: cursor, Keys: answer}, nil
		}
	}
	return Page{}, errors.New("its reply to SCAN is not a cursor and a page")
}
