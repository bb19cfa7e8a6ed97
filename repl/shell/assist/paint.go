package assist

import (
	"bytes"
	"errors"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/commands/redact"
	"scansh/highlight"
)

// Paint returns the styles of a line that is being typed.
func (a *Assistant) Paint(line []byte) []highlight.Span {
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
		return []highlight.Span{{End: len(line), Style: a.painter.Faint}}
	}
	words, typing, fault := splitTyping(line)
	r, roles := a.read(words)
	couldGrow := len(r.keywordsFrom(typing.Value)) > 0
	role := r.take(typing.Value)
	if syntax, ok := errors.AsType[*argv.SyntaxError](fault); ok && syntax.Cause != argv.OpenQuote {
		role, typing.End = grammar.Mistake, len(line)
	} else if role == grammar.Mistake && couldGrow {
		role = grammar.Value
	}
	words, roles = append(words, typing), append(roles, role)

	var spans []highlight.Span
	secret := a.firstStarred(words)
	for i, word := range words[:secret] {
		spans = a.painter.AppendWord(spans, line, word, roles[i])
	}
	for _, word := range words[secret:] {
		spans = append(spans, highlight.Span{Start: word.Start, End: word.End, Secret: true})
	}
	return spans
}

// firstStarred returns the index of the first word to hide on the screen. Mask alone would also hide
// half-typed subcommands and options, so a known command needs a word that announces a password.
func (a *Assistant) firstStarred(words []argv.Word) int {
	plain := argv.Values(words)
	masked, hadSecret := a.shell.Masker().Mask(plain)
	for i := 1; hadSecret && i < len(words); i++ {
		before := upperName(plain[i-1])
		announced := strings.Contains(before, "AUTH") || strings.Contains(before, "PASS") ||
			bytes.ContainsAny(plain[i], redact.PasswordRules) || !a.Knows(plain[0])
		if announced && !bytes.Equal(masked[i], plain[i]) {
			return i
		}
	}
	return len(words)
}

// Hint returns what may follow a line: the rest of a word that can only end one way, and then the
// arguments still to come.
func (a *Assistant) Hint(line []byte) string {
	words, typing, fault := splitTyping(line)
	if fault != nil {
		return ""
	}
	r, _ := a.read(words)
	if typing.Start == typing.End {
		return r.rest()
	}
	word, ending := typing.Value, ""
	if only := r.keywordsFrom(word); len(only) == 1 && len(only[0]) >= len(word) && !typing.Quoted && !r.takesAnything() {
		word, ending = []byte(only[0]), only[0][len(word):]
		if !bytes.Equal(typing.Value, bytes.ToUpper(typing.Value)) {
			ending = strings.ToLower(ending)
		}
	}
	if r.take(word) == grammar.Mistake {
		return ""
	}
	return strings.TrimSuffix(ending+" "+r.rest(), " ")
}

func (r *reading) rest() string {
	switch {
	case r.lost:
		return ""
	case r.matcher != nil:
		return r.matcher.Rest().String()
	case r.parent != "":
		return strings.Join(r.names(r.parent), "|")
	}
	return ""
}

// takesAnything reports whether the next word could be data.
func (r *reading) takesAnything() bool {
	for _, term := range r.next() {
		if term.Role != grammar.Keyword && term.Role != grammar.Command {
			return true
		}
	}
	return false
}
