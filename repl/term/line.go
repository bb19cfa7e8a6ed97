package term

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"

	"scansh/highlight"
)

// ErrInterrupted is what ReadLine returns after Ctrl-C.
var ErrInterrupted = errors.New("interrupted")

// A Prompt says how to read one line. Its functions may be nil, and are called on the goroutine
// that called ReadLine.
type Prompt struct {
	Label   string
	Start   []byte // already on the line
	Default []byte // what Enter on an empty line stands for

	Paint      func(line []byte) []highlight.Span
	Hint       func(line []byte) string // shown after the line while the cursor is at its end
	Complete   func(line []byte, pos int) Completion
	Unfinished func(line []byte) bool // Enter starts another row of the same line
}

// An Input is a typed line, or a paste of one or more whole lines.
type Input struct {
	Text   []byte
	Pasted bool // Text is not on the screen, and its last line may lack a line end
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
	if t.plain {
		return t.readPlain(prompt)
	}
	l := lineEdit{Terminal: t, prompt: prompt}
	t.editor.begin()
	defer t.editor.end()
	t.editor.insert(prompt.Start)
	for {
		if t.input.idle() {
			l.draw()
		}
		e := t.input.take()
		if e.key == keyResize {
			l.reflow()
			continue
		}
		if l.steerSearch(e) || l.steerMenu(e.key) {
			continue
		}
		if input, done, err := l.handle(e); done {
			return input, err
		}
	}
}

// handle acts on one event, and reports whether it ended the line.
func (l *lineEdit) handle(e event) (input Input, done bool, err error) {
	switch {
	case e.key == keyEnter:
		return l.enter()
	case e.key == keyInterrupt:
		l.leave("^C")
		return Input{}, true, ErrInterrupted
	case e.key == keyClosed, e.key == keyEndOrDelete && len(l.editor.line) == 0:
		l.leave("")
		return Input{}, true, io.EOF
	case e.key == keyPaste && bytes.ContainsRune(e.text, '\n'):
		l.editor.insert(e.text)
		l.write(l.drawn.top() + eraseBelow)
		return Input{Text: toBytes(l.editor.line), Pasted: true}, true, nil
	}
	l.edit(e)
	return Input{}, false, nil
}

func (l *lineEdit) enter() (input Input, done bool, err error) {
	if len(l.editor.line) == 0 {
		l.editor.insert(l.prompt.Default)
	}
	line := toBytes(l.editor.line)
	if l.prompt.Unfinished != nil && l.prompt.Unfinished(line) {
		l.editor.press(keyEnd)
		l.editor.insert([]byte("\n"))
		return Input{}, false, nil
	}
	l.leave("")
	return Input{Text: line}, true, nil
}

// edit passes on only the keys that readline is known to get right.
func (l *lineEdit) edit(e event) {
	switch e.key {
	case keyText, keyPaste:
		l.editor.insert(e.text)
	case keyHome, keyEnd, keyLeft, keyRight, keyWordLeft, keyWordRight, keyUp, keyDown,
		keyBackspace, keyKillToStart, keyKillToEnd, keyKillNextWord, keyYank, keyTranspose:
		l.editor.press(e.key)
	case keyDelete, keyEndOrDelete:
		if len(l.editor.line) > 0 { // readline would take it for the end of input
			l.editor.press(keyDelete)
		}
	case keyKillArgument:
		l.editor.killBack(func(r rune) bool { return !unicode.IsSpace(r) })
	case keyKillWord:
		l.editor.killBack(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	case keyTab:
		l.complete()
	case keySearch:
		l.search = &search{before: l.editor.buffer}
		l.editor.press(keySearch)
	case keyClear:
		l.Clear()
		l.drawn = frame{}
	case keySuspend:
		l.leave("^Z")
		l.suspend()
	default:
	}
}

// Confirm asks a question whose answer is no unless the user says otherwise.
func (t *Terminal) Confirm(question string) bool {
	defer t.input.setAside()()
	answer, err := t.ReadLine(Prompt{Label: question + " [y/N] "})
	word := strings.ToLower(string(bytes.TrimSpace(answer.Text)))
	return err == nil && (word == "y" || word == "yes")
}
