// Package prose words what the stepper shows: pages, notes, the audit and explanations.
//
// Every screen fits 80 by 24, ends with what matters most, and loses nothing without colour.
package prose

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"scansh/highlight"
	"scansh/repl/session/walk"
)

// DefaultWidth is the width of a screen that is not drawn on a terminal.
const DefaultWidth = 80

// A Painter draws screens.
type Painter struct {
	highlight.Palette
	Width int
	Step  string // what the user presses or types for a walk's next call

	InColumns bool // a long page has several names to a line
	InPage    bool // the text goes to the web page, which draws the table beside it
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
	indent := highlight.Width(lead)
	column := indent
	for i, word := range strings.Split(text, " ") {
		switch size := highlight.Width(word); {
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

// Progress draws a share from 0 to 1 as a bar and a percentage.
func (p *Painter) Progress(share float64) string {
	return p.bar(share, barCells) + " " + percent(share)
}

func (p *Painter) cursor(cursor uint64) string { return p.Cursor.Paint(strconv.FormatUint(cursor, 10)) }

func (p *Painter) cursorText(cursor walk.Cursor) string {
	return p.Cursor.Paint(highlight.ClipName([]byte(cursor), longestMention))
}
