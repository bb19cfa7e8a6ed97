package assist

import (
	"slices"
	"strings"
	"unicode/utf8"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/engine"
)

// A Completion is what Tab may put in place of line[Start:End].
type Completion struct {
	Start, End int
	Candidates []Candidate
	Common     string // what to put there while the choice is open; empty to leave it alone
	Partial    string // if there may be more candidates, a note that says so
}

// A Candidate is one choice. Label and Note are for the list, and must be safe to print.
type Candidate struct{ Text, Label, Note string }

// Complete returns what Tab may do with the word that ends at pos.
func (a *Assistant) Complete(line []byte, pos int) Completion {
	words, typing, fault := splitTyping(line[:pos])
	r, _ := a.read(words)
	c := Completion{Start: typing.Start, End: pos}
	if fault != nil && pos < len(line) && (line[pos] == '"' || line[pos] == '\'') {
		c.End++ // the closing quote
	}
	prefix := string(typing.Value)
	found := r.keywordsFrom(typing.Value)
	for _, next := range r.next() {
		if next.Role == grammar.File {
			if files := a.completeFile(c, prefix); len(files.Candidates) > 0 || len(found) == 0 {
				return files
			}
		}
		var values []string
		values, c.Partial = r.values(next, prefix)
		found = append(found, values...)
		if c.Partial != "" {
			break
		}
	}
	for _, word := range found {
		spelt := argv.Quote(word)
		c.Candidates = append(c.Candidates, Candidate{Text: spelt + " ", Label: spelt, Note: r.note(word)})
	}
	// What a partial list has in common, the names that it lacks may not.
	if common := commonPrefix(found); len(common) > len(prefix) && c.Partial == "" {
		c.Common = strings.TrimSuffix(argv.Quote(common), `"`)
	}
	return c
}

// values returns the words starting with prefix that a placeholder could stand for, and a note if
// there may be more.
func (r *reading) values(next grammar.Term, prefix string) (values []string, partial string) {
	switch next.Role {
	case grammar.Key:
		wanted := r.entry.Type
		if next.Name == "destination" && strings.HasSuffix(r.entry.Name, "STORE") {
			wanted = engine.None // it is overwritten
		}
		return r.find(query{holds: wanted, prefix: prefix})
	case grammar.Field, grammar.Member:
		return r.find(query{holds: r.entry.Type, inKey: true, key: string(r.key), prefix: prefix})
	case grammar.Cursor:
		return startingWith([]string{r.cursor()}, prefix), ""
	case grammar.Type:
		for _, t := range engine.Types() {
			values = append(values, t.String())
		}
		return startingWith(values, prefix), ""
	case grammar.Parameter:
		return startingWith(commands.Parameters(), prefix), ""
	case grammar.Topic:
		return startingWith(slices.Concat(r.groups(), r.names(""), definedWords()), prefix), ""
	default:
		if next.Name == "name" && r.entry.hasColon() {
			return r.find(query{prefix: prefix})
		}
		return nil, ""
	}
}

// cursor returns the open walk's next cursor if the line so far would continue that walk, or else 0.
func (r *reading) cursor() string {
	call := r.shell.NextCall()
	if call == nil {
		return "0"
	}
	scan, _ := commands.ParseScan(call)
	if !r.entry.hasColon() && (!commands.Is(call[0], r.entry.Name) || string(scan.Key) != string(r.key)) {
		return "0"
	}
	return string(call[scan.CursorAt()])
}

// note returns the summary of a word that is being offered as a command.
func (r *reading) note(word string) string {
	if entry := r.byName[r.parent+strings.ToUpper(word)]; entry != nil && r.matcher == nil {
		return entry.Summary
	}
	return ""
}

// commonPrefix never ends inside a character.
func commonPrefix(words []string) string {
	if len(words) == 0 {
		return ""
	}
	first, last := slices.Min(words), slices.Max(words)
	n := 0
	for n < len(first) && first[n] == last[n] {
		n++
	}
	for n > 0 && n < len(last) && !utf8.RuneStart(last[n]) {
		n--
	}
	return first[:n]
}
