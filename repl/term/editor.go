package term

import (
	"io"
	"slices"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

const recallLimit = 20_000 // lines that Up and Ctrl-R reach

// A buffer is a line and the cursor's place in it.
type buffer struct {
	line []rune
	pos  int
}

// An editor runs readline in lockstep: each key is answered before the next is sent. So although
// readline works on goroutines of its own, nothing else in the shell has to.
type editor struct {
	buffer
	readline *readline.Instance
	keys     io.Writer
	rewrite  chan buffer // holds the line that the next key is to leave
	changed  chan buffer
	ended    chan struct{}
}

func newEditor() (*editor, error) {
	pressed, keys := io.Pipe()
	e := &editor{keys: keys, rewrite: make(chan buffer, 1), changed: make(chan buffer), ended: make(chan struct{})}
	var err error
	e.readline, err = readline.NewEx(&readline.Config{
		Stdin:                  pressed,
		Stdout:                 io.Discard,
		Listener:               e,
		HistoryLimit:           recallLimit,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true,
		FuncIsTerminal:         func() bool { return false }, // it would draw, in quadratic time
		FuncGetWidth:           func() int { return 80 },
		FuncMakeRaw:            func() error { return nil },
		FuncExitRaw:            func() error { return nil },
		FuncOnWidthChanged:     func(func()) {},
	})
	return e, err
}

// OnChange is readline's Listener. It always hands back a copy of the line: after a search readline
// would otherwise edit the history entry itself, and Ctrl-T can leave its cursor past the end.
func (e *editor) OnChange(line []rune, pos int, pressed rune) ([]rune, int, bool) {
	if pressed == 0 { // the start of a line
		return nil, 0, false
	}
	now := buffer{line, min(pos, len(line))}
	select {
	case now = <-e.rewrite:
	default:
	}
	private := slices.Clone(now.line)
	e.changed <- now
	return private, now.pos, true
}

// begin starts an empty line.
func (e *editor) begin() {
	e.remember("") // without an entry to stand on, a cancelled search panics
	go func() {
		_, _ = e.readline.Readline()
		e.ended <- struct{}{}
	}()
}

// end finishes the line, and has readline forget it.
func (e *editor) end() {
	e.press(keyEnter)
	<-e.ended
	e.remember("")
}

// remember cannot fail, since readline has no file to write.
func (e *editor) remember(line string) { _ = e.readline.SaveHistory(line) }

func (e *editor) press(k key) {
	_, _ = io.WriteString(e.keys, string(k))
	e.buffer = <-e.changed
}

// set replaces the line, and ends any search.
func (e *editor) set(b buffer) {
	e.rewrite <- b
	e.press(keyEnd)
}

// replace puts text in place of the runes from start to end, and the cursor after it.
func (e *editor) replace(start, end int, text []rune) {
	e.set(buffer{slices.Concat(e.line[:start], text, e.line[end:]), start + len(text)})
}

func (e *editor) insert(text []byte) { e.replace(e.pos, e.pos, toRunes(text)) }

// killBack removes the word before the cursor, and keeps it for Ctrl-Y. readline's own Ctrl-W
// erases the whole line when the cursor is in the first word.
func (e *editor) killBack(inWord func(rune) bool) {
	was, start := e.buffer, e.pos
	for start > 0 && !inWord(was.line[start-1]) {
		start--
	}
	for start > 0 && inWord(was.line[start-1]) {
		start--
	}
	e.set(buffer{was.line[start:], was.pos - start})
	e.press(keyKillToStart)
	e.set(buffer{slices.Concat(was.line[:start], e.line), start})
}

// strayByte plus a byte is the rune that stands for it where it is not UTF-8. These runes are
// surrogates, which no valid text holds.
const strayByte = 0xDC00

func toRunes(text []byte) []rune {
	runes := make([]rune, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = strayByte + rune(text[0])
		}
		runes, text = append(runes, r), text[size:]
	}
	return runes
}

func toBytes(runes []rune) []byte {
	text := make([]byte, 0, len(runes))
	for _, r := range runes {
		if r&^0xFF == strayByte {
			text = append(text, byte(r))
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}

// text returns the line as bytes, and the cursor's offset in them.
func (b buffer) text() (line []byte, pos int) {
	before := toBytes(b.line[:b.pos])
	return append(before, toBytes(b.line[b.pos:])...), len(before)
}
