package highlight

import (
	"bufio"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"scansh/commands/argv"
)

// An escaper is one way to spell bytes: runs that stand as they are, and escapes between them.
type escaper struct {
	plain  func(text []byte) int // the length of the run that text starts with
	escape func(dst []byte, c byte) []byte
}

var (
	asciiEscaper      = escaper{printableASCII, argv.AppendEscape} // redis-cli's quoted strings
	readableEscaper   = escaper{argv.Readable, argv.AppendEscape}  // the same, but keeping UTF-8
	proseEscaper      = escaper{argv.Readable, appendProseEscape}  // for text outside quotes
	csvEscaper        = escaper{printableASCII, appendCSVEscape}
	cellEscaper       = escaper{argv.Readable, appendCellEscape}
	jsonEscaper       = escaper{plainJSON, appendJSONEscape}
	quotedJSONEscaper = escaper{printableASCII, appendQuotedJSONEscape}
)

// Text makes a message or a comment safe for a terminal. Readable UTF-8, quotes and backslashes
// stay; control characters, characters that hide or reorder text, and stray bytes are escaped.
func Text(b []byte) string { return string(proseEscaper.append(nil, b)) }

// AppendEscaped appends text for the inside of a quoted string: one of JSON in those formats, and else
// one that could be typed.
func (p *Printer) AppendEscaped(dst, text []byte) []byte {
	if p.Format.IsJSON() {
		return p.jsonEscaper().append(dst, text)
	}
	return readableEscaper.append(dst, text)
}

// AppendJSONString appends text as a JSON string. A byte that is not UTF-8 becomes \udcXX, which
// Python's surrogateescape turns back into the byte.
func AppendJSONString(dst, text []byte) []byte {
	return append(jsonEscaper.append(append(dst, '"'), text), '"')
}

func (e escaper) append(dst, text []byte) []byte {
	for {
		n := e.plain(text)
		dst = append(dst, text[:n]...)
		if n == len(text) {
			return dst
		}
		dst, text = e.escape(dst, text[n]), text[n+1:]
	}
}

func (e escaper) write(w *bufio.Writer, text []byte) {
	for {
		n := e.plain(text)
		w.Write(text[:n])
		if n == len(text) {
			return
		}
		w.Write(e.escape(scratch(w), text[n]))
		text = text[n+1:]
	}
}

func (e escaper) quote(w *bufio.Writer, text []byte) {
	w.WriteByte('"')
	e.write(w, text)
	w.WriteByte('"')
}

// scratch returns room in w for an escape or a number, so that appending one does not allocate.
func scratch(w *bufio.Writer) []byte {
	if w.Available() < len("9223372036854775807") {
		_ = w.Flush() // w keeps the error for its owner
	}
	return w.AvailableBuffer()
}

func printableASCII(text []byte) int {
	for i, c := range text {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return i
		}
	}
	return len(text)
}

func plainJSON(text []byte) int {
	for i := 0; i < len(text); {
		c, size := text[i], 1
		if c >= utf8.RuneSelf {
			_, size = utf8.DecodeRune(text[i:])
		}
		if size == 1 && (c < ' ' || c >= utf8.RuneSelf || c == '"' || c == '\\') {
			return i
		}
		i += size
	}
	return len(text)
}

func appendHex(dst []byte, prefix string, c byte) []byte {
	return hex.AppendEncode(append(dst, prefix...), []byte{c})
}

func appendProseEscape(dst []byte, c byte) []byte {
	if c == '"' || c == '\\' {
		return append(dst, c)
	}
	return argv.AppendEscape(dst, c)
}

// appendCSVEscape avoids redis-cli's \", at which a spreadsheet ends the cell.
func appendCSVEscape(dst []byte, c byte) []byte {
	if c == '"' {
		return appendHex(dst, `\x`, c)
	}
	return argv.AppendEscape(dst, c)
}

func appendCellEscape(dst []byte, c byte) []byte {
	switch c {
	case '"':
		return append(dst, c, c)
	case '\\', '\t', '\r', '\n':
		return append(dst, c)
	}
	return appendHex(dst, `\x`, c)
}

func appendJSONEscape(dst []byte, c byte) []byte {
	if i := strings.IndexByte("\"\\\n\f\r\t\b", c); i >= 0 {
		return append(dst, '\\', `"\nfrtb`[i])
	}
	if c < utf8.RuneSelf {
		return appendHex(dst, `\u00`, c)
	}
	return appendHex(dst, `\udc`, c)
}

// appendQuotedJSONEscape spells redis-cli's escape for c inside a JSON string. For a double
// quote redis-cli itself writes one backslash too few, which ends the string.
func appendQuotedJSONEscape(dst []byte, c byte) []byte {
	if c == '"' || c == '\\' {
		return append(dst, '\\', '\\', '\\', c)
	}
	return argv.AppendEscape(append(dst, '\\'), c)
}
