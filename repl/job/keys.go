// Package job does work on many keys: it lists those that match, and runs a command for each.
package job

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/screen"
	"scansh/repl/session"
)

// A Selection chooses keys by the options of SCAN. Those that are nil or 0 are left out.
type Selection struct {
	Pattern, Type *string
	Count         int
}

// bulkCount is the COUNT of a scan that nobody watches: few round trips, each still brief for a server.
const bulkCount = 1000

func (sel Selection) query() backend.Query {
	words := argv.Words("SCAN", "0", "COUNT", strconv.Itoa(cmp.Or(sel.Count, bulkCount)))
	if sel.Pattern != nil {
		words = append(words, argv.Words("MATCH", *sel.Pattern)...)
	}
	if sel.Type != nil {
		words = append(words, argv.Words("TYPE", *sel.Type)...)
	}
	return backend.Query{Words: words, CursorAt: 1, Purpose: backend.Bulk}
}

// PrintKeys prints every selected key, one a line.
func PrintKeys(ctx context.Context, s *session.Session, sel Selection) error {
	s.Out = s.Out.Quiet() // A note or an error among the names would pass for one.
	quoted := 0
	err := scanKeys(ctx, s, sel, func(key []byte) {
		if s.Out.Name(key) {
			quoted++
		}
	})
	if quoted > 0 {
		s.Out.Log("printed " + screen.Count(quoted, "name") + " in quotes because of a line end inside; --csv and --json quote every name, and --raw none")
	}
	return err
}

// distinctKeys returns each selected key once, in the order that they first came.
func distinctKeys(ctx context.Context, s *session.Session, sel Selection) ([][]byte, error) {
	var keys [][]byte
	seen := map[string]bool{}
	err := scanKeys(ctx, s, sel, func(key []byte) {
		if !seen[string(key)] {
			seen[string(key)] = true
			keys = append(keys, bytes.Clone(key))
		}
	})
	return keys, err
}

// scanKeys shows visit the keys of one whole iteration, outside any walk. A key may come twice.
func scanKeys(ctx context.Context, s *session.Session, sel Selection, visit func(key []byte)) error {
	progress := s.Out.StartProgress()
	defer progress.Stop()
	found, foundOn := 0, map[int]int{}
	var nodes []string
	for page, err := range s.Pages(ctx, sel.query()) {
		if err != nil {
			return s.Report(explain(err, found))
		}
		for items := page.Items; len(items) > 0; {
			visit(items.Value().Peek().Text)
		}
		if page.Doubt != "" {
			return s.Report(incomplete(errors.New(page.Doubt)))
		}
		found += page.Len
		foundOn[page.Node] += page.Len
		nodes = page.Place.Nodes
		if progress.IsDue() {
			cursor, _ := strconv.ParseUint(page.Cursor, 10, 64) // Any other cursor shows as 0%.
			progress.Draw("scanning · " + screen.Count(found, "key") + " · " + screen.Position(cursor, page.Place))
		}
	}
	for i, addr := range nodes {
		s.Out.Note(fmt.Sprintf("%s from node %d of %d, %s", screen.Count(foundOn[i], "key"), i+1, len(nodes), addr))
	}
	return nil
}

// explain words the error that ended a scan after so many keys.
func explain(err error, found int) error {
	if _, refused := errors.AsType[*backend.RefusedError](err); refused {
		err = fmt.Errorf("SCAN failed: %w", err)
	}
	if found > 0 {
		return incomplete(err)
	}
	return err
}

func incomplete(err error) error { return fmt.Errorf("the scan is NOT COMPLETE: %w", err) }
