// Package grammar reads the line of syntax that each command carries, and follows typed words
// through it. It only advises: what a command accepts is for its handler to say.
//
// The notation:
//
//	key        a placeholder, in lower case; some names have a Role
//	MATCH      a keyword: in capitals, without letters, or after two dashes
//	[a b]      optional; neighbours that open with a keyword may come in any order
//	(a|b c)    a choice; the brackets may be left out around the whole line
//	a...       one or more; before a closing bracket, the dots repeat the whole group
package grammar

import (
	"fmt"
	"strings"
)

// A Role says what a word is to its command.
type Role uint8

// The roles.
const (
	Value Role = iota
	Keyword
	Key
	Cursor
	Pattern
	Type
	Field
	Member
	File
	Parameter // of CONFIG
	Topic     // of help
	Command   // the name of a nested command, whose arguments follow
	Mistake   // a word for which the syntax has no place
)

// A Term is a keyword or a placeholder.
type Term struct {
	Name string
	Role Role
}

var roles = map[string]Role{
	"key": Key, "newkey": Key, "source": Key, "destination": Key,
	"cursor": Cursor, "pattern": Pattern, "type": Type, "field": Field, "member": Member,
	"file": File, "parameter": Parameter, "topic": Topic, "command": Command,
}

func newTerm(name string) Term {
	if name == strings.ToUpper(name) || strings.HasPrefix(name, "--") {
		return Term{name, Keyword}
	}
	return Term{name, roles[name]}
}

// An item is a term, or a group of choices.
type item struct {
	Term
	choices           []Syntax
	optional, repeats bool
}

// A Syntax is the arguments of a command, in order.
type Syntax []item

// Parse reads a line of syntax.
func Parse(line string) (Syntax, error) {
	spaced := strings.NewReplacer("[", " [ ", "]", " ] ", "(", " ( ", ")", " ) ", "|", " | ", "...", " ... ")
	p := parser{append(strings.Fields(spaced.Replace(line)), "")}
	whole, ok := p.group("")
	switch {
	case !ok && line != "":
		return nil, fmt.Errorf("malformed syntax %q", line)
	case len(whole.choices) > 1:
		return Syntax{whole}, nil
	}
	return whole.choices[0], nil
}

type parser struct{ tokens []string } // the last is empty

// group reads choices up to and including the closing token.
func (p *parser) group(closing string) (group item, ok bool) {
	group = item{choices: []Syntax{nil}, optional: closing == "]"}
	for {
		token := p.tokens[0]
		p.tokens = p.tokens[1:]
		choice := &group.choices[len(group.choices)-1]
		switch token {
		case "", "]", ")":
			return group, token == closing && len(*choice) > 0
		case "|":
			group.choices = append(group.choices, nil)
		case "...":
			if closing != "" && p.tokens[0] == closing {
				group.repeats = true
			} else if len(*choice) > 0 {
				(*choice)[len(*choice)-1].repeats = true
			}
		case "[", "(":
			inner, ok := p.group(map[string]string{"[": "]", "(": ")"}[token])
			if !ok {
				return group, false
			}
			*choice = append(*choice, inner)
		default:
			*choice = append(*choice, item{Term: newTerm(token)})
		}
	}
}

// String writes the syntax in its notation.
func (s Syntax) String() string {
	items := make([]string, len(s))
	for i, it := range s {
		items[i] = it.String()
	}
	return strings.Join(items, " ")
}

func (it item) String() string {
	choices := make([]string, len(it.choices))
	for i, choice := range it.choices {
		choices[i] = choice.String()
	}
	text := it.Name + strings.Join(choices, "|")
	switch {
	case it.repeats && it.choices == nil && !it.optional:
		text += "..."
	case it.repeats:
		text += " ..."
	}
	switch {
	case it.optional:
		return "[" + text + "]"
	case it.choices != nil:
		return "(" + text + ")"
	}
	return text
}
