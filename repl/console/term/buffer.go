package term

import "unicode/utf8"

// A buffer is a line and the cursor's place in it.
type buffer struct {
	line []rune
	pos  int
}

// text returns the line as bytes, and the cursor's offset in them.
func (b buffer) text() (line []byte, pos int) {
	before := toBytes(b.line[:b.pos])
	return append(before, toBytes(b.line[b.pos:])...), len(before)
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
		runes = append(runes, r)
		text = text[size:]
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
