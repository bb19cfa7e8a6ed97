package highlight

import (
	"regexp"
	"strings"
	"sync"

	"scansh/commands/argv"

	"github.com/mattn/go-runewidth"
)

var styleSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// Width returns the columns that text takes on a terminal, where its styles take none.
func Width(text string) int {
	if strings.Contains(text, "\x1b") {
		text = styleSequence().ReplaceAllLiteralString(text, "")
	}
	return runewidth.StringWidth(text)
}

// Pad adds spaces to styled text until it takes so many columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-Width(text)))
}

// Clip shortens text that has no styles in it to so many columns, and marks the cut.
func Clip(text string, columns int) string {
	if columns < 1 {
		return ""
	}
	return runewidth.Truncate(text, columns, "…")
}

// ClipName returns a name as it would be typed, cut short if it takes more than so many columns.
func ClipName(name []byte, columns int) string {
	const mostBytesPerColumn = 16 // Spelling more of a huge name would be wasted.
	columns = max(columns, 1)
	return Clip(argv.Quote(name[:min(len(name), (columns+1)*mostBytesPerColumn)]), columns)
}

// Mention returns a name as it would be typed, short enough for a message.
func Mention[Text ~string | []byte](name Text) string { return ClipName([]byte(name), 60) }
