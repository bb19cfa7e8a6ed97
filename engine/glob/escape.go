package glob

import "strings"

var escaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// Escape returns the pattern that matches exactly this text.
func Escape(text string) string { return escaper.Replace(text) }
