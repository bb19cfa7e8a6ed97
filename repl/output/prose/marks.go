package prose

import (
	"scansh/highlight"
	"scansh/repl/session/walk"
)

// Each mark has its own shape, so that none depends on colour.
var markGlyphs = [walk.Marks]string{"●", "○", "✗", "◎", "+", "·", "?"}

// Mark returns the one character that stands for a mark in every picture of a table.
func (p *Painter) Mark(mark walk.Mark) string {
	styles := [walk.Marks]highlight.Style{p.Good, p.Key, p.Bad, p.Warning, p.Note, p.Faint, p.Faint}
	return styles[mark].Paint(markGlyphs[mark])
}

// NameStyle returns the style of a name that stands beside its mark.
func (p *Painter) NameStyle(mark walk.Mark) highlight.Style {
	return [walk.Marks]highlight.Style{p.String, p.Key, p.Bad, p.Warning, p.Note, p.Faint, p.Faint}[mark]
}
