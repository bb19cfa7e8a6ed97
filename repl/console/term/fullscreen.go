package term

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"scansh/highlight"
)

// ErrPlain is what FullScreen returns on a terminal that cannot move its cursor.
var ErrPlain = errors.New("a full screen needs a terminal that can move its cursor, and TERM is dumb")

// A Screen is the whole terminal, on loan from FullScreen.
type Screen struct {
	*Terminal
	shown []string // the rows on the screen; nil if that is not known
}

// FullScreen lends the terminal to use, on an empty screen, and then brings back what was there.
// Keys that were typed ahead go to use, and those that it leaves go to the prompt.
func (t *Terminal) FullScreen(use func(*Screen) error) error {
	if t.isIn(plain) {
		return ErrPlain
	}
	restore := t.events.onInterrupt(nil)
	defer restore()
	previous := t.setMode(fullScreen)
	defer t.setMode(previous)
	return use(&Screen{Terminal: t})
}

// Draw shows a row of painted text for each of the screen's. It sends only those that have changed.
func (s *Screen) Draw(rows []string) {
	width, _ := s.Size()
	var changes strings.Builder
	for y, row := range rows {
		if y < len(s.shown) && s.shown[y] == row {
			continue
		}
		fmt.Fprintf(&changes, "\x1b[%dH%s", y+1, row)
		if highlight.Width(row) < width { // In the last column, this would erase that too.
			changes.WriteString("\x1b[K")
		}
	}
	s.shown = rows
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.applied == fullScreen { // A signal may have put the main screen back.
		s.write(hideCursor + changes.String() + hideCursor) // A recording is cut into frames at these.
	}
}

// Next waits for an event, or until ctx ends. Text comes a character at a time. Ctrl-Z and Ctrl-L are
// carried out, and then come as KeyResize. The error is io.EOF if the terminal is gone.
func (s *Screen) Next(ctx context.Context) (Event, error) {
	e, err := s.events.take(ctx)
	switch e.Key {
	case KeyText:
		_, size := utf8.DecodeRune(e.Text)
		if size < len(e.Text) {
			s.events.putBack(Event{Key: KeyText, Text: e.Text[size:]})
		}
		e.Text = e.Text[:size:size]
	case keySuspend:
		s.suspend()
		fallthrough
	case KeyResize, keyClear:
		s.shown, e.Key = nil, KeyResize
	default:
	}
	return e, err
}

// ReadLine lets the user edit a line on the bottom row. The next Draw puts the picture back.
func (s *Screen) ReadLine(prompt Prompt) (Input, error) {
	_, height := s.Size()
	s.shown = nil
	s.write(fmt.Sprintf("\x1b[%dH", height) + wrapLines + showCursor)
	defer s.write(cutLines)
	return s.Terminal.ReadLine(prompt)
}
