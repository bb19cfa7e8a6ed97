package screen

import (
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/highlight"
)

// spell returns a word as it would be typed.
func spell(word []byte) string { return string(argv.AppendQuoted(nil, word)) }

// longestMention is the most room that a name takes in a sentence.
const longestMention = 32

// mention returns a name for use in a sentence.
func (p *Painter) mention(name []byte) string { return p.Key.Paint(ClipName(name, longestMention)) }

// ClipName returns a name as it would be typed, cut short if it takes more than so many columns.
func ClipName(name []byte, columns int) string {
	const mostBytesPerColumn = 16 // Spelling more of a huge name would be wasted.
	return clip(spell(name[:min(len(name), (max(columns, 1)+1)*mostBytesPerColumn)]), columns)
}

// list returns as many of the names as fit in columns, and counts the rest.
func (p *Painter) list(names []string, columns int) string {
	var shown []string
	for i, name := range names {
		room := columns
		if i < len(names)-1 {
			room -= len(" +" + strconv.Itoa(len(names)-1-i))
		}
		text := ClipName([]byte(name), longestMention)
		if i == 0 {
			text = ClipName([]byte(name), room)
		} else if highlight.Width(text) > room {
			return strings.Join(append(shown, p.Faint.Paint("+"+strconv.Itoa(len(names)-i))), " ")
		}
		shown = append(shown, p.Key.Paint(text))
		columns -= highlight.Width(text) + 1
	}
	return strings.Join(shown, " ")
}

// Count returns a number with its noun, such as "1,000 keys".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// noun is what the elements of a scope are called.
func noun(scope engine.Scope) string {
	switch scope.Type {
	case engine.None:
		return "key"
	case engine.Hash:
		return "field"
	default:
		return "member"
	}
}

func typeName(t engine.Type) string {
	if t == engine.SortedSet {
		return "sorted set"
	}
	return t.String()
}

// plain makes safe a text that holds what a server said.
func plain(text string) string { return highlight.Text([]byte(text)) }

// Sample returns a few names from all through a list.
func Sample(names [][]byte) string {
	const most = 5
	shown := make([]string, min(most, len(names)))
	for i := range shown {
		shown[i] = ClipName(names[i*len(names)/len(shown)], longestMention)
	}
	if len(names) > most {
		shown = append(shown, "and "+number(len(names)-most)+" more")
	}
	return strings.Join(shown, " ")
}
