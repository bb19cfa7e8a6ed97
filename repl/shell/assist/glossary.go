package assist

import (
	"strings"

	"scansh/repl/output/prose"
)

// A definition explains a word that the screens and the lessons use.
type definition struct {
	Word    string `json:"term"`
	Meaning string `json:"meaning"`
}

var glossary = []definition{
	{"walk", "All the calls that it takes to list a database once. The first sends cursor 0, each of the others sends the cursor " +
		"that the last one returned, and the walk is finished when 0 comes back. Redis's manual calls it a full iteration. " +
		"A key that is there from start to end comes at least once. :report tells how the latest walk went."},
	{"bucket", "One of the numbered boxes in the table where Redis keeps its keys. A name is scrambled into a number, its hash. " +
		"Divide that by the number of buckets, and the remainder is the key's bucket. A bucket may hold several keys or none, " +
		"and SCAN always takes it whole. :buckets draws them, and :lesson 0 shows how they work."},
	{"cursor", "The number that tells SCAN where to go on from. Send 0 to start, and then the cursor from each reply, until 0 comes back. " +
		"It names the next bucket to visit, and is no count of keys, so it may go down as well as up. The server remembers nothing else."},
	{"page", "The keys that one call of SCAN returns. It may be empty, or longer than COUNT, and neither means that the walk is finished."},
	{"seed", "The random number that a Redis process mixes into every hash, and so what decides each key's bucket. " +
		"A restart picks a new one, which makes old cursors worthless."},
}

func definedWords() []string {
	words := make([]string, len(glossary))
	for i, t := range glossary {
		words[i] = t.Word
	}
	return words
}

// define explains a term, and then any : command of the same name. A program gets that command's entry.
func (a *Assistant) define(name string) (_ prose.Screen, ok bool) {
	for _, t := range glossary {
		if !strings.EqualFold(name, t.Word) && !strings.EqualFold(name, t.Word+"s") {
			continue
		}
		answer := prose.Screen{Text: a.painter.Strong.Paint(t.Word) + "\n" + a.paragraph(t.Meaning), Data: t}
		if entry := a.byName[":"+name]; entry != nil {
			answer.Text, answer.Data = answer.Text+"\n"+a.describe(entry).Text, entry
		}
		return answer, true
	}
	return prose.Screen{}, false
}
