package job

import (
	"context"

	"scansh/highlight"
	"scansh/repl/session"
)

// exportElements saves the selected elements of one key, and that key's expiry.
func (e *exporter) exportElements(ctx context.Context) error {
	f := e.finder
	key := &copying{value: &value{item: &item{name: []byte(*f.selection.In)}, kind: f.inType, complete: true}}
	if err := e.findFieldDeadlines(ctx, key.value); err != nil {
		return err
	}
	write := func(it *item, text []byte) {
		e.Count++
		e.script.Element(key.kind, key.name, it.name, text)
		e.noteField(key, it.name)
	}
	// A script that gave the key up would delete the rest of it too, so no file must be left.
	completeKey := func() error {
		if err := e.complete(ctx, []*copying{key}); err != nil || !key.gone {
			return err
		}
		return session.Mistakef("%s could not be read to the end, so nothing was saved", highlight.Mention(key.name))
	}
	key.settled = true // Its own expiry comes after all its elements.
	err := e.find(ctx, []fact{sizeFact}, func(items []*item) error {
		if err := f.readElements(ctx, items, write); err != nil {
			return err
		}
		return completeKey()
	})
	if err != nil || e.Count == 0 {
		return err
	}
	key.settled = false
	return completeKey()
}
