package term

import (
	"bufio"
	"bytes"
	"strings"
	"time"
	"unicode/utf8"
)

// A key is something that happened at the terminal. Those that readline acts on are spelt as it
// expects to read them.
type key string

const (
	keyHome         key = "\x01"
	keyLeft         key = "\x02"
	keyInterrupt    key = "\x03"
	keyEndOrDelete  key = "\x04"
	keyEnd          key = "\x05"
	keyRight        key = "\x06"
	keyCancel       key = "\x07"
	keyBackspace    key = "\x08"
	keyTab          key = "\t"
	keyKillToEnd    key = "\x0b"
	keyClear        key = "\x0c"
	keyEnter        key = "\r"
	keyDown         key = "\x0e"
	keyUp           key = "\x10"
	keySearch       key = "\x12"
	keyTranspose    key = "\x14"
	keyKillToStart  key = "\x15"
	keyKillArgument key = "\x17"
	keyYank         key = "\x19"
	keySuspend      key = "\x1a"
	keyEscape       key = "\x1b"
	keyWordLeft     key = "\x1bb"
	keyWordRight    key = "\x1bf"
	keyKillNextWord key = "\x1bd"
	keyKillWord     key = "\x1b\x7f"
	keyDelete       key = "\x1b[3~"
	keyBackTab      key = "\x1b[Z"

	keyText   key = "text"
	keyLine   key = "line"
	keyPaste  key = "paste"
	keyResize key = "resize"
	keyClosed key = "closed"
)

const (
	pasteEnd = "\x1b[201~"

	// sequenceGap is how long after Esc the rest of a sequence may come, over a slow link.
	sequenceGap = 100 * time.Millisecond
)

type event struct {
	key  key
	text []byte // of keyText, keyLine and keyPaste
}

// A decoder turns the terminal's bytes into events.
type decoder struct {
	in      *bufio.Reader
	afterCR bool
	escaped time.Time // when a lone Esc came
}

func (d *decoder) next() (event, error) {
	b, err := d.in.ReadByte()
	if err != nil {
		return event{}, err
	}
	afterCR, afterEsc := d.afterCR, time.Since(d.escaped) < sequenceGap
	d.afterCR, d.escaped = b == '\r', time.Time{}
	switch {
	case b == '\n' && afterCR:
		return d.next()
	case b == '\n':
		return event{key: keyEnter}, nil
	case b == 0x7f:
		return event{key: keyBackspace}, nil
	case b == '[' && afterEsc:
		return d.sequence(b)
	case b == 0x1b:
		return d.escape()
	case b < ' ':
		return event{key: key(rune(b))}, nil
	}
	return d.text(b), nil
}

// text takes all the printable bytes that have arrived, so that a paste which the terminal did not
// mark is not handled a character at a time.
func (d *decoder) text(first byte) event {
	text := []byte{first}
	for d.in.Buffered() > 0 || endsMidRune(text) {
		next, err := d.in.Peek(1)
		if err != nil || next[0] < ' ' || next[0] == 0x7f {
			break
		}
		text = append(text, next[0])
		_, _ = d.in.Discard(1)
	}
	return event{keyText, text}
}

func endsMidRune(text []byte) bool {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			return !utf8.FullRune(text[i:])
		}
	}
	return false
}

func (d *decoder) escape() (event, error) {
	if d.in.Buffered() == 0 {
		d.escaped = time.Now()
		return event{key: keyEscape}, nil
	}
	switch b, _ := d.in.ReadByte(); b {
	case '[', 'O':
		return d.sequence(b)
	case 'b', 'f', 'd', 0x7f:
		return event{key: keyEscape + key(rune(b))}, nil
	}
	return event{key: keyEscape}, d.in.UnreadByte()
}

// sequence reads the rest of an escape sequence. Terminals disagree on how to spell most keys.
func (d *decoder) sequence(introducer byte) (event, error) {
	var body strings.Builder
	for final := false; !final; {
		b, err := d.in.ReadByte()
		if err != nil {
			return event{}, err
		}
		body.WriteByte(b)
		final = b < ' ' || b >= '@'
	}
	spelling := keyEscape + key(rune(introducer)) + key(body.String())
	switch body.String() {
	case "200~":
		return d.paste()
	case "A":
		spelling = keyUp
	case "B":
		spelling = keyDown
	case "C":
		spelling = keyRight
	case "D":
		spelling = keyLeft
	case "H", "1~", "7~":
		spelling = keyHome
	case "F", "4~", "8~":
		spelling = keyEnd
	case "1;5C", "1;3C":
		spelling = keyWordRight
	case "1;5D", "1;3D":
		spelling = keyWordLeft
	}
	return event{key: spelling}, nil
}

// paste reads to the end of a marked paste. Every kind of line end in it becomes a newline.
func (d *decoder) paste() (event, error) {
	var text []byte
	for !bytes.HasSuffix(text, []byte(pasteEnd)) {
		part, err := d.in.ReadBytes(pasteEnd[len(pasteEnd)-1])
		if err != nil {
			return event{}, err
		}
		text = append(text, part...)
	}
	text = bytes.ReplaceAll(text[:len(text)-len(pasteEnd)], []byte("\r\n"), []byte("\n"))
	return event{keyPaste, bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))}, nil
}

// nextLine is next for a terminal whose driver does the editing: it yields whole lines.
func (d *decoder) nextLine() (event, error) {
	line, err := d.in.ReadBytes('\n')
	return event{keyLine, bytes.TrimRight(line, "\r\n")}, err
}
