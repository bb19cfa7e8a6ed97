package repl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/remote"
	"scansh/highlight"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// A KeyQuery chooses keys by the options of SCAN. Those that are nil or 0 are left out.
type KeyQuery struct {
	Pattern, Type *string
	Count         int
}

// bulkCount is the COUNT of a scan that nobody watches: few round trips, each still brief for a server.
const bulkCount = 1000

var errNotAPage = errors.New("the reply to SCAN is not a page")

func (q KeyQuery) firstCall() [][]byte {
	words := argv.Words("SCAN", "0", "COUNT", strconv.Itoa(cmp.Or(q.Count, bulkCount)))
	if q.Pattern != nil {
		words = append(words, argv.Words("MATCH", *q.Pattern)...)
	}
	if q.Type != nil {
		words = append(words, argv.Words("TYPE", *q.Type)...)
	}
	return words
}

// PrintKeys prints every key that a query finds, one a line.
func (s *Shell) PrintKeys(ctx context.Context, query KeyQuery) error {
	defer s.switchSource(source{quiet: true})() // An error among the names would pass for one.
	printer, quoted := &s.config.Printer, 0
	rawLines := printer.Format == highlight.Raw && printer.Terminator == "\n" && !s.config.FormatChosen
	err := s.scanKeys(ctx, query, func(key []byte) {
		// As two lines it would name two other keys, which the next program may well delete.
		if rawLines && bytes.IndexByte(key, '\n') >= 0 {
			key = []byte(screen.Spell([][]byte{key}))
			quoted++
		}
		printer.PrintName(s.out, key)
	})
	if quoted > 0 {
		s.log("printed " + screen.Count(quoted, "name") + " in quotes because of a line end inside; --csv and --json quote every name, and --raw none")
	}
	return err
}

// scanKeys shows visit the keys of one whole iteration, outside any walk. A key may come twice.
func (s *Shell) scanKeys(ctx context.Context, query KeyQuery, visit func(key []byte)) error {
	words := query.firstCall()
	if s.server != nil {
		return s.server.scanKeys(ctx, words[2:], visit)
	}
	for {
		if err := s.call(ctx, words); err != nil {
			return err
		}
		if r := s.reply.Reader(); r.IsError() {
			return errors.New("SCAN failed: " + r.Text())
		}
		page, ok := walk.ReadPage(commands.Scan{}, 0, s.reply.Reader())
		if !ok {
			return errNotAPage
		}
		for item := range page.Items() {
			visit(item.Name)
		}
		if err := s.betweenPages(ctx, page.Next); err != nil || page.Next == 0 {
			return err
		}
		words[1] = strconv.AppendUint(words[1][:0], page.Next, 10)
	}
}

// scanKeys is Shell.scanKeys over all of a cluster's primaries at once, or over the one server.
func (v *server) scanKeys(ctx context.Context, options [][]byte, visit func(key []byte)) error {
	survey, err := v.Survey(ctx)
	if err != nil {
		return v.report(err)
	}
	s, found, counts, done := v.shell, 0, make([]int, len(survey.Nodes)), 0
	var nodes []string
	if v.IsCluster() {
		nodes = survey.Nodes
	}
	v.progress.start()
	defer v.progress.erase()
	err = v.ScanAll(ctx, survey, options, func(page remote.Page) error {
		n := page.Keys.Next().Len
		if n > 0 && s.config.Width > 0 {
			v.progress.erase() // The names may be going to the same terminal.
		}
		for range n {
			visit(page.Keys.Value().Peek().Text)
		}
		found, counts[page.Node] = found+n, counts[page.Node]+n
		if page.Cursor == 0 {
			done++
		}
		if v.progress.isDue() {
			v.progress.draw("scanning · " + screen.Count(found, "key") + " · " + screen.Position(page.Cursor, done, nodes))
		}
		return s.betweenPages(ctx, page.Cursor)
	})
	if v.progress.erase(); err != nil {
		return v.report(incomplete(err, found))
	}
	for i, addr := range nodes {
		v.remark("%s from node %d of %d, %s", screen.Count(counts[i], "key"), i+1, len(nodes), addr)
	}
	return nil
}

func incomplete(err error, found int) error {
	if _, disturbed := errors.AsType[*remote.DisturbedError](err); disturbed || found > 0 {
		return fmt.Errorf("the scan is NOT COMPLETE: %w", err)
	}
	return err
}

// betweenPages waits for the interval if a page has another after it, and says if the scan should stop.
func (s *Shell) betweenPages(ctx context.Context, cursor uint64) error {
	if s.config.Interval > 0 && cursor != 0 {
		return s.pause(ctx)
	}
	return s.proceed(ctx)
}
