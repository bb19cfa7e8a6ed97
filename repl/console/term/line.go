package term

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"scansh/highlight"
	"scansh/repl/shell/assist"
)

// ErrInterrupted is what ReadLine returns after Ctrl-C.
var ErrInterrupted = errors.New("interrupted")

// A Prompt says how to read one line. Its functions may be nil, and are called on the goroutine
// that called ReadLine.
type Prompt struct {
	Label     string
	Start     []byte // already on the line
	Default   []byte // what Enter on an empty line stands for
	Shortcuts []Key  // these end the read, and come back as Input.Shortcut; one that edits, only on an empty line

	Paint      func(line []byte) []highlight.Span
	Hint       func(line []byte) string // shown after the line while the cursor is at its end
	Complete   func(line []byte, pos int) assist.Completion
	Unfinished func(line []byte) bool // Enter starts another row of the same line
}

// An Input is a typed line, a paste of one or more whole lines, or a shortcut.
type Input struct {
	Text     []byte
	Pasted   bool // Text is not on the screen, and its last line may lack a line end
	Hurried  bool // it came with no pause after the line before
	Shortcut Key  // if it is not empty, there is no Text, and the prompt is off the screen
}

// A lineEdit is the state of one call to ReadLine.
type lineEdit struct {
	*Terminal
	prompt Prompt
	drawn  frame
	menu   *menu   // open after Tab
	search *search // open after Ctrl-R
}

// ReadLine lets the user edit a line. It returns io.EOF after Ctrl-D on an empty line.
func (t *Terminal) ReadLine(prompt Prompt) (Input, error) {
	const pause = 300 * time.Millisecond
	t.events.waited = 0
	input, err := t.readLine(context.Background(), prompt)
	input.Hurried = t.events.waited < pause // That goes by when keys came, so a slow command makes no pause.
	return input, err
}

func (t *Terminal) readLine(ctx context.Context, prompt Prompt) (Input, error) {
	if t.isIn(plain) {
		return t.readPlain(ctx, prompt)
	}
	l := lineEdit{Terminal: t, prompt: prompt}
	t.editor.begin()
	defer t.editor.end()
	t.editor.insert(prompt.Start)
	for {
		if t.events.isEmpty() {
			l.draw()
		}
		e, err := t.events.take(ctx)
		if err != nil {
			l.leave("")
			return Input{}, err
		}
		if input, done, err := l.handle(e); done {
			return input, err
		}
	}
}

// handle acts on one event, and reports whether it ended the line.
func (l *lineEdit) handle(e Event) (input Input, done bool, err error) {
	if e.Key == KeyResize {
		l.reflow()
		return Input{}, false, nil
	}
	if l.handleSearch(e) || l.handleMenu(e.Key) {
		return Input{}, false, nil
	}
	isEmpty := len(l.editor.line) == 0
	switch {
	case (isEmpty || e.Key == KeyPageDown || e.Key == KeyPageUp) && slices.Contains(l.prompt.Shortcuts, e.Key):
		l.erase()
		return Input{Shortcut: e.Key}, true, nil
	case isEmpty && e.Key == KeyCtrlD:
		l.leave("")
		return Input{}, true, io.EOF
	case e.Key == KeyEnter:
		input, done = l.enter()
		return input, done, nil
	case e.Key == KeyInterrupt:
		l.leave("^C")
		return Input{}, true, ErrInterrupted
	case e.Key == KeyPaste && bytes.ContainsRune(e.Text, '\n'):
		l.editor.insert(e.Text)
		l.erase()
		return Input{Text: toBytes(l.editor.line), Pasted: true}, true, nil
	}
	l.edit(e)
	return Input{}, false, nil
}

func (l *lineEdit) enter() (input Input, done bool) {
	if len(l.editor.line) == 0 {
		l.editor.insert(l.prompt.Default)
	}
	line := toBytes(l.editor.line)
	if l.prompt.Unfinished != nil && l.prompt.Unfinished(line) {
		l.editor.press(KeyEnd)
		l.editor.insert([]byte("\n"))
		return Input{}, false
	}
	l.leave("")
	return Input{Text: line}, true
}

// edit acts on an event that does not end the line.
func (l *lineEdit) edit(e Event) {
	switch e.Key {
	case KeyText, KeyPaste:
		l.editor.insert(e.Text)
	case KeyTab:
		l.complete()
	case keySearch:
		l.startSearch()
	case keyClear:
		l.Clear()
		l.drawn = frame{}
	case keySuspend:
		l.leave("^Z")
		l.suspend()
	default:
		l.editor.press(e.Key)
	}
}
