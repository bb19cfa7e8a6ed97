package highlight

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"
	"sync"

	"scansh/commands/reply"
)

// writeCSV flattens a reply into one row.
func writeCSV(w *bufio.Writer, r *reply.Reader) {
	token := r.Next()
	switch token.Kind {
	case reply.Null:
		w.WriteString("NULL")
	case reply.Bool:
		w.WriteString(truth(token))
	case reply.Int, reply.Double, reply.BigNumber:
		w.Write(token.Text)
	case reply.Error:
		w.WriteString("ERROR,")
		writeCSVString(w, token.Text)
	case reply.Status, reply.Bulk, reply.Verbatim:
		writeCSVString(w, token.Text)
	}
	for i := range token.Len {
		if i > 0 {
			w.WriteByte(',')
		}
		writeCSV(w, r)
	}
}

// writeCSVString escapes a first byte that would make a spreadsheet run the cell as a formula.
func writeCSVString(w *bufio.Writer, text []byte) {
	w.WriteByte('"')
	if len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0 && !number().Match(text) {
		w.Write(appendHex(scratch(w), `\x`, text[0]))
		text = text[1:]
	}
	csvEscaper.write(w, text)
	w.WriteByte('"')
}

// AppendCell appends text for the inside of a quoted cell, as a spreadsheet reads it. Only what is not
// text is escaped. Given the start of a cell, it puts an apostrophe before what would run as a formula.
func AppendCell(dst, text []byte, isStart bool) []byte {
	word := bytes.TrimLeft(text, " \t\r\n")
	if isStart && len(word) > 0 && strings.IndexByte("=+-@", word[0]) >= 0 && !negativeNumber().Match(text) {
		dst = append(dst, '\'')
	}
	return cellEscaper.append(dst, text)
}

var negativeNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-\d+(\.\d+)?$`) })

// number matches a decimal number, or an infinity as Redis spells it.
var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+-]?(inf|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)$`) })
