package assist

import (
	"bytes"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/grammar"
)

// A reading is what is known of a line after some of its words.
type reading struct {
	*Assistant
	parent  string           // a command that awaits its subcommand, with a space after it
	entry   *Entry           // the command, or under :for and :each the one repeated
	matcher *grammar.Matcher // nil until the command is known
	lost    bool             // it never will be
	key     []byte           // the latest key among the arguments
}

// read follows words, and returns the role of each.
func (a *Assistant) read(words []argv.Word) (*reading, []grammar.Role) {
	r, roles := &reading{Assistant: a}, make([]grammar.Role, len(words))
	for i, word := range words {
		roles[i] = r.take(word.Value)
	}
	return r, roles
}

func (r *reading) take(word []byte) grammar.Role {
	if r.lost {
		return grammar.Value
	}
	if r.matcher == nil {
		return r.takeName(word)
	}
	switch role := r.matcher.Take(word).Role; role {
	case grammar.Command:
		*r = reading{Assistant: r.Assistant}
		return r.takeName(word)
	case grammar.Key:
		r.key = word
		return role
	case grammar.Cursor:
		_, isNumber := commands.ParseCursor(word)
		if !isNumber && !strings.HasPrefix(r.cursor(), string(word)) { // Some servers give other text.
			return grammar.Mistake
		}
		return role
	default:
		return role
	}
}

func (r *reading) takeName(word []byte) grammar.Role {
	name := r.parent + upperName(word)
	entry, known := r.byName[name]
	switch {
	case known && entry == nil:
		r.parent = name + " "
	case known:
		r.entry, r.matcher = entry, entry.match()
	case r.parent == "" && (isNumber(word) || bytes.HasSuffix(word, []byte(">"))): // a repeat count, or a pasted prompt
		return grammar.Value
	default:
		r.lost = true
		if r.parent != "" || !commands.IsRedis(word) {
			return grammar.Mistake
		}
	}
	return grammar.Command
}

// next returns the terms that the next word could stand for.
func (r *reading) next() []grammar.Term {
	switch {
	case r.lost:
		return nil
	case r.matcher == nil:
		return []grammar.Term{{Role: grammar.Command}}
	}
	return r.matcher.Next()
}

// keywords returns the names and options that the next word could be.
func (r *reading) keywords() []string {
	var keywords []string
	for _, term := range r.next() {
		switch {
		case term.Role == grammar.Command:
			keywords = append(keywords, r.names(r.parent)...)
		case term.Role == grammar.Keyword && r.entry.hasColon():
			keywords = append(keywords, strings.ToLower(term.Name))
		case term.Role == grammar.Keyword:
			keywords = append(keywords, term.Name)
		}
	}
	return keywords
}

// keywordsFrom returns those of the keywords that start with prefix, in any letter case.
func (r *reading) keywordsFrom(prefix []byte) []string {
	return startingWith(r.keywords(), upperName(prefix))
}

func startingWith(names []string, prefix string) []string {
	var found []string
	for _, name := range names {
		if hasPrefixFold(name, prefix) {
			found = append(found, name)
		}
	}
	return found
}

func isNumber(word []byte) bool { return len(word) > 0 && len(bytes.Trim(word, "0123456789")) == 0 }

// splitTyping divides a line into its finished words and the one still being typed, which is empty
// after a space. fault is the line's syntax error, if it has one.
func splitTyping(line []byte) (done []argv.Word, typing argv.Word, fault error) {
	words, fault := argv.Split(line)
	if last := len(words) - 1; last >= 0 && (words[last].End == len(line) || fault != nil) {
		return words[:last], words[last], fault
	}
	return words, argv.Word{Start: len(line), End: len(line)}, nil
}
