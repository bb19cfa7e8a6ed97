package highlight

import (
	"bufio"
	"bytes"
	"strings"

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
	if len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0 && !isNumber(text) {
		w.Write(appendHex(scratch(w), `\x`, text[0]))
		text = text[1:]
	}
	csvEscaper.write(w, text)
	w.WriteByte('"')
}

// isNumber reports whether text is a decimal number, or an infinity as Redis spells it.
func isNumber(text []byte) bool {
	text = trimSign(text)
	if e := bytes.IndexAny(text, "eE"); e >= 0 {
		if exponent := trimSign(text[e+1:]); len(exponent) == 0 || !allDigits(exponent) {
			return false
		}
		text = text[:e]
	} else if string(text) == "inf" {
		return true
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	return len(whole)+len(fraction) > 0 && allDigits(whole) && allDigits(fraction)
}

func trimSign(text []byte) []byte {
	if len(text) > 0 && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func allDigits(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789")) == 0 }
