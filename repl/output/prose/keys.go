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
	Cut        bool // Value is only the start
}

// A KeyTable draws rows as they come. The first ones settle its columns.
type KeyTable struct {
	*Painter
	nameWidth, typeWidth int
}

// Heading settles the columns and returns their heading, the first time that it is called.
func (t *KeyTable) Heading(rows []KeyRow, noun string) string {
	if t.nameWidth > 0 {
		return ""
	}
	t.nameWidth, t.typeWidth = len(noun), len("type")
	for _, row := range rows {
		t.nameWidth = max(t.nameWidth, highlight.Width(highlight.ClipName(row.Name, t.Width/2)))
		t.typeWidth = max(t.typeWidth, len(row.Type))
	}
	return t.Faint.Paint(t.lead(noun, "type", "TTL", "size")+"value") + "\n"
}

// Lead returns a row up to its value. A name is never cut short, since it is there to be copied.
func (t *KeyTable) Lead(row KeyRow) string {
	return t.lead(t.Key.Paint(argv.Quote(row.Name)), plain(row.Type), timeLeft(row.TTL), size(row.Bytes))
}

// Row returns a row with as much of its value as fits.
func (t *KeyTable) Row(row KeyRow) string {
	lead, value := t.Lead(row), highlight.Text(row.Value)
	if row.Cut {
		value += "…"
	}
	room := t.Width - highlight.Width(lead)%t.Width // on the last line that the row takes anyway
	return strings.TrimRight(lead+t.String.Paint(highlight.Clip(value, room)), " ") + "\n"
}

// DigestRow returns a row of :show --value digest. It has no columns, which would depend on other rows.
func (p *Painter) DigestRow(row KeyRow) string {
	expiry := "expires"
	if row.TTL < 0 {
		expiry = "no TTL"
	}
	return fmt.Sprintf("%s  %-6s  %-7s  %s\n", p.Faint.Paint(string(row.Value)), plain(row.Type), expiry, p.Key.Paint(argv.Quote(row.Name)))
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
