package argv

import (
	"regexp"
	"sync"
)

// This file is for scripts that were copied from a terminal, with the prompts and the replies.

// prompt matches the prompts of redis-cli, valkey-cli and scansh, and the bare > of tutorials.
var prompt = sync.OnceValue(func() *regexp.Regexp {
	const (
		program = `(redis|valkey|scansh)`
		place   = `((` + program + `|cluster|replica|sentinel) )*([\w\[][\w.:%\]-]*:\d+|/\S+|\S+\.sock)`
		state   = `(\(read-only\))?(\[\d+\])?(\(TX\))?`
	)
	return regexp.MustCompile(`^\s*(` + program + `|` + place + `|not connected|)` + state + `>([ \t]|\r?\n|$)`)
})

// mayOpenPrompt spares nearly every line the regular expression.
func mayOpenPrompt(word []byte) bool {
	switch string(word) {
	case "redis", "valkey", "scansh", "cluster", "replica", "sentinel", "not":
		return true
	}
	return len(word) > 0 && word[len(word)-1] == '>'
}

// reply takes a line that stands where a pasted prompt's reply would. A server puts quotes round
// what it returns, so a line that could be typed as it stands may well be meant to run.
func (r *Reader) reply(text []byte, line *Line) error {
	start := skipSpace(text, 0)
	_, frameHeader := parseHeader(text, '*')
	words, _ := leadingWords(text) // a quote left open may be a value that goes on below
	if frameHeader > 0 || !isQuote(text[start]) && r.isCommand(words) {
		return errorAt(text, start, AmbiguousReply, 0)
	}
	line.Kind, line.Text, line.InTranscript = Reply, trimLineEnd(text), true
	return nil
}
