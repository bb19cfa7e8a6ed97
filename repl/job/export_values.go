package job

import (
	"hash/crc32"

	"scansh/commands/reply"
	"scansh/engine"
)

func (e *exporter) takePiece(c *copying, r reply.Reader) {
	elements, err := c.takePiece(r)
	switch {
	case err != nil:
		e.drop(c, err.Error())
	case c.gone:
		e.drop(c, "")
	case elements != nil:
		if c.firstSum == nil {
			e.writePiece(c, elements)
		}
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
		e.noteField(c, name)
	}
}

// checkPieces starts the second reading of a value that shifts when the first is over, and compares
// the two when that is.
func (e *exporter) checkPieces(c *copying, piece reply.Reader) {
	isOnePiece := c.complete && (c.offset < c.count || c.byGet) && c.firstSum == nil
	if !c.shifts() || isOnePiece || e.finder.session.Backend.About().Still {
		return
	}
	c.sum = crc32.Update(c.sum, crc32.IEEETable, piece)
	switch {
	case !c.complete:
	case c.firstSum == nil:
		c.firstSum = new(c.sum)
		c.sum, c.offset, c.complete = 0, 0, false
	case *c.firstSum != c.sum:
		e.drop(c, "it changed while it was being read")
	}
}
