package assist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/grammar"
	"scansh/highlight"
	"scansh/repl/output/prose"
)

// Help answers HELP. The topic is empty, a command, a term, or @ and a group.
func (a *Assistant) Help(topic [][]byte) (prose.Screen, error) {
	if len(topic) == 0 {
		return a.overview(), nil
	}
	name := upperName(topic[0])
	if len(topic) > 1 {
		name += " " + upperName(topic[1])
	}
	if name == "MORE" {
		return a.more(), nil
	}
	if meaning, ok := a.define(name); ok {
		return meaning, nil
	}
	group := a.groupNamed(name)
	entries := slices.DeleteFunc(slices.Clone(a.entries), func(e *Entry) bool {
		return e.Group != group && !strings.HasPrefix(e.Name, name+" ")
	})
	switch {
	case a.byName[name] != nil:
		return a.describe(a.byName[name]), nil
	case a.byName[":"+name] != nil:
		return a.describe(a.byName[":"+name]), nil
	case len(entries) > 0:
		return a.list(entries), nil
	case commands.IsRedis(topic[0]) && len(topic) == 1:
		return prose.Screen{}, fmt.Errorf("%s needs a real server (-u), which also supplies its help", name)
	}
	advice := "HELP lists the topics"
	if guess := grammar.Nearest(name, slices.Concat(a.names(""), a.groups())); guess != "" {
		advice = "Did you mean " + guess + "?"
	}
	return prose.Screen{}, errors.New("there is no help on " + highlight.Mention(topic[0]) + ". " + advice)
}

// groupNamed also takes the names that Redis gives its groups, such as @generic and @sorted_set.
func (a *Assistant) groupNamed(name string) string {
	name = strings.NewReplacer("_", "-", "@generic", "@keys").Replace(strings.ToLower(name))
	for _, group := range a.groups() {
		if group == name || group == name+"s" || group == name+"es" {
			return group[1:]
		}
	}
	return ""
}

func (a *Assistant) overview() prose.Screen {
	text := a.table([][2]string{
		{":lesson 0", "Learn SCAN, in thirteen short lessons."},
		{"SCAN 0 COUNT 3", "Start a walk over the keys. Enter makes the next call."},
		{":view", "Watch that walk cross the table of keys."},
		{"HELP SCAN", "Explain a command, with an example."},
		{"HELP words", "Explain a word, such as cursor, bucket or glob."},
		{"HELP more", "List the other commands, and the keyboard's shortcuts."},
		{"QUIT", "Leave."},
	})
	return prose.Screen{Text: text, Data: a.groups()}
}

// more answers HELP more.
func (a *Assistant) more() prose.Screen {
	text := a.table([][2]string{
		{":report", "See what the walk returned twice, or never."},
		{":stats, :each", "Sum up the keys; run a command on each one that matches."},
		{"HELP @group", "List a group. @shell, @lab and @lessons have the : commands."},
		{"Tab", "Complete a command, option, key, field, cursor or file."},
		{"Up, Ctrl-R", "Recall or search earlier lines."},
		{"Ctrl-C", "Clear the line, or stop the running command."},
		{"Ctrl-D", "Leave."},
	})
	groups := a.groups()
	return prose.Screen{Text: text + "\n" + a.painter.Wrap("Groups: ", strings.Join(groups, " ")), Data: groups}
}

func (a *Assistant) list(entries []*Entry) prose.Screen {
	rows := make([][2]string, len(entries))
	for i, entry := range entries {
		rows[i] = [2]string{entry.Name, entry.Summary}
	}
	return prose.Screen{Text: a.table(rows), Data: entries}
}

func (a *Assistant) table(rows [][2]string) string {
	widest := 0
	for _, row := range rows {
		widest = max(widest, len(row[0]))
	}
	var text strings.Builder
	for _, row := range rows {
		if name := a.painter.Command.Paint(highlight.Pad(row[0], widest)); 2*widest < a.painter.Width {
			text.WriteString(a.painter.Wrap(name+"  ", row[1]))
		} else {
			text.WriteString(a.painter.Command.Paint(row[0]) + "\n" + a.paragraph(row[1]))
		}
	}
	return text.String()
}

func (a *Assistant) describe(entry *Entry) prose.Screen {
	var text strings.Builder
	text.WriteString(a.painter.Wrap(a.painter.Command.Paint(entry.Name)+" ", entry.Syntax))
	text.WriteString(a.paragraph(entry.Summary + " " + a.painter.Faint.Paint("@"+entry.Group)))
	if entry.Since != "" {
		text.WriteString(a.paragraph(strings.TrimSpace("Since " + entry.Since + ". " + entry.Complexity)))
	}
	if entry.Example != "" {
		text.WriteString("Example:\n")
	}
	for line := range strings.Lines(entry.Example) {
		text.WriteString("  " + strings.TrimSuffix(line, "\n") + "\n")
	}
	return prose.Screen{Text: text.String(), Data: entry}
}
