package connected_test

import (
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

func TestKvrocksKeysWithoutASizeAreNotGone(t *testing.T) {
	t.Parallel()
	node := redistest.StartProgramNode(t, redistest.Kvrocks)
	send(node, "JSON.SET document $ 1", "PFADD visitors a", "SET plain text")
	run(t, ":show *", at(node.Port)...).want(t, 0, "document", "visitors", "plain")
	run(t, ":stats", at(node.Port, "--json")...).want(t, 0, `{"keys":3,`)

	file := newSaveFile(t)
	run(t, ":save "+file, at(node.Port)...).wantNamed(t, "document", "visitors")
	restored(t, redistest.StartNode(t), file).want(t, keyspace{"plain": {kind: "string", value: "text"}})

	run(t, ":each --size-above 1 * UNLINK {key}", at(node.Port)...).want(t, 1, "only guesses at the size")
	wantOnly(t, node, "document", "plain", "visitors")
}

func TestANilSizeIsUnknown(t *testing.T) {
	t.Parallel()
	node := redistest.StartNode(t)
	send(node, "SET hidden:text x", "HSET hidden:hash f 1", "RPUSH hidden:list a b", "SET small x", "SETRANGE large 5000 x")
	flags := at(node.Front(t, func(words []string) string {
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "hidden:") }) {
			return redistest.Blank("MEMORY")(words)
		}
		return ""
	}))
	run(t, ":show *", flags...).want(t, 0, "hidden:text", "hidden:hash", "hidden:list", "small", "large")
	run(t, ":stats", append(flags, "--json")...).want(t, 0, `{"keys":5,`)

	file := newSaveFile(t)
	run(t, ":save "+file, flags...).want(t, 0)
	restored(t, redistest.StartNode(t), file).want(t, keyspaceOf(node))

	run(t, ":count --size-above 1kb *", flags...).wantNamed(t, "hidden:text", "hidden:hash", "hidden:list")
	run(t, ":each --size-above 1kb * UNLINK {key}", flags...).wantNamed(t, "hidden:text", "hidden:hash", "hidden:list")
	wantOnly(t, node, "hidden:text", "hidden:hash", "hidden:list", "small")
}
