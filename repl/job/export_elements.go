package job

import (
	"context"

	"scansh/commands/reply"
	"scansh/engine"
)

// exportElements saves the selected elements of one key, and that key's expiry.
func (e *exporter) exportElements(ctx context.Context) error {
	f := e.finder
	key := &copying{value: &value{item: &item{name: []byte(*f.selection.In)}, kind: f.inType, complete: true}}
	err := f.find(ctx, sizeFact, func(items []*item) error {
		key.written = true
		cost := func(it *item) int64 { return it.bytes }
		return askWithinBudget(ctx, f.asker, items, cost, e.elementLookups(key.name)...)
	})
	for err == nil && key.written && !key.settled {
		err = ask(ctx, f.asker, []*copying{key}, e.round()...)
	}
	return err
}

func (e *exporter) elementLookups(key []byte) []lookup[*item] {
	kind := e.finder.inType
	lookups := []lookup[*item]{{
		words: aroundName(kind.Facts().Get, string(key)),
		take: func(it *item, r reply.Reader) error {
			if r.IsError() {
				return refusal("value", it.name, r)
			}
			if !isAbsent(r) {
				e.Count++
				e.script.Element(kind, key, it.name, r.Peek().Text)
			}
			return nil
		},
	}}
	if kind == engine.Hash {
		lookups = append(lookups, lookup[*item]{
			words: aroundName("HPEXPIRETIME", string(key), "FIELDS", "1"),
			take:  func(it *item, r reply.Reader) error { return e.writeFieldExpiry(key, [][]byte{it.name}, r) },
		})
	}
	return lookups
}
