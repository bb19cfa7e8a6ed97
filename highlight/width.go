package highlight

import (
	"regexp"
	"strings"
	"sync"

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
