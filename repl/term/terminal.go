// Package term is the terminal under the prompt: it reads lines, hears Ctrl-C and runs the pager.
//
// readline edits the line and keeps the history. It never touches the terminal itself, because it
// knows nothing of pastes and misplaces the cursor on wide characters: this package decodes the
// keys, feeds them to readline one at a time, and draws the result.
package term

import (
	"io"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/term"

	"scansh/highlight"
)

const (
	markPastes   = "\x1b[?2004h"
	unmarkPastes = "\x1b[?2004l"
	clearScreen  = "\x1b[H\x1b[2J"
)

// A Terminal is the keyboard and screen of an interactive shell. From Open to Close it stays raw,
// also while a command runs, so that nothing typed or pasted ahead is echoed or cut short.
type Terminal struct {
	in, out *os.File
	palette highlight.Palette
	plain   bool // the terminal cannot move its cursor, so its driver edits the line
	input   *input
	editor  *editor
	signals chan os.Signal

	mode     sync.Mutex // guards raw, and the terminal's settings
	raw      bool
	original *term.State
}

// Open takes over the terminal on in, and draws on out. Defer Close, so that a panic restores it.
func Open(in, out *os.File, palette highlight.Palette) (*Terminal, error) {
	t := &Terminal{in: in, out: out, palette: palette, signals: make(chan os.Signal, 8)}
	t.plain = os.Getenv("TERM") == "dumb"
	if !term.IsTerminal(int(out.Fd())) { // the replies are for another program, but the prompt is not
		t.plain, t.out = true, os.Stderr
	}
	var err error
	if t.original, err = term.GetState(int(in.Fd())); err != nil {
		return nil, err
	}
	if t.editor, err = newEditor(); err != nil {
		return nil, err
	}
	if t.input, err = newInput(in, t.suspend); err != nil {
		return nil, err
	}
	signal.Notify(t.signals, watchedSignals()...)
	t.setRaw(true)
	go t.input.run(t.plain)
	go func() {
		for s := range t.signals {
			t.onSignal(s)
		}
	}()
	return t, nil
}

// Close leaves the terminal as Open found it.
func (t *Terminal) Close() {
	t.input.source.pause()
	t.setRaw(false)
	signal.Stop(t.signals)
	close(t.signals)
}

// Size returns the screen's width and height, or 80 by 24 if the terminal does not say.
func (t *Terminal) Size() (width, height int) {
	width, height, _ = term.GetSize(int(t.out.Fd()))
	if width < 2 {
		width = 80
	}
	if height < 1 {
		height = 24
	}
	return width, height
}

// Clear empties the screen.
func (t *Terminal) Clear() {
	if !t.plain {
		t.write(clearScreen)
	}
}

// Print shows text that belongs with the prompt, and not among the replies.
func (t *Terminal) Print(text string) { t.write(text) }

// Remember adds a line to those that Up and Ctrl-R recall.
func (t *Terminal) Remember(line string) { t.editor.remember(line) }

func (t *Terminal) setRaw(raw bool) {
	t.mode.Lock()
	defer t.mode.Unlock()
	t.raw = raw
	t.apply(raw)
}

// apply needs the mode lock. It fails only on a terminal that is gone, which the next read reports.
func (t *Terminal) apply(raw bool) {
	switch {
	case t.plain:
	case raw:
		_ = makeRaw(t.in)
		t.write(markPastes)
	default:
		t.write(unmarkPastes)
		_ = term.Restore(int(t.in.Fd()), t.original)
	}
}

// write drops errors for the same reason as apply.
func (t *Terminal) write(text string) { _, _ = io.WriteString(t.out, text) }
