package job

import (
	"context"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

func (e *exporter) writeEntries(c *copying, entries reply.Reader) {
	if c.offset == 0 { // Only XADD makes a stream, so this one adds an entry and trims it away.
		e.script.Command("XADD", append([][]byte{c.name}, argv.Words("MAXLEN", "0", "0-1", "", "")...)...)
	}
	for len(entries) > 0 {
		words := [][]byte{c.name}
		for entry := entries.Value(); len(entry) > 0; {
			if token := entry.Next(); !token.Kind.IsAggregate() {
				words = append(words, token.Text)
			}
		}
		e.script.Command("XADD", words...)
	}
}

func streamInfoWords(topic string) func([][]byte, *copying) [][]byte {
	return func(dst [][]byte, c *copying) [][]byte { return append(dst, []byte("XINFO"), []byte(topic), c.name) }
}

// takeStreamInfo keeps the IDs that a stream has used up, so that none is given out again.
func (e *exporter) takeStreamInfo(c *copying, r reply.Reader) {
	const mostRereads = 8
	if !c.complete {
		return
	}
	info := r.Fields()
	last, added, groups := info["last-generated-id"].Text(), info["entries-added"], info["groups"].Text()
	switch {
	case r.Text() == "ERR no such key":
		e.drop(c, "")
		return
	case last == "":
		e.finder.failFor(c.name, "its entries are saved, but its last ID is unknown: "+complaint([]byte("XINFO"), r))
		return
	case c.offset > 0 || info["length"].Text() == "0":
	case c.rereads == mostRereads:
		e.drop(c, "it changed while it was being read")
		return
	default: // It gave no entries, and now has some. It may have been missing then, and never empty.
		c.rereads++
		c.complete = false
		return
	}
	words := []string{string(c.name), last}
	if added != nil {
		words = append(words, "ENTRIESADDED", added.Text(), "MAXDELETEDID", info["max-deleted-entry-id"].Text())
	}
	e.script.Command("XSETID", argv.Words(words...)...)
	if groups != "0" {
		e.grouped = append(e.grouped, c)
	}
}

// nameGroupedStreams asks about the streams that may have consumer groups. Kvrocks does not count them in XINFO STREAM.
func (e *exporter) nameGroupedStreams(ctx context.Context) error {
	streams := e.grouped
	e.grouped = nil
	return ask(ctx, e.finder.asker, streams, lookup[*copying]{streamInfoWords("GROUPS"), func(c *copying, r reply.Reader) {
		if groups := r.Peek(); !c.gone && (groups.Kind != reply.Array || groups.Len > 0) {
			e.finder.failFor(c.name, "its entries are saved, but not its consumer groups")
		}
	}})
}
