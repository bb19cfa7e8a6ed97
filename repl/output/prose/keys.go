package prose

import (
	"fmt"
	"strings"

	"scansh/commands/argv"
	"scansh/highlight"
)

// A KeyRow is one row of :show. TTL is in milliseconds. It and Bytes are negative if there is none.
type KeyRow struct {
	Name       []byte
	Type       string
	TTL, Bytes int64
	Value      []byte
}

// A KeyTable draws rows as they come. The first ones settle its columns.
type KeyTable struct {
	*Painter
	nameWidth, typeWidth int
}

// Rows returns the lines for more rows, after a heading if they are the first.
func (t *KeyTable) Rows(rows []KeyRow, noun string) string {
	var text strings.Builder
	if t.nameWidth == 0 {
		t.nameWidth, t.typeWidth = len(noun), len("type")
		for _, row := range rows {
			t.nameWidth = max(t.nameWidth, highlight.Width(highlight.ClipName(row.Name, t.Width/2)))
			t.typeWidth = max(t.typeWidth, len(row.Type))
		}
		text.WriteString(t.Faint.Paint(t.lead(noun, "type", "TTL", "size")+"value") + "\n")
	}
	for _, row := range rows {
		// A name is never cut short, since it is there to be copied.
		lead := t.lead(t.Key.Paint(argv.Quote(row.Name)), plain(row.Type), timeLeft(row.TTL), size(row.Bytes))
		room := t.Width - highlight.Width(lead)%t.Width // on the last line that the row takes anyway
		value := highlight.Clip(highlight.Text(row.Value), room)
		text.WriteString(strings.TrimRight(lead+t.String.Paint(value), " ") + "\n")
	}
	return text.String()
}

func (t *KeyTable) lead(name, typeName, ttl, size string) string {
	return fmt.Sprintf("%s  %s  %6s  %8s  ", highlight.Pad(name, t.nameWidth), highlight.Pad(typeName, t.typeWidth), ttl, size)
}

func timeLeft(milliseconds int64) string {
	if milliseconds < 0 {
		return "none"
	}
	return Duration(milliseconds)
}
