package argv

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Between double quotes, a backslash and one of escapeLetters stand for that one of escapedBytes.
const (
	escapeLetters = `nrtba"\`
	escapedBytes  = "\n\r\t\b\a\"\\"
)

// appendUnescaped appends the value of body, which stood between two of quote.
func appendUnescaped(dst, body []byte, quote byte) []byte {
	dst = slices.Grow(dst, len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == '\\' && i+1 < len(body) && (quote == '"' || body[i+1] == '\'') {
			i++
			c = body[i]
			if letter := strings.IndexByte(escapeLetters, c); letter >= 0 {
				c = escapedBytes[letter]
			} else if c == 'x' && i+2 < len(body) && isHex(body[i+1]) && isHex(body[i+2]) {
				dst, _ = hex.AppendDecode(dst, body[i+1:i+3])
				i += 2
				continue
			}
		}
		if !bytes.HasPrefix(body[i:], []byte("\r\n")) {
			dst = append(dst, c)
		}
	}
	return dst
}

func isHex(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 6 }

// AppendQuoted appends a spelling of an argument that both Reader and redis-cli read back unchanged,
// and that is safe to show on a terminal. It uses quotes only where they are needed.
func AppendQuoted(dst, word []byte) []byte {
	if len(word) > 0 && word[0] != '#' && !opensCurly(word) && bareEnd(word, 0) == len(word) && Readable(word) == len(word) {
		return append(dst, word...)
	}
	dst = append(dst, '"')
	for {
		n := Readable(word)
		dst = append(dst, word[:n]...)
		if n == len(word) {
			return append(dst, '"')
		}
		dst, word = AppendEscape(dst, word[n]), word[n+1:]
	}
}

// Readable returns how many bytes at the start of text need no escape between double quotes. It
// stops at a double quote, a backslash, a byte that is not UTF-8, and any character that is
// invisible, moves the cursor or reorders text.
func Readable(text []byte) int {
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				return i
			}
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		// The two joiners are part of the spelling of emoji, Persian and more, but not of ASCII.
		joins := (r == '\u200c' || r == '\u200d') && i > 0 && text[i-1] >= utf8.RuneSelf
		if size == 1 || !strconv.IsPrint(r) && !joins {
			return i
		}
		i += size
	}
	return len(text)
}

// AppendEscape appends the escape that redis-cli writes and reads for c, such as \n or \xff.
func AppendEscape(dst []byte, c byte) []byte {
	if i := strings.IndexByte(escapedBytes, c); i >= 0 {
		return append(dst, '\\', escapeLetters[i])
	}
	return hex.AppendEncode(append(dst, `\x`...), []byte{c})
}

// opensCurly reports whether word starts with one of the typographic quotes, U+2018 to U+201F.
func opensCurly(word []byte) bool {
	return len(word) >= 3 && word[0] == 0xe2 && word[1] == 0x80 && word[2]&^7 == 0x98
}
