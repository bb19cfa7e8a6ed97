package assist

import (
	"slices"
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
		"that the last one returned, and the walk is finished when 0 is returned. Redis's manual calls it a full iteration."},
	{"cursor", "The number that tells SCAN where to go on from. Send 0 to start, and then the cursor from each reply, until 0 is returned. " +
		"It names the next bucket to visit, and is no count of keys, so it may go down as well as up. The server remembers nothing else."},
	{"page", "The keys that one call of SCAN returns. It may be empty, or longer than COUNT, and neither means that the walk is finished."},
	{"guarantee", "SCAN makes two. A key that is there from start to end is returned, at least once. " +
		"A key that is absent from start to end is never returned. :lesson 7 tests them."},
	{"glob", "The kind of pattern that MATCH and KEYS take. It covers the whole name: * is any bytes, ? is one byte, " +
		"and [a-c] is one byte from a set. :match shows where a name stops matching."},
	{"bucket", "One of the numbered boxes in the table where Redis keeps its keys. A hash function scrambles a name into a number. " +
		"Divide that by the number of buckets, and the remainder is the key's bucket. A bucket may hold several keys or none, " +
		"and SCAN always takes it whole. :buckets draws them, and :lesson 0 shows how they work."},
	{"hash", "The word has two meanings. A hash function scrambles a name into the number that picks its bucket. " +
		"A Redis hash is a key that holds named fields, and HELP @hashes lists its commands."},
	{"resize", "Redis doubles a crowded table, which splits each bucket. It shrinks a nearly empty one, which merges buckets. " +
		"A walk misses no key either way, but after a shrink it may return one twice."},
	{"reverse-binary", "The order in which SCAN visits buckets: count in binary, and read the bits backwards, which gives 0, 4, 2, 6 " +
		"and so on. Buckets that a resize merges or splits are then neighbours, so no key can jump over the cursor. :lesson 8 shows why."},
	{"compact", "A small collection is one packed list, such as a listpack, with no buckets. " +
		"So HSCAN, SSCAN and ZSCAN return it whole, whatever the COUNT."},
	{"skiplist", "The form of a large sorted set: a list in score order, with a table of buckets beside it. " +
		"ZSCAN walks the table, so it is not in score order."},
	{"seed", "The random number that a Redis process mixes into its hash function, and so what decides each key's bucket. " +
		"A restart picks a new one, which makes old cursors worthless."},
	{"replica", "A server that keeps a copy of the keys of another, its primary. If the primary fails, the replica takes over: a failover. " +
		"It has a seed of its own, so a walk must then start again from 0."},
	{"node", "One of the servers in a cluster, which share out the keys. Each name belongs to one of 16,384 slots, " +
		"and each slot lives on one node. SCAN covers only the node that it is sent to."},
}

// synonyms has the word under which another is explained.
var synonyms = map[string]string{
	"iteration": "walk", "pattern": "glob", "table": "bucket", "hash function": "hash", "listpack": "compact",
	"grow": "resize", "shrink": "resize", "merge": "resize", "split": "resize", "rehash": "resize",
	"reverse-binary order": "reverse-binary", "reverse": "reverse-binary", "backwards": "reverse-binary", "bit": "reverse-binary",
	"primary": "replica", "failover": "replica", "cluster": "node", "slot": "node",
}

// listWords answers HELP words.
func (a *Assistant) listWords() prose.Screen {
	text := a.painter.Wrap("", "Type HELP and one of these, as in "+a.painter.Command.Paint("HELP cursor")+":")
	return prose.Screen{Text: text + a.paragraph(strings.Join(definedWords(), ", ")), Data: glossary}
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
	if _, isCommand := a.byName[name]; isCommand { // A server has CLUSTER and FAILOVER.
		return prose.Screen{}, false
	}
	word := strings.ToLower(name)
	if word == "words" {
		return a.listWords(), true
	}
	singular := strings.TrimSuffix(word, "s")
	for _, t := range glossary {
		if !slices.Contains([]string{singular, synonyms[word], synonyms[singular]}, t.Word) {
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
