package job

import (
	"bytes"
	"context"
	"encoding/json"

	"scansh/engine"
	"scansh/repl/output"
	"scansh/repl/output/prose"
)

// showWholes prints each value in full: a string as it is, and any other as JSON.
func (sh *shower) showWholes(ctx context.Context, items []*item) error {
	if sh.out.IsPretty() {
		rows := make([]prose.KeyRow, len(items))
		for i, it := range items {
			rows[i] = it.row()
		}
		sh.out.Prose(sh.columns.Heading(rows, sh.noun()))
	}
	breaksRow := map[*gathering]bool{}
	var element []byte
	record := func(g *gathering, words [][]byte) []byte {
		if g.kind != engine.String {
			element = sh.appendElement(element[:0], g.kind, words)
			return element
		}
		if bytes.ContainsAny(words[0], "\t\r\n") {
			breaksRow[g] = true
		}
		return words[0]
	}
	return sh.gather(ctx, items, record, func(g *gathering) error {
		sh.shown++
		if sh.out.IsPretty() {
			sh.out.Prose(sh.columns.Lead(g.row()))
		} else {
			sh.addFacts(g.row())
		}
		if g.kind != engine.String {
			return writeCollection(ctx, g, sh.table.LongJSON())
		}
		cell := sh.table.LongText(breaksRow[g])
		err := g.each(ctx, cell.Add)
		if err == nil { // Otherwise the row stays open, so that a part cannot pass for the whole.
			cell.EndRow()
		}
		return err
	})
}

func writeCollection(ctx context.Context, g *gathering, cell *output.LongCell) error {
	brackets := []byte("{}")
	if g.kind == engine.List || g.kind == engine.Set {
		brackets = []byte("[]")
	}
	cell.Add(brackets[:1])
	var separator []byte
	comma := []byte(",")
	err := g.each(ctx, func(element []byte) {
		cell.Add(separator)
		cell.Add(element)
		separator = comma
	})
	if err == nil {
		cell.Add(brackets[1:])
		cell.EndRow()
	}
	return err
}

// appendElement spells an element as part of a JSON array or object. An entry's fields and values stay
// a list, since a field may come twice in one.
func (sh *shower) appendElement(dst []byte, kind engine.Type, words [][]byte) []byte {
	quote := sh.table.AppendJSONString
	dst = quote(dst, words[0])
	switch {
	case kind == engine.SortedSet && json.Valid(words[1]): // unlike inf
		return append(append(dst, ':'), words[1]...)
	case kind == engine.SortedSet, kind == engine.Hash:
		return quote(append(dst, ':'), words[1])
	case kind == engine.Stream:
		dst = append(dst, ":["...)
		for i, word := range words[1:] {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = quote(dst, word)
		}
		return append(dst, ']')
	}
	return dst
}
