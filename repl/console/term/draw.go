package term

import (
	"strings"

	"scansh/highlight"
)

// draw shows the line as it is now, with its hint and whatever is open under it.
func (l *lineEdit) draw() {
	width, height := l.Size()
	line, pos := l.editor.text()
	f := layOut(width, l.prompt.Label, line, l.prompt.paint(line), pos)
	var below []string
	switch {
	case l.search != nil:
		below = []string{highlight.Clip(l.search.status(line), width-1)}
	case l.menu != nil:
		below = l.menuLines(width-1, height/2)
	case pos == len(line) && l.prompt.Hint != nil:
		f.addFitted(l.fitHint(l.prompt.Hint(line), width-1-f.column))
	}
	f.crop(max(1, height-len(below)))
	for _, row := range below {
		f.breakRow()
		f.addFitted(row)
	}
	l.write(l.drawn.top() + f.String() + f.toCursor())
	l.drawn = f
}

// fitHint sets a hint off from what was typed: by its style, or else by marks around it.
func (l *lineEdit) fitHint(hint string, width int) string {
	if l.palette.Faint != (highlight.Style{}) {
		return l.palette.Faint.Paint(highlight.Clip(hint, width))
	}
	hint = highlight.Clip(strings.TrimPrefix(hint, " "), width-len(" <>"))
	if hint == "" {
		return ""
	}
	return " ‹" + hint + "›"
}

// reflow finds the cursor's row after a resize, in a terminal that wraps its lines anew.
func (l *lineEdit) reflow() {
	width, height := l.Size()
	if l.drawn.width == 0 || l.drawn.width == width {
		return
	}
	line, pos := l.editor.text()
	l.drawn = layOut(width, l.prompt.Label, line, l.prompt.paint(line), pos)
	l.drawn.cursor.row = min(l.drawn.cursor.row, height-1)
}

// leave draws the line for the last time, whole and without a hint, and moves below it.
func (l *lineEdit) leave(mark string) {
	l.write(l.drawn.top() + l.finished(l.prompt, toBytes(l.editor.line), mark))
	l.drawn = frame{}
}

// erase takes the prompt and its line off the screen.
func (l *lineEdit) erase() { l.write(l.drawn.top() + eraseBelow) }

// Echo shows a line as if it had been typed at the prompt.
func (t *Terminal) Echo(prompt Prompt, line []byte) { t.write(t.finished(prompt, line, "")) }

func (t *Terminal) finished(prompt Prompt, line []byte, mark string) string {
	width, _ := t.Size()
	f := layOut(width, prompt.Label, line, prompt.paint(line), len(line))
	f.addText(mark)
	if f.column == 0 {
		return f.String()
	}
	return f.String() + "\r\n"
}

func (p Prompt) paint(line []byte) []highlight.Span {
	if p.Paint == nil {
		return nil
	}
	return p.Paint(line)
}
