// Package screen draws what the stepper shows: pages, notes, the table, the audit and explanations.
//
// Every screen fits 80 by 24, ends with what matters most, and loses nothing without colour.
package screen

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/highlight"
)

// DefaultWidth is the width of a screen that is not drawn on a terminal.
const DefaultWidth = 80

// A Painter draws screens.
type Painter struct {
	highlight.Palette
	Width int
	Step  string // what the user presses or types for a walk's next call
}

// A Screen is the answer to a shell command, for people and for programs.
type Screen struct {
	Text string // whole lines
	Data any    // marshals to one JSON value
}

// A Name is bytes of the user's that marshal to JSON without loss.
type Name string

// MarshalJSON implements json.Marshaler.
func (n Name) MarshalJSON() ([]byte, error) { return highlight.AppendJSONString(nil, []byte(n)), nil }

// A sheet is a screen's text in the making.
type sheet struct {
	*Painter
	text strings.Builder
}

func (p *Painter) sheet() *sheet { return &sheet{Painter: p} }

func (s *sheet) screen(data any) Screen { return Screen{s.text.String(), data} }

// row adds one line as it is.
func (s *sheet) row(format string, args ...any) {
	s.text.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// say adds a paragraph that hangs from lead.
func (s *sheet) say(lead, format string, args ...any) {
	s.text.WriteString(s.Wrap(lead, fmt.Sprintf(format, args...)))
}

// Wrap breaks text into lines at spaces. The first line starts with lead, and the rest line up after it.
func (p *Painter) Wrap(lead, text string) string {
	var lines strings.Builder
	lines.WriteString(lead)
	indent := width(lead)
	column := indent
	for i, word := range strings.Split(text, " ") {
		switch size := width(word); {
		case i == 0:
			column += size
		case column+1+size > p.Width:
			lines.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent + size
		default:
			lines.WriteByte(' ')
			column += 1 + size
		}
		lines.WriteString(word)
	}
	return strings.TrimRight(lines.String(), " ") + "\n"
}

var styleSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// width returns the columns that text takes on a terminal.
func width(text string) int {
	if strings.Contains(text, "\x1b") {
		text = styleSequence().ReplaceAllLiteralString(text, "")
	}
	return runewidth.StringWidth(text)
}

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-width(text)))
}

// clip shortens text that has no styles in it.
func clip(text string, columns int) string { return runewidth.Truncate(text, max(columns, 1), "…") }

// spell returns a word as it would be typed.
func spell(word []byte) string { return string(argv.AppendQuoted(nil, word)) }

// Spell returns words as they would be typed.
func Spell(words [][]byte) string {
	spelled := make([]string, len(words))
	for i, word := range words {
		spelled[i] = spell(word)
	}
	return strings.Join(spelled, " ")
}

// longestMention is the most room that a name takes in a sentence.
const longestMention = 32

// mention returns a name for use in a sentence.
func (p *Painter) mention(name []byte) string { return p.Key.Paint(clipName(name, longestMention)) }

func clipName(name []byte, columns int) string {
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
		text := clipName([]byte(name), longestMention)
		if i == 0 {
			text = clipName([]byte(name), room)
		} else if width(text) > room {
			return strings.Join(append(shown, p.Faint.Paint("+"+strconv.Itoa(len(names)-i))), " ")
		}
		shown = append(shown, p.Key.Paint(text))
		columns -= width(text) + 1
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

// bar draws a share from 0 to 1 in so many cells.
func (p *Painter) bar(share float64, cells int) string {
	filled := int(share * float64(cells))
	return p.Cursor.Paint(strings.Repeat("█", filled)) + p.Faint.Paint(strings.Repeat("░", cells-filled))
}

// percent never rounds up to 100, which would read as finished.
func percent(share float64) string {
	if share >= 1 {
		return "100%"
	}
	return strconv.Itoa(min(99, int(math.Round(share*100)))) + "%"
}

const barCells = 16

func (p *Painter) progress(share float64) string {
	return p.bar(share, barCells) + " " + percent(share)
}

func (p *Painter) cursor(cursor uint64) string { return p.Cursor.Paint(strconv.FormatUint(cursor, 10)) }
