package job

import (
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
		if err := c.checkPiece(e.finder.asker, r); err != nil {
			e.drop(c, err.Error())
		}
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
