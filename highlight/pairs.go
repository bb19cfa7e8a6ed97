package highlight

import (
	"bufio"

	"github.com/mattn/go-runewidth"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// widestAlignedName keeps one long name from pushing every row's value off the screen.
const widestAlignedName = 32

// PrintPairs prints names and their values as aligned rows, each word spelled as it would be typed.
// They may come as a map, a flat array or an array of pairs. For any other reply, and in any format
// but Pretty, it is Print.
func (p *Printer) PrintPairs(w *bufio.Writer, r reply.Reader) {
	rows := pairRows{tree: p.tree(w)}
	if p.Format != Pretty || !rows.measure(r) {
		p.Print(w, r)
		return
	}
	r.Next()
	for i := range rows.count {
		if rows.nested {
			r.Next()
		}
		rows.print(&r, rows.index(i, rows.count, ')', 0))
	}
	w.WriteByte('\n')
}

type pairRows struct {
	tree
	count     int
	nested    bool // whether each pair is an array of its own
	nameWidth int
	spelling  []byte // of the word at hand
}

// measure reports whether r holds pairs that each start with a string.
func (p *pairRows) measure(r reply.Reader) bool {
	whole := r.Next()
	if whole.Len == 0 {
		return false
	}
	p.count, p.nested = whole.Len/2, whole.Kind != reply.Map && r.Peek().Kind == reply.Array
	if p.nested {
		p.count = whole.Len
	} else if whole.Len%2 == 1 {
		return false
	}
	for range p.count {
		if p.nested && r.Next().Len != 2 {
			return false
		}
		name := r.Next()
		if name.Kind != reply.Bulk && name.Kind != reply.Status {
			return false
		}
		if width := p.spell(name.Text); width <= widestAlignedName {
			p.nameWidth = max(p.nameWidth, width)
		}
		r.Value()
	}
	return true
}

func (p *pairRows) print(r *reply.Reader, indent int) {
	const gap = 2
	width := p.spell(r.Next().Text)
	p.labelled(p.palette.Key, "", p.spelling)
	indent += p.nameWidth + gap
	if width > p.nameWidth && takesManyLines(*r) {
		p.newLine(indent)
	} else {
		p.spaces(max(p.nameWidth-width, 0) + gap)
	}
	switch r.Peek().Kind {
	case reply.Bulk:
		p.spelling = argv.AppendQuoted(p.spelling[:0], r.Next().Text)
		p.labelled(p.palette.String, "", p.spelling)
	case reply.Double: // bare, like the string that RESP2 has in its place
		p.labelled(p.palette.Number, "", r.Next().Text)
	default:
		p.value(r, indent)
	}
}

// spell sets the spelling to a name's, and returns its width in columns.
func (p *pairRows) spell(name []byte) int {
	p.spelling = argv.AppendQuoted(p.spelling[:0], name)
	if printableASCII(p.spelling) == len(p.spelling) {
		return len(p.spelling)
	}
	return runewidth.StringWidth(string(p.spelling))
}
