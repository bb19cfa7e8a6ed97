package job

import (
	"hash/crc32"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
)

func (e *exporter) takePiece(c *copying, r reply.Reader) {
	if r.IsError() {
		e.drop(c, r.Text())
		return
	}
	elements := c.takePiece(r, c.count)
	if c.firstSum == nil {
		e.writePiece(c, elements)
	}
	if c.kind == engine.String || c.kind == engine.List {
		e.checkPieces(c, r)
	}
}

func (e *exporter) writePiece(c *copying, elements reply.Reader) {
	if !c.written && c.kind != engine.String && (len(elements) > 0 || c.kind == engine.Stream) {
		e.script.Command("DEL", c.name) // or loading twice would double a list
		c.written = true
	}
	switch c.kind {
	case engine.String:
		e.writeText(c, elements.Peek().Text)
	case engine.Stream:
		e.writeEntries(c, elements)
	default:
		e.writeElements(c, elements)
	}
}

func (e *exporter) writeText(c *copying, text []byte) {
	switch {
	case !c.written:
		e.script.Command("SET", c.name, text)
	case len(text) > 0:
		e.script.Command("APPEND", c.name, text)
	}
	c.written = true
}

func (e *exporter) writeElements(c *copying, elements reply.Reader) {
	for len(elements) > 0 {
		name := elements.Next().Text
		var value []byte
		if c.kind == engine.Hash || c.kind == engine.SortedSet {
			value = elements.Next().Text
		}
		e.script.Element(c.kind, c.name, name, value)
		if c.kind == engine.Hash && !e.noFieldExpiry {
			c.fields = append(c.fields, slices.Clone(name))
		}
	}
}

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

// checkPieces starts the second reading when the first is over, and compares them when that is.
func (e *exporter) checkPieces(c *copying, piece reply.Reader) {
	isOnePiece := c.complete && c.offset < c.count && c.firstSum == nil
	if isOnePiece || e.finder.session.Backend.About().Still {
		return
	}
	c.sum = crc32.Update(c.sum, crc32.IEEETable, piece)
	switch {
	case !c.complete:
	case c.firstSum == nil:
		c.firstSum = new(c.sum)
		c.sum, c.offset, c.complete = 0, 0, false
	case *c.firstSum != c.sum && c.offset > 0: // With nothing left, the expiry will show that it has gone.
		e.drop(c, "it changed while it was being read")
	}
}

func streamInfoWords(dst [][]byte, c *copying) [][]byte {
	return append(dst, []byte("XINFO"), []byte("STREAM"), c.name)
}

// takeStreamInfo keeps the IDs that a stream has used up, so that none is given out again.
func (e *exporter) takeStreamInfo(c *copying, r reply.Reader) {
	switch {
	case !c.complete || r.Text() == "ERR no such key": // The expiry will show that it has gone.
		return
	case r.IsError():
		e.lose(c.name, "its last ID could not be read: "+r.Text())
		return
	}
	info := r.Fields()
	words := []string{string(c.name), info["last-generated-id"].Text()}
	if added := info["entries-added"]; added != nil {
		words = append(words, "ENTRIESADDED", added.Text(), "MAXDELETEDID", info["max-deleted-entry-id"].Text())
	}
	e.script.Command("XSETID", argv.Words(words...)...)
	if groups := info["groups"].Text(); groups != "0" {
		e.lose(c.name, "its entries are saved, but not its consumer groups")
	}
}
