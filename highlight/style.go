// Package highlight turns replies and input lines into styled text, and makes any bytes safe to show.
package highlight

import (
	"strings"

	"github.com/fatih/color"
)

// A Style is a pair of escape sequences to put around text. The zero Style changes nothing.
type Style struct{ Open, Close string }

// Paint returns text in the style.
func (s Style) Paint(text string) string {
	if text == "" {
		return ""
	}
	return s.Open + text + s.Close
}

// Underlined returns the style with a line under it. The zero Style stays as it is.
func (s Style) Underlined() Style {
	if s.Open == "" {
		return s
	}
	return Style{strings.TrimSuffix(s.Open, "m") + ";4m", "\x1b[0m"}
}

// A Palette gives each role its style. The zero Palette is for output without colour.
type Palette struct {
	Command, Option, Key, Cursor, Glob, String, Number Style
	Good, Warning, Bad, Note                           Style
	Strong, Faint, Match                               Style

	// Prose starts a paragraph that the front is to wrap by itself. A terminal has none.
	Prose string
}

// Colors returns the palette for a colour terminal. It keeps to the basic colours, which every
// theme makes readable and readline can draw on Windows.
func Colors() Palette {
	return Palette{
		Command: style(color.Bold),
		Option:  style(color.FgBlue, color.Bold),
		Key:     style(color.FgCyan),
		Cursor:  style(color.FgMagenta, color.Bold),
		Glob:    style(color.FgYellow, color.Bold),
		String:  style(color.FgGreen),
		Number:  style(color.FgMagenta),
		Good:    style(color.FgGreen, color.Bold),
		Warning: style(color.FgYellow, color.Bold),
		Bad:     style(color.FgRed, color.Bold),
		Note:    style(color.FgBlue, color.Bold),
		Strong:  style(color.Bold),
		Faint:   style(color.Faint),
		Match:   style(color.FgCyan, color.Bold, color.Underline),
	}
}

// style asks the colour library for its sequences once; asking for each word is 20 times slower.
func style(attributes ...color.Attribute) Style {
	c := color.New(attributes...)
	c.EnableColor()
	opening, closing, _ := strings.Cut(c.Sprint("|"), "|")
	return Style{opening, closing}
}
