package job

import (
	"bytes"
	"context"
	"slices"

	"scansh/commands/reply"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// Show prints a row for each selected item: its name, type, TTL and size, and the start of its value.
func Show(ctx context.Context, s *session.Session, sel *Selection) error {
	return withFinderAside(ctx, s, s.Backend.DB(), sel, func(f *finder) error {
		table, shown := prose.KeyTable{Painter: &s.Out.Painter}, 0
		err := f.find(ctx, everyColumn, func(items []*item) error {
			slices.SortFunc(items, func(a, b *item) int { return bytes.Compare(a.name, b.name) })
			rows, err := f.preview(ctx, items)
			if err != nil {
				return err
			}
			shown += len(rows)
			if s.Out.IsPretty() {
				s.Out.Prose(table.Rows(rows, f.noun()))
			} else {
				printRows(s, rows)
			}
			return s.Out.Err()
		})
		if err != nil {
			return err
		}
		f.noteMissingSizes()
		s.Out.Prose(s.Out.Painter.Faint.Paint(prose.Count(shown, f.noun())) + "\n")
		return nil
	})
}

// everyColumn is the facts that :show and :stats tell.
var everyColumn = []fact{typeFact, ttlFact, sizeFact}

func (f *finder) noteMissingSizes() {
	if f.sizeless > 0 {
		f.session.Out.Note("Sizes are missing for " + prose.Count(f.sizeless, f.noun()) + ": " + f.sizeTrouble)
	}
}

var rowLabels = []string{"key", "type", "ttl_ms", "bytes", "value"}

func printRows(s *session.Session, rows []prose.KeyRow) {
	cells := reply.Buffer{RESP3: true}
	addNumber := func(n int64) {
		if n < 0 {
			cells.Null()
		} else {
			cells.Int(n)
		}
	}
	for _, row := range rows {
		cells.Reset()
		cells.Bulk(row.Name)
		cells.BulkString(row.Type)
		addNumber(row.TTL)
		addNumber(row.Bytes)
		cells.Bulk(row.Value)
		s.Out.Listing().Row(rowLabels, cells.Reader())
	}
}
