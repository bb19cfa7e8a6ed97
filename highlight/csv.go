package highlight

import (
	"bufio"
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

// number matches a decimal number, or an infinity as Redis spells it.
var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+-]?(inf|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)$`) })
