package learn

import (
	"bytes"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/learn/lesson"
	"scansh/repl/shell"
)

// isGuess reports whether text is meant as the answer to a prediction, and not as a command. That is
// settled before the text is split, since "4 keys" would otherwise run KEYS four times.
func isGuess(s *shell.Shell, asked *lesson.Step, text string) bool {
	words := strings.Fields(text)
	switch {
	case asked == nil, len(words) == 0, strings.ContainsAny(words[0][:1], ":#"):
		return false
	case asked.Foresees(text): // It may be a command too, as in "which of these is safe?"
		return len(words) > 1 || !s.Assistant().Knows([]byte(words[0]))
	case s.Commands.Masker().MayHoldSecret([]byte(text)):
		return false
	}
	if _, err := strconv.Atoi(words[0]); err == nil && len(words) > 1 && words[1] != "keys" { // It may be a repeat count.
		return !s.Assistant().Knows([]byte(words[1])) && words[1][0] != ':'
	}
	return !shell.NeedsNoColon([]byte(words[0])) && !looksLikeCommand(s, words)
}

// looksLikeCommand includes a command that is misspelt, or that lacks its colon.
func looksLikeCommand(s *shell.Shell, words []string) bool {
	name := words[0]
	if own := s.Commands.Find([]byte(":" + name)); own != nil && (own.Group == group || len(words) == 1) {
		return true
	}
	const shortestName = 4 // YES and NO are no commands.
	inCapitals := name == strings.ToUpper(name) && name != strings.ToLower(name)
	return s.Assistant().Knows([]byte(name)) || strings.HasSuffix(name, ">") || inCapitals && len(name) >= shortestName && len(words) > 1
}

// interpret turns typed text that is a guess into the command that gives it.
func interpret(s *shell.Shell, asked *lesson.Step, typed []byte) []byte {
	if !isGuess(s, asked, string(typed)) {
		return typed
	}
	return append([]byte(":answer "), typed...)
}

// interpretLine is interpret for a line of a script.
func interpretLine(s *shell.Shell, asked *lesson.Step, line *argv.Line) *argv.Line {
	if line.Kind != argv.Command || !isGuess(s, asked, string(line.Text)) {
		return line
	}
	text := append([]byte(":answer "), bytes.TrimSpace(line.Text)...)
	return &argv.Line{Kind: argv.Shell, Number: line.Number, Repeat: 1, Words: argv.Words(":answer"), Text: text}
}
