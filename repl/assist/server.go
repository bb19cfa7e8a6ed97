package assist

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"scansh/commands/reply"
	"scansh/engine"
	"scansh/highlight"
)

// LearnFromServer adds the commands that a real server describes, modules' included, and takes its
// word on the syntax of the others. A server that will not say leaves the table as it is.
func (a *Assistant) LearnFromServer() {
	if docs, ok := a.shell.Peek("COMMAND", "DOCS"); ok {
		a.learn(fieldsOf(docs))
	}
}

func (a *Assistant) learn(commands fields) {
	types := map[string]engine.Type{
		"string": engine.String, "hash": engine.Hash, "set": engine.Set, "sorted-set": engine.SortedSet, "list": engine.List,
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		doc := fieldsOf(commands[name])
		if subcommands := doc["subcommands"]; subcommands != nil {
			a.learn(fieldsOf(subcommands))
			continue
		}
		name = strings.ToUpper(strings.ReplaceAll(highlight.Text([]byte(name)), "|", " "))
		syntax := strings.Join(notations(doc["arguments"]), " ")
		known, listed := a.byName[name]
		if syntax == "" && (doc.text("group") == "module" || listed && known == nil) { // left out, as for DEBUG
			syntax = anyArguments
		}
		if group := doc.text("group"); known == nil {
			known = a.add(Entry{
				Name: name, Summary: doc.text("summary"), Group: cmp.Or(a.groupNamed("@"+group), group, "module"), Type: types[group],
			})
		}
		known.Syntax, known.Since, known.Complexity = syntax, doc.text("since"), doc.text("complexity")
	}
}

// notations writes each of a list of arguments in the notation of package grammar.
func notations(arguments reply.Reader) []string {
	var all []string
	for _, argument := range valuesOf(arguments) {
		all = append(all, notation(fieldsOf(argument)))
	}
	return all
}

func notation(argument fields) string {
	var flags []string
	for _, flag := range valuesOf(argument["flags"]) {
		flags = append(flags, string(flag.Peek().Text))
	}
	token, optional := strings.ToUpper(argument.text("token")), slices.Contains(flags, "optional")
	text := strings.ToLower(cmp.Or(argument.text("display_text"), argument.text("name")))
	switch kind := argument.text("type"); kind {
	case "pure-token":
		text, token = cmp.Or(token, `""`), ""
	case "key", "pattern":
		if text != "source" && text != "destination" && text != "newkey" {
			text = kind
		}
	case "block":
		text = strings.Join(notations(argument["arguments"]), " ")
	case "oneof":
		text = strings.Join(notations(argument["arguments"]), "|")
		if token != "" || !optional {
			text = "(" + text + ")"
		}
	}
	if token != "" && slices.Contains(flags, "multiple_token") {
		text, token = token+" "+text, ""
	}
	switch multiple := slices.Contains(flags, "multiple"); {
	case multiple && optional && token == "":
		text += " ..."
	case multiple:
		text += " [" + text + " ...]"
	}
	if text = strings.TrimSpace(token + " " + text); optional {
		return "[" + text + "]"
	}
	return text
}

// fields are the values of a map by name. RESP2 sends a map as a flat array.
type fields map[string]reply.Reader

func fieldsOf(r reply.Reader) fields {
	f := fields{}
	for values := valuesOf(r); len(values) >= 2; values = values[2:] {
		f[string(values[0].Peek().Text)] = values[1]
	}
	return f
}

// text returns a field that is safe to print, or "" if there is none.
func (f fields) text(name string) string {
	if f[name] == nil {
		return ""
	}
	return highlight.Text(f[name].Peek().Text)
}

func valuesOf(r reply.Reader) []reply.Reader {
	if len(r) == 0 {
		return nil
	}
	values := make([]reply.Reader, r.Next().Len)
	for i := range values {
		values[i] = r.Value()
	}
	return values
}
