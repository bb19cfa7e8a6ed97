package prose

import (
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"scansh/engine"
	"scansh/highlight"
)

// longestMention is the most room that a name takes in a sentence.
const longestMention = 32

// mention returns a name for use in a sentence.
func (p *Painter) mention(name []byte) string {
	return p.Key.Paint(highlight.ClipName(name, longestMention))
}

// List returns as many of the names as fit in columns, and counts the rest.
func (p *Painter) List(names []string, columns int) string {
	var shown []string
	for i, name := range names {
		room := columns
		if others := len(names) - 1 - i; others > 0 {
			room -= len(" +" + strconv.Itoa(others))
		}
		text := p.mention([]byte(name))
		if i == 0 {
			text = p.Key.Paint(highlight.ClipName([]byte(name), room))
		} else if highlight.Width(text) > room {
			return strings.Join(append(shown, p.Faint.Paint("+"+strconv.Itoa(len(names)-i))), " ")
		}
		shown = append(shown, text)
		columns -= highlight.Width(text) + 1
	}
	return strings.Join(shown, " ")
}

// Count returns a number with its noun, such as "1,000 keys".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number returns n with a comma between thousands.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Noun is what the elements of a scope are called.
func Noun(scope engine.Scope) string { return scope.Type.Facts().Element }

func typeName(t engine.Type) string { return t.Facts().Title }

// plain makes safe a text that holds what a server said.
func plain(text string) string { return highlight.Text([]byte(text)) }

func size(bytes int64) string {
	if bytes < 0 {
		return "?"
	}
	return humanize.IBytes(uint64(bytes))
}

// Duration returns a time in its largest unit of which it has two, such as "90 s" or "3 h".
func Duration(milliseconds int64) string {
	units := []struct {
		name         string
		milliseconds int64
	}{{"y", 365 * 86_400_000}, {"d", 86_400_000}, {"h", 3_600_000}, {"min", 60_000}, {"s", 1000}}
	for _, unit := range units {
		if milliseconds/2 >= unit.milliseconds {
			return strconv.FormatInt((milliseconds-unit.milliseconds/2)/unit.milliseconds+1, 10) + " " + unit.name
		}
	}
	return strconv.FormatInt(milliseconds, 10) + " ms"
}
