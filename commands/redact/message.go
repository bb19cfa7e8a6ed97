package redact

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
)

// Message takes the credentials in a command's words out of an error message that quotes them.
func Message(message string, words [][]byte) string {
	masked, hadSecret := Mask(words)
	if !hadSecret {
		return message
	}
	// Redis cuts the words that it quotes short, so looking for them would miss a long one.
	for _, lead := range []string{"ERR unknown command ", "ERR unknown subcommand "} {
		if strings.HasPrefix(message, lead) {
			return lead + "'" + argv.Spell(masked) + "'"
		}
	}
	for _, word := range words {
		isKept := slices.ContainsFunc(masked, func(kept []byte) bool { return bytes.Equal(kept, word) })
		if len(word) > 0 && !isKept {
			message = strings.ReplaceAll(message, "'"+string(word)+"'", "'"+hidden+"'")
		}
	}
	return message
}

// Line returns a line's text as it was written, or with its credentials masked if it has any.
func Line(line *argv.Line) []byte {
	if len(line.Words) == 0 {
		return MaskComment(line.Text)
	}
	masked, hadSecret := Mask(line.Words)
	if !hadSecret && len(line.Text) > 0 {
		return line.Text
	}
	text := argv.Spell(masked)
	if line.Repeat != 1 && len(line.Text) > 0 {
		text = strconv.Itoa(line.Repeat) + " " + text
	}
	return []byte(text)
}
