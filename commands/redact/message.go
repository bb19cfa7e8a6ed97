package redact

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
)

// Message takes the credentials in a command's words, and in any URL, out of an error message that quotes them.
func Message(message string, words [][]byte) string {
	if strings.Contains(message, "://") {
		message = urlPassword().ReplaceAllString(message, "$1$2"+hidden+"@")
	}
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
func (m Masker) Line(line *argv.Line) (text []byte, hadSecret bool) {
	words := line.Words
	if len(words) == 0 {
		text = MaskComment(line.Text)
		return text, !bytes.Equal(text, line.Text)
	}
	if _, rest, _ := bytes.Cut(line.Text, words[0]); line.Kind == argv.Shell && len(words) == 1 { // It may not have been split.
		words = append(words[:1:1], bytes.Fields(rest)...)
	}
	masked, hadSecret := m.Mask(words)
	if !hadSecret && len(line.Text) > 0 {
		return line.Text, false
	}
	if line.Repeat != 1 && len(line.Text) > 0 {
		text = []byte(strconv.Itoa(line.Repeat) + " ")
	}
	return append(text, argv.Spell(masked)...), hadSecret
}
