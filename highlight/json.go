package highlight

import (
	"bufio"
	"bytes"
	"encoding/json"

	"scansh/commands/reply"
)

type jsonWriter struct {
	w       *bufio.Writer
	escaper *escaper
	inName  bool // whether the output is on its way into an object's name
}

func (p *Printer) jsonEscaper() *escaper {
	if p.Format == QuotedJSON {
		return &quotedJSONEscaper
	}
	return &jsonEscaper
}

func (j jsonWriter) value(r *reply.Reader) {
	switch token := r.Next(); token.Kind {
	case reply.Null:
		j.w.WriteString("null")
	case reply.Bool:
		j.w.WriteString(truth(token))
	case reply.Error:
		j.w.WriteString(`{"error":true,"message":`)
		j.escaper.quote(j.w, token.Text)
		j.w.WriteByte('}')
	case reply.Map:
		j.elements(r, token, '{', '}')
	case reply.Array, reply.Set, reply.Push:
		j.elements(r, token, '[', ']')
	case reply.Int, reply.Double, reply.BigNumber:
		if json.Valid(token.Text) { // unlike inf, nan, and spellings such as +1 that a server may send
			j.w.Write(token.Text)
			break
		}
		fallthrough
	default:
		j.escaper.quote(j.w, token.Text)
	}
}

func (j jsonWriter) elements(r *reply.Reader, aggregate reply.Token, opening, closing byte) {
	j.w.WriteByte(opening)
	for i := range aggregate.Len {
		if i > 0 && !isMapValue(aggregate, i) {
			j.w.WriteByte(',')
		}
		if isMapValue(aggregate, i+1) {
			j.name(r)
			j.w.WriteByte(':')
		} else {
			j.value(r)
		}
	}
	j.w.WriteByte(closing)
}

// name prints a map's key, which may be of any kind, as the string that JSON demands.
func (j jsonWriter) name(r *reply.Reader) {
	switch kind := r.Peek().Kind; {
	case j.inName: // escaping again at each level would double the backslashes each time
		j.value(r)
	case kind.IsAggregate(), kind == reply.Error, kind == reply.Null, kind == reply.Bool:
		var text bytes.Buffer
		inner := jsonWriter{bufio.NewWriterSize(&text, 64), j.escaper, true}
		inner.value(r)
		_ = inner.w.Flush() // a bytes.Buffer cannot fail
		jsonEscaper.quote(j.w, text.Bytes())
	default:
		j.escaper.quote(j.w, r.Next().Text)
	}
}
