// Package term is the terminal under the prompt. It reads lines, asks questions, and lends the
// terminal to a pager or to a full screen.
//
// Input goes one way: keyboard, decoder, queue, and then whoever wants the next event. ReadLine gives
// editing keys to readline and draws the result. readline never touches the terminal itself, because
// it knows nothing of pastes and misplaces the cursor on wide characters.
package term

import (
	"context"
	"os"

	"golang.org/x/term"

	"scansh/highlight"
)

const clearScreen = "\x1b[H\x1b[2J"

// A Terminal is the keyboard and screen of an interactive shell. From Open to Close it stays raw,
// also while a command runs, so that nothing typed or pasted ahead is echoed or cut short.
type Terminal struct {
	device
	palette    highlight.Palette
	redirected bool // replies go elsewhere than the screen
	editor     *editor
}

// Open takes over the terminal on in. It draws on out, or straight on the terminal if out is a file
// or a pipe. Defer Close, so that a panic restores the terminal.
func Open(in, out *os.File, palette highlight.Palette) (*Terminal, error) {
	editor, err := newEditor()
	if err != nil {
		return nil, err
	}
	t := &Terminal{palette: palette, redirected: !IsTerminal(out), editor: editor}
	if t.redirected {
		out, err = openScreen()
		if err != nil {
			return nil, err
		}
	}
	start := editing
	if isDumb() {
		start = plain
	}
	if err := t.open(in, out, start); err != nil {
		return nil, err
	}
	return t, nil
}

// Close leaves the terminal as Open found it.
func (t *Terminal) Close() { t.close() }

// Clear empties the screen.
func (t *Terminal) Clear() {
	if !t.isIn(plain) {
		t.write(clearScreen)
	}
}

// Print shows text that belongs with the prompt, and not among the replies.
func (t *Terminal) Print(text string) { t.write(text) }

// Remember adds a line to those that Up and Ctrl-R recall.
func (t *Terminal) Remember(line string) { t.editor.remember(line) }

// Interruptible returns the context for one command, which Ctrl-C cancels. Call done when the
// command has ended.
func (t *Terminal) Interruptible(parent context.Context) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(parent)
	restore := t.events.onInterrupt(cancel)
	if t.events.remove(keySuspend) { // It came right after Enter, and must not wait for the command.
		t.suspend()
	}
	return ctx, func() {
		restore()
		cancel()
	}
}

// openScreen returns a way to the screen when standard output is none.
func openScreen() (*os.File, error) {
	if IsTerminal(os.Stderr) {
		return os.Stderr, nil
	}
	return os.OpenFile(screenPath, os.O_RDWR, 0)
}

// IsTerminal reports whether a file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Size returns the width and height of a terminal, or 80 by 24 if it does not say.
func Size(terminal *os.File) (width, height int) {
	width, height, _ = term.GetSize(int(terminal.Fd()))
	if width < 2 {
		width = 80
	}
	if height < 1 {
		height = 24
	}
	return width, height
}
