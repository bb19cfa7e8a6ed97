package term

import (
	"bytes"
	"os"
	"unicode/utf16"

	console "github.com/charmbracelet/x/windows"
	"github.com/muesli/cancelreader"
	"golang.org/x/sys/windows"
)

// A consoleReader reads a console's key events as UTF-8. cancelreader's own reader will not do: it
// reads in the console's code page, changes the console's mode, and drops what was typed ahead.
type consoleReader struct {
	console  windows.Handle
	canceled windows.Handle // an event
	onResize func()
	unread   bytes.Buffer
	high     rune // the first half of a surrogate pair, until the second comes
}

func openKeyboard(in *os.File, onResize func()) (cancelreader.CancelReader, error) {
	const staysSet = 1
	canceled, err := windows.CreateEvent(nil, staysSet, 0, nil)
	if err != nil {
		return nil, err
	}
	return &consoleReader{console: windows.Handle(in.Fd()), canceled: canceled, onResize: onResize}, nil
}

func (r *consoleReader) Cancel() bool { return windows.SetEvent(r.canceled) == nil }

func (r *consoleReader) Close() error { return windows.CloseHandle(r.canceled) }

func (r *consoleReader) Read(p []byte) (int, error) {
	for r.unread.Len() == 0 {
		if err := r.readEvents(); err != nil {
			return 0, err
		}
	}
	return r.unread.Read(p)
}

func (r *consoleReader) readEvents() error {
	first, err := windows.WaitForMultipleObjects([]windows.Handle{r.canceled, r.console}, false, windows.INFINITE)
	if err != nil {
		return err
	}
	if first == windows.WAIT_OBJECT_0 {
		return cancelreader.ErrCanceled
	}
	// The console can wake its waiters with nothing to read, and a read could not then be cancelled.
	var count uint32
	if err := console.GetNumberOfConsoleInputEvents(r.console, &count); err != nil || count == 0 {
		return err
	}
	records := make([]console.InputRecord, min(count, 1024))
	if err := console.ReadConsoleInput(r.console, &records[0], uint32(len(records)), &count); err != nil {
		return err
	}
	for _, record := range records[:count] {
		switch record.EventType {
		case console.KEY_EVENT:
			r.addKey(record.KeyEvent())
		case console.WINDOW_BUFFER_SIZE_EVENT:
			r.onResize()
		}
	}
	return nil
}

// sequences spells the keys that have no character, for a console that does not do so itself.
var sequences = map[uint16]string{
	console.VK_UP: "\x1b[A", console.VK_DOWN: "\x1b[B", console.VK_RIGHT: "\x1b[C", console.VK_LEFT: "\x1b[D",
	console.VK_HOME: "\x1b[H", console.VK_END: "\x1b[F",
	console.VK_DELETE: "\x1b[3~", console.VK_PRIOR: "\x1b[5~", console.VK_NEXT: "\x1b[6~",
}

func (r *consoleReader) addKey(key console.KeyEventRecord) {
	// A character that is typed as Alt and a number arrives when Alt is let go.
	if !key.KeyDown && key.VirtualKeyCode != console.VK_MENU {
		return
	}
	text := string(key.Char)
	switch {
	case key.Char == 0:
		text = sequences[key.VirtualKeyCode]
	case utf16.IsSurrogate(key.Char) && r.high == 0:
		r.high = key.Char
		return
	case utf16.IsSurrogate(key.Char):
		text = string(utf16.DecodeRune(r.high, key.Char))
	}
	r.high = 0
	for range max(1, key.RepeatCount) {
		r.unread.WriteString(text)
	}
}
