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
// It asks once, as soon as commands go to a server.
func (a *Assistant) LearnFromServer() {
	if a.hasAskedServer || !a.shell.Backend().About().Remote {
		return
	}
	a.hasAskedServer = true
	if docs, ok := a.peek("COMMAND", "DOCS"); ok {
		a.learn(docs.Fields())
	}
}

func (a *Assistant) learn(commands fields) {
	types := map[string]engine.Type{} // by the name of their group, such as sorted-set
	for _, t := range engine.Types() {
		types[strings.ReplaceAll(t.Facts().Title, " ", "-")] = t
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		doc := fields(commands[name].Fields())
		if subcommands := doc["subcommands"]; subcommands != nil {
			a.learn(subcommands.Fields())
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
	for _, argument := range arguments.Values() {
		all = append(all, notation(argument.Fields()))
	}
	return all
}

func notation(argument fields) string {
	var flags []string
	for _, flag := range argument["flags"].Values() {
		flags = append(flags, flag.Text())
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
	text = strings.TrimSpace(token + " " + text)
	if optional {
		return "[" + text + "]"
	}
	return text
}

// fields are the parts of a command's or an argument's description, by name.
type fields map[string]reply.Reader

// text returns a field that is safe to print, or "" if there is none.
func (f fields) text(name string) string { return highlight.Text([]byte(f[name].Text())) }
