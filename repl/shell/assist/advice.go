package assist

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/engine"
	"scansh/highlight"
)

// Advise returns the lines to print under the error that words met, or "" if it has nothing to add.
func (a *Assistant) Advise(words [][]byte, message string) string {
	words, _ = a.shell.Masker().Mask(words)
	r := &reading{Assistant: a}
	advice := ""
	for i, word := range words {
		keywords, fitsData := r.keywords(), r.takesAnything()
		if r.matcher == nil && r.parent == "" {
			keywords = append(keywords, "AUTH") // the one command of a real server's that everyone types
		}
		if r.take(word) == grammar.Mistake {
			advice = a.correct(word, keywords, fitsData, r.lost, i > 1)
			break
		}
	}
	says := func(part string) bool { return strings.Contains(message, part) }
	switch {
	case strings.HasPrefix(message, "CROSSSLOT"):
		advice = "A cluster runs a command only on keys of one slot. " + a.painter.Command.Paint(":each") + " runs it for one key at a time"
	case r.lost && says("unknown"):
	case r.parent != "" && r.entry == nil && says("wrong number"):
		advice = r.parent + r.rest()
	case r.entry == nil:
		return ""
	case says("WRONGTYPE"):
		advice = a.explainType(words, r.entry)
	case says("not an integer") && strings.Contains(r.entry.Syntax, "seconds"):
		advice = "Redis takes a time as a whole number, with no unit: " + r.entry.usage()
	case says("invalid cursor") && r.entry.Type != engine.None && len(words) > 2 && isNumber(words[1]):
		swapped := r.entry.Name + " " + highlight.Mention(words[2]) + " " + highlight.Mention(words[1])
		advice = "the key goes before the cursor: did you mean " + a.painter.Command.Paint(swapped) + "?"
	case r.entry.hasColon(): // its own message has the syntax
	case says("syntax error"), says("wrong number"), says("invalid cursor"), says("Unsupported option"):
		if advice == "" && !r.matcher.Complete() && len(r.next()) > 0 {
			advice = "missing: " + r.next()[len(r.next())-1].Name
		}
		return a.paragraph(r.entry.usage()) + a.paragraph(advice)
	default:
		return ""
	}
	return a.paragraph(advice)
}

func (a *Assistant) paragraph(text string) string {
	if text == "" {
		return ""
	}
	return a.painter.Wrap("  ", text)
}

// correct guesses what was meant by a word that fits nowhere, given the keywords that would have.
func (a *Assistant) correct(word []byte, keywords []string, fitsData, isName, followsValue bool) string {
	guess := grammar.Nearest(upperName(word), keywords)
	switch {
	case fitsData:
		return "a cursor is 0, or the number that the last call returned"
	case isName && (string(word) == "scansh" || string(word) == "redis-cli"):
		return "this is scansh's own prompt. Type only the command here, or that whole line in a terminal"
	case isName && slices.Contains(keywords, ":"+strings.ToLower(upperName(word))):
		guess = ":" + strings.ToLower(string(word))
	case guess != "":
	case isName && bytes.HasPrefix(word, []byte(":")): // the error itself points to :help
		return ""
	case isName:
		return "HELP lists the commands"
	case isNumber(word) && slices.Contains(keywords, "COUNT"):
		guess = "COUNT " + highlight.Mention(word)
	case engine.TypeNamed(string(word)) != engine.None && slices.Contains(keywords, "TYPE"):
		guess = "TYPE " + highlight.Mention(word)
	case slices.Contains(keywords, "FIELDS"):
		return "write FIELDS and their number before the fields, as in " + a.painter.Command.Paint("FIELDS 1 "+highlight.Mention(word))
	case slices.Contains(keywords, "MATCH"):
		guess = "MATCH " + highlight.Mention(word)
	case len(keywords) > 0 && !followsValue:
		return highlight.Mention(word) + " is not one of its options"
	default:
		return "there is no place for " + highlight.Mention(word) + ". Quote a value that has spaces"
	}
	return "did you mean " + a.painter.Command.Paint(guess) + "?"
}

// explainType finds the key that holds the wrong type, and says how to read it.
func (a *Assistant) explainType(words [][]byte, entry *Entry) string {
	const mostLookedAt = 10
	r := &reading{Assistant: a}
	for _, word := range words[:min(len(words), mostLookedAt)] {
		if r.take(word) != grammar.Key {
			continue
		}
		answer, ok := a.peek("TYPE", string(word))
		if !ok {
			break
		}
		if held := engine.TypeNamed(answer.Text()); held != engine.None && held != entry.Type {
			reader := strings.Replace(held.Facts().Read, "%", highlight.Mention(word), 1)
			return highlight.Mention(word) + " is a " + held.String() + ". " + a.painter.Command.Paint(reader) + " reads it"
		}
	}
	return ""
}

// PointAt returns the part of a line around a syntax error, with a caret under the fault.
func (a *Assistant) PointAt(line []byte, fault *argv.SyntaxError) string {
	// After a pasted prompt the offset is not the line's.
	misplaced := !bytes.HasPrefix(line[min(fault.Offset, len(line)):], []byte(string(fault.Char)))
	if misplaced || a.shell.Masker().MayHoldSecret(line) {
		return ""
	}
	room := max(a.painter.Width-len("  "), 4)
	before := line[max(0, fault.Offset-4*room):fault.Offset]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ := bytes.Cut(line[fault.Offset:min(len(line), fault.Offset+4*room)], []byte("\n"))
	left := highlight.Text(before)
	if extra := runewidth.StringWidth(left) - room*2/3; extra > 0 {
		left = runewidth.TruncateLeft(left, extra+1, "…")
	}
	column := runewidth.StringWidth(left)
	return "  " + left + highlight.Clip(highlight.Text(after), room-column) + "\n" +
		"  " + strings.Repeat(" ", column) + a.painter.Bad.Paint("^") + "\n"
}
