package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
	"github.com/gdamore/tcell/v2/terminfo"
	"golang.org/x/text/encoding"
)

// ErrPlain is what FullScreen returns on a terminal that cannot move its cursor.
var ErrPlain = errors.New("a full screen needs a terminal that can move its cursor, and TERM is dumb")

// A Screen is the whole terminal, on loan from FullScreen. Draw with its tcell.Screen, and take
// events from Next: tcell reads nothing, so its PollEvent has no keys to give.
type Screen struct {
	tcell.Screen
	terminal *Terminal
}

// FullScreen lends the terminal to use, on an empty screen, and then brings back what was there.
// Keys that were typed ahead go to use, and those that it leaves go to the prompt.
func (t *Terminal) FullScreen(use func(*Screen) error) error {
	if t.isIn(plain) {
		return ErrPlain
	}
	canvas, err := newCanvas(&t.device)
	if err != nil {
		return err
	}
	restore := t.events.onInterrupt(nil)
	defer restore()
	previous := t.setMode(fullScreen)
	defer t.setMode(previous)
	if err := canvas.Init(); err != nil {
		return err
	}
	defer canvas.Fini()
	return use(&Screen{canvas, t})
}

// Next waits for an event, or until ctx ends. Text comes a character at a time. After KeyResize, Size
// is the new size. Ctrl-Z and Ctrl-L are carried out, and then come as KeyResize too. The error is
// io.EOF if the terminal is gone.
func (s *Screen) Next(ctx context.Context) (Event, error) {
	events := &s.terminal.events
	e, err := events.take(ctx)
	switch e.Key {
	case KeyText:
		_, size := utf8.DecodeRune(e.Text)
		if size < len(e.Text) {
			events.putBack(Event{KeyText, e.Text[size:]})
		}
		e.Text = e.Text[:size:size]
	case keySuspend:
		s.terminal.suspend()
		fallthrough
	case KeyResize, keyClear:
		s.Sync()
		e.Key = KeyResize
	default:
	}
	return e, err
}

// ReadLine lets the user edit a line on the bottom row, and then puts the picture back.
func (s *Screen) ReadLine(prompt Prompt) (Input, error) {
	t := s.terminal
	_, height := t.Size()
	t.write(fmt.Sprintf("\x1b[%dH", height) + resetStyle + wrapLines + showCursor)
	input, err := t.ReadLine(prompt)
	t.write(cutLines)
	s.Sync()
	return input, err
}

// Interruptible is Terminal.Interruptible. Until done is called, Ctrl-C does not come as an event.
func (s *Screen) Interruptible(parent context.Context) (ctx context.Context, done func()) {
	return s.terminal.Interruptible(parent)
}

// newCanvas returns a tcell screen that only draws. Like the prompt, it writes UTF-8 and the escape
// sequences that all terminals share, whatever TERM and the locale say.
func newCanvas(d *device) (tcell.Screen, error) {
	tcell.RegisterEncoding("US-ASCII", encoding.Nop)
	tcell.SetEncodingFallback(tcell.EncodingFallbackUTF8)
	xterm, err := terminfo.LookupTerminfo("xterm-256color")
	if err != nil {
		return nil, err
	}
	info := *xterm
	// On an xterm, tcell would change how keys are spelt, and turn off the marks around pastes.
	info.Name, info.XTermLike, info.Mouse = "", false, ""
	info.EnterKeypad, info.ExitKeypad = "", ""
	// The device switches screens, since it must also do so on a signal.
	info.EnterCA, info.ExitCA = "", ""
	return tcell.NewTerminfoScreenFromTtyTerminfo(&canvasTty{d, make(chan struct{})}, &info)
}

// A canvasTty is the terminal as tcell sees it: it can be written to, and nobody types.
type canvasTty struct {
	device  *device
	drained chan struct{}
}

// Write draws nothing once a signal has put the main screen back.
func (c *canvasTty) Write(p []byte) (int, error) {
	d := c.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.applied != fullScreen {
		return len(p), nil
	}
	return d.out.Write(p)
}

func (c *canvasTty) WindowSize() (tcell.WindowSize, error) {
	width, height := c.device.Size()
	return tcell.WindowSize{Width: width, Height: height}, nil
}

func (c *canvasTty) Read([]byte) (int, error) {
	<-c.drained
	return 0, io.EOF
}

func (c *canvasTty) Drain() error {
	close(c.drained)
	return nil
}

func (*canvasTty) Start() error        { return nil }
func (*canvasTty) Stop() error         { return nil }
func (*canvasTty) Close() error        { return nil }
func (*canvasTty) NotifyResize(func()) {}
