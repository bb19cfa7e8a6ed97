package job

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// A ValueForm is how Show gives each value.
type ValueForm string

const (
	wholeForm  ValueForm = "whole"
	digestForm ValueForm = "digest"
)

// Define adds --value. Without it, a row has the start of its value.
func (form *ValueForm) Define(options *pflag.FlagSet) {
	options.Func("value", "", func(text string) error {
		*form = ValueForm(strings.ToLower(text))
		if *form != wholeForm && *form != digestForm {
			return errors.New("give whole or digest")
		}
		return nil
	})
}

// Show prints a row for each selected item.
func Show(ctx context.Context, s *session.Session, sel *Selection, form ValueForm) error {
	return withFinderAside(ctx, s, s.Backend.DB(), sel, func(f *finder) error {
		sh := &shower{finder: f, out: s.Out, columns: prose.KeyTable{Painter: &s.Out.Painter}}
		show, labels := sh.showStarts, []string{"key", "type", "ttl_ms", "bytes", "value", "cut"}
		switch form {
		case wholeForm:
			show, labels = sh.showWholes, []string{"key", "type", "ttl_ms", "bytes", "value"}
		case digestForm:
			show, labels = sh.showDigests, []string{"key", "type", "expires", "digest"}
		}
		sh.table = s.Out.Table(labels...)
		err := f.find(ctx, everyColumn, func(items []*item) error {
			slices.SortFunc(items, func(a, b *item) int { return bytes.Compare(a.name, b.name) })
			return cmp.Or(show(ctx, items), s.Out.Err())
		})
		if err != nil {
			return err
		}
		if form != digestForm {
			f.noteMissingSizes()
		}
		s.Out.Prose(s.Out.Painter.Faint.Paint(prose.Count(sh.shown, f.noun())) + "\n")
		return nil
	})
}

// A shower prints the rows of :show.
type shower struct {
	*finder
	out     *output.Output
	columns prose.KeyTable // for a person
	table   *output.Table  // for a program
	shown   int
}

func (it *item) row() prose.KeyRow {
	return prose.KeyRow{Name: it.name, Type: it.typeName, TTL: it.ttl(), Bytes: it.size()}
}

// addFacts starts a row for a program with all that comes before the value.
func (sh *shower) addFacts(row prose.KeyRow) {
	sh.table.Text(row.Name)
	sh.table.Text([]byte(row.Type))
	sh.table.Number(row.TTL)
	sh.table.Number(row.Bytes)
}

func (sh *shower) showStarts(ctx context.Context, items []*item) error {
	rows, err := sh.preview(ctx, items)
	if err != nil {
		return err
	}
	sh.shown += len(rows)
	sh.out.Prose(sh.columns.Heading(rows, sh.noun()))
	for _, row := range rows {
		if sh.out.IsPretty() {
			sh.out.Prose(sh.columns.Row(row))
			continue
		}
		sh.addFacts(row)
		sh.table.Text(row.Value)
		sh.table.Flag(row.Cut)
		sh.table.EndRow()
	}
	return nil
}

// everyColumn is the facts that :show and :stats tell.
var everyColumn = []fact{typeFact, ttlFact, sizeFact}

func (f *finder) noteMissingSizes() {
	if f.sizeless > 0 {
		f.session.Out.Note("Sizes are missing for " + prose.Count(f.sizeless, f.noun()) + ": " + f.sizeTrouble)
	}
}
