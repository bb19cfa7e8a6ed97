package term

import (
	"fmt"
	"strings"

	"scansh/highlight"
	"scansh/repl/shell/assist"

	"github.com/mattn/go-runewidth"
)

const (
	menuRows  = 8
	columnGap = 2
)

// A menu is the list of candidates under the line.
type menu struct {
	assist.Completion
	before   buffer
	start    int // where on the line, in runes, the chosen candidate begins
	selected int // -1 until the second Tab
}

func (l *lineEdit) complete() {
	if l.prompt.Complete == nil {
		return
	}
	line, pos := l.editor.text()
	c := l.prompt.Complete(line, pos)
	if len(c.Candidates) == 0 && c.Partial == "" {
		return
	}
	start, end := len(toRunes(line[:c.Start])), len(toRunes(line[:c.End]))
	switch {
	case len(c.Candidates) == 1 && c.Partial == "":
		l.editor.replace(start, end, toRunes([]byte(c.Candidates[0].Text)))
		return
	case c.Common != "":
		l.editor.replace(start, end, toRunes([]byte(c.Common)))
	default:
		l.editor.set(buffer{l.editor.line, end})
	}
	l.menu = &menu{Completion: c, before: l.editor.buffer, start: start, selected: -1}
}

// handleMenu reports whether an open menu used up the key. Any other key closes it.
func (l *lineEdit) handleMenu(k Key) bool {
	m := l.menu
	switch {
	case m == nil:
		return false
	case k == KeyEscape || k == keyCancel:
		l.editor.set(m.before)
		l.menu = nil
		return true
	case k != KeyTab && k != KeyBackTab || len(m.Candidates) == 0:
		l.menu = nil
		return false
	case k == KeyTab:
		m.selected = (m.selected + 1) % len(m.Candidates)
	default:
		m.selected = (max(m.selected, 0) + len(m.Candidates) - 1) % len(m.Candidates)
	}
	// Without the space that ends a candidate, so that typing one does not make two.
	text := strings.TrimSuffix(m.Candidates[m.selected].Text, " ")
	l.editor.replace(m.start, l.editor.pos, toRunes([]byte(text)))
	return true
}

// menuLines lays out the page of candidates that holds the selected one, in at most height rows.
func (l *lineEdit) menuLines(width, height int) []string {
	m := l.menu
	height = max(1, min(menuRows, height-1))
	cell := 1                            // the width of a column
	noted := len(m.Candidates) <= height // each candidate gets a row, with its note
	for _, c := range m.Candidates {
		cell = min(max(cell, runewidth.StringWidth(c.Label)), width)
		noted = noted && c.Note != ""
	}
	columns := (width + columnGap) / (cell + columnGap)
	if noted {
		columns = 1
	}
	perPage := columns * height
	first := max(m.selected, 0) / perPage * perPage
	page := m.Candidates[first:min(first+perPage, len(m.Candidates))]
	rows := make([]string, (len(page)+columns-1)/columns)
	for i, c := range page {
		label := highlight.Clip(c.Label, cell)
		padding := strings.Repeat(" ", cell+columnGap-runewidth.StringWidth(label))
		if first+i == m.selected {
			label = l.palette.Match.Paint(label)
		}
		switch {
		case noted && width > cell+columnGap:
			label += padding + l.palette.Faint.Paint(highlight.Clip(c.Note, width-cell-columnGap))
		case i%columns < columns-1:
			label += padding
		}
		rows[i/columns] += label
	}
	footer := m.Partial
	if len(page) < len(m.Candidates) {
		position := fmt.Sprintf("%d-%d of %d", first+1, first+len(page), len(m.Candidates))
		footer = strings.TrimSuffix(position+" · "+footer, " · ")
	}
	if footer != "" {
		rows = append(rows, l.palette.Faint.Paint(highlight.Clip(footer, width)))
	}
	return rows
}
