package term

import (
	"io"
	"slices"
	"unicode"

	"github.com/chzyer/readline"
)

const recallLimit = 20_000 // lines that Up and Ctrl-R reach

// readlineKeys has every key that readline gets right by itself, spelt as it expects to read it.
var readlineKeys = map[Key]string{
	KeyHome: "\x01", "\x01": "\x01", // Ctrl-A
	KeyEnd: "\x05", "\x05": "\x05", // Ctrl-E
	KeyLeft: "\x02", "\x02": "\x02", // Ctrl-B
	KeyRight: "\x06", "\x06": "\x06", // Ctrl-F
	KeyUp: "\x10", "\x10": "\x10", // Ctrl-P
	KeyDown: "\x0e", "\x0e": "\x0e", // Ctrl-N

	keyWordLeft:     "\x1bb",
	keyWordRight:    "\x1bf",
	keyKillNextWord: "\x1bd",
	KeyBackspace:    "\x08",
	keyKillToStart:  "\x15",
	"\x0b":          "\x0b", // Ctrl-K cuts to the end
	"\x14":          "\x14", // Ctrl-T swaps two characters
	"\x19":          "\x19", // Ctrl-Y puts back what was cut
	keySearch:       "\x12",
	keyCancel:       "\x07",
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
	e.send("\r")
	<-e.ended
	e.remember("")
}

// remember cannot fail, since readline has no file to write.
func (e *editor) remember(line string) { _ = e.readline.SaveHistory(line) }

// press acts on an editing key, and ignores any other.
func (e *editor) press(k Key) {
	switch k {
	case keyDelete, KeyCtrlD:
		if len(e.line) > 0 { // On an empty line, readline would take it for the end of input.
			e.send("\x04")
		}
	case keyKillArgument:
		e.killBack(func(r rune) bool { return !unicode.IsSpace(r) })
	case keyKillWord:
		e.killBack(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	default:
		if spelling, ok := readlineKeys[k]; ok {
			e.send(spelling)
		}
	}
}

// send gives readline the bytes of one key, and waits for the line that results.
func (e *editor) send(key string) {
	_, _ = io.WriteString(e.keys, key)
	e.buffer = <-e.changed
}

// set replaces the line, and ends any search.
func (e *editor) set(b buffer) {
	e.rewrite <- b
	e.press(KeyEnd)
}

// replace puts text in place of the runes from start to end, and the cursor after it.
func (e *editor) replace(start, end int, text []rune) {
	e.set(buffer{slices.Concat(e.line[:start], text, e.line[end:]), start + len(text)})
}

// insert has readline type one character. Longer text goes in whole, because readline would copy the
// line for each character, and act on the control characters of a paste.
func (e *editor) insert(text []byte) {
	runes := toRunes(text)
	if len(runes) == 1 && unicode.IsPrint(runes[0]) {
		e.send(string(text))
		return
	}
	e.replace(e.pos, e.pos, runes)
}

// killBack removes the word before the cursor, and keeps it for Ctrl-Y. readline's own Ctrl-W
// erases the whole line when the cursor is in the first word.
func (e *editor) killBack(inWord func(rune) bool) {
	was := e.buffer
	start := was.pos
	for start > 0 && !inWord(was.line[start-1]) {
		start--
	}
	for start > 0 && inWord(was.line[start-1]) {
		start--
	}
	// With the text before the word out of the way, Ctrl-U cuts just the word.
	e.set(buffer{was.line[start:], was.pos - start})
	e.press(keyKillToStart)
	e.set(buffer{slices.Concat(was.line[:start], e.line), start})
}
