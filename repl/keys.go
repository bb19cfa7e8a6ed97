package repl

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"scansh/commands"
	"scansh/repl/walk"
)

// A KeyQuery chooses keys by the options of SCAN. Those that are nil or 0 are left out.
type KeyQuery struct {
	Pattern, Type *string
	Count         int
}

// bulkCount is the COUNT of a scan that nobody watches: few round trips, each still brief for a server.
const bulkCount = 1000

func (q KeyQuery) firstCall() [][]byte {
	words := wordsOf("SCAN", "0", "COUNT", strconv.Itoa(cmp.Or(q.Count, bulkCount)))
	if q.Pattern != nil {
		words = append(words, wordsOf("MATCH", *q.Pattern)...)
	}
	if q.Type != nil {
		words = append(words, wordsOf("TYPE", *q.Type)...)
	}
	return words
}

// PrintKeys prints every key that a query finds, one a line.
func (s *Shell) PrintKeys(ctx context.Context, query KeyQuery) error {
	defer func(outer source) { s.source = outer }(s.source)
	s.source = source{quiet: true} // An error among the names would pass for one.
	return s.scanKeys(ctx, query, func(key []byte) { s.config.Printer.PrintName(s.out, key) })
}

// scanKeys shows visit the keys of one whole iteration, outside any walk. A key may come twice.
func (s *Shell) scanKeys(ctx context.Context, query KeyQuery, visit func(key []byte)) error {
	words := query.firstCall()
	if s.server != nil {
		return s.server.scanKeys(ctx, words[2:], visit)
	}
	for {
		if err := s.proceed(ctx); err != nil {
			return err
		}
		if err := s.call(ctx, words); err != nil {
			return err
		}
		if r := s.reply.Reader(); r.IsError() {
			return errors.New("SCAN failed: " + string(r.Peek().Text))
		}
		page, ok := walk.ReadPage(commands.Scan{}, 0, s.reply.Reader())
		if !ok {
			return errors.New("the reply to SCAN is not a page")
		}
		for item := range page.Items() {
			visit(item.Name)
		}
		if page.Next == 0 {
			return nil
		}
		words[1] = strconv.AppendUint(words[1][:0], page.Next, 10)
		if s.config.Interval > 0 {
			if err := s.pause(ctx); err != nil {
				return err
			}
		}
	}
}
