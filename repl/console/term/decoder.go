package term

import (
	"bufio"
	"bytes"
	"time"
	"unicode/utf8"
)

const (
	esc        = 0x1b
	del        = 0x7f // what most terminals send for Backspace
	pasteStart = "200~"
	pasteEnd   = "\x1b[201~"

	// sequenceGap is how long after Esc the rest of a sequence may come, over a slow link.
	sequenceGap = 100 * time.Millisecond
)

// sequenceKeys has the keys by what follows "Esc [" or "Esc O". Terminals spell some in several ways.
var sequenceKeys = map[string]Key{
	"A": KeyUp, "B": KeyDown, "C": KeyRight, "D": KeyLeft,
	"H": KeyHome, "1~": KeyHome, "7~": KeyHome,
	"F": KeyEnd, "4~": KeyEnd, "8~": KeyEnd,
	"3~": keyDelete, "5~": KeyPageUp, "6~": KeyPageDown, "Z": KeyBackTab,
	"1;5C": keyWordRight, "1;3C": keyWordRight,
	"1;5D": keyWordLeft, "1;3D": keyWordLeft,
}

// altKeys has the keys by the one byte that follows Esc.
var altKeys = map[byte]Key{'b': keyWordLeft, 'f': keyWordRight, 'd': keyKillNextWord, del: keyKillWord}

// A decoder turns the terminal's bytes into events.
type decoder struct {
	in      *bufio.Reader
	afterCR bool
	escaped time.Time // when a lone Esc came
}

func (d *decoder) next() (Event, error) {
	b, err := d.in.ReadByte()
	if err != nil {
		return Event{}, err
	}
	afterCR := d.afterCR
	afterEsc := time.Since(d.escaped) < sequenceGap
	d.afterCR = b == '\r'
	d.escaped = time.Time{}
	switch {
	case b == '\n' && afterCR:
		return d.next()
	case b == '\n':
		return Event{Key: KeyEnter}, nil
	case b == del:
		return Event{Key: KeyBackspace}, nil
	case b == '[' && afterEsc:
		return d.sequence()
	case b == esc:
		return d.escape()
	case b < ' ':
		return Event{Key: Key(rune(b))}, nil
	}
	return d.text(b), nil
}

// text takes all the printable bytes that have arrived, so that a paste which the terminal did not
// mark is not handled a character at a time.
func (d *decoder) text(first byte) Event {
	text := []byte{first}
	for d.in.Buffered() > 0 || endsMidRune(text) {
		next, err := d.in.Peek(1)
		if err != nil || next[0] < ' ' || next[0] == del {
			break
		}
		text = append(text, next[0])
		_, _ = d.in.Discard(1)
	}
	return Event{Key: KeyText, Text: text}
}

func endsMidRune(text []byte) bool {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			return !utf8.FullRune(text[i:])
		}
	}
	return false
}

// escape tells the Esc key from the start of a sequence, whose bytes come together.
func (d *decoder) escape() (Event, error) {
	if d.in.Buffered() == 0 {
		d.escaped = time.Now()
		return Event{Key: KeyEscape}, nil
	}
	b, _ := d.in.ReadByte()
	if b == '[' || b == 'O' {
		return d.sequence()
	}
	if key, ok := altKeys[b]; ok {
		return Event{Key: key}, nil
	}
	return Event{Key: KeyEscape}, d.in.UnreadByte()
}

// sequence reads the rest of an escape sequence, which ends with a letter or a tilde.
func (d *decoder) sequence() (Event, error) {
	var body []byte
	for {
		b, err := d.in.ReadByte()
		if err != nil {
			return Event{}, err
		}
		body = append(body, b)
		if b < ' ' || b >= '@' {
			break
		}
	}
	if string(body) == pasteStart {
		return d.paste()
	}
	if key, ok := sequenceKeys[string(body)]; ok {
		return Event{Key: key}, nil
	}
	return Event{Key: keyUnknown}, nil
}

// paste reads to the end of a marked paste. Every kind of line end in it becomes a newline.
func (d *decoder) paste() (Event, error) {
	var text []byte
	for !bytes.HasSuffix(text, []byte(pasteEnd)) {
		part, err := d.in.ReadBytes('~')
		if err != nil {
			return Event{}, err
		}
		text = append(text, part...)
	}
	text = bytes.TrimSuffix(text, []byte(pasteEnd))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	return Event{Key: KeyPaste, Text: text}, nil
}

// nextLine is next for a terminal whose driver does the editing: it yields whole lines.
func (d *decoder) nextLine() (Event, error) {
	line, err := d.in.ReadBytes('\n')
	return Event{Key: keyLine, Text: bytes.TrimRight(line, "\r\n")}, err
}
