// Package commands runs Redis commands on the engine.
//
// Each command has one entry, in the file of its family. Dispatch, hints, completion, help and the
// reference in the docs all derive from it. What a command does on any server, whether or not the
// engine runs it, is its line in names/commands.txt.
package commands

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"scansh/engine"
)

// A Command is one entry of the table.
type Command struct {
	Name    string // in capitals; a subcommand is named with its parent, as in CONFIG GET
	Arity   int    // as in Redis: the number of words with the name, or minus the least number
	Syntax  string // the arguments, in the notation of package grammar
	Flags   Flags
	Summary string
	Example string // lines that run without error on an empty keyspace

	Group string      // filled in from the family
	Type  engine.Type // what its keys hold, or None for anything; filled in from the family

	run func(*call)
	vet func(*call) // if set, changes nothing but fails where run would for want of a real server
}

// Flags describe what a command does.
type Flags uint8

const (
	// Write marks a command that may change data.
	Write Flags = 1 << iota
	// Pairs marks a command whose reply is a list of names with values.
	Pairs
	// allocates marks a command that is refused past the memory limit.
	allocates
	// immediate marks a command that a transaction does not queue.
	immediate

	grow = Write | allocates
)

// A family is a group of commands that HELP lists together.
type family struct {
	group string
	holds engine.Type
	parts [][]Command
}

func families() []family {
	return []family{
		{"scan", engine.None, [][]Command{scanCommands}},
		{"keys", engine.None, [][]Command{keyCommands, expiryCommands}},
		{"strings", engine.String, [][]Command{stringCommands, substringCommands, counterCommands}},
		{"hashes", engine.Hash, [][]Command{hashCommands, hashCounterCommands, hashPickCommands}},
		{"field-expiry", engine.Hash, [][]Command{fieldExpiryCommands}},
		{"sets", engine.Set, [][]Command{setCommands, setAlgebraCommands, setPickCommands}},
		{"sorted-sets", engine.SortedSet, [][]Command{
			sortedSetCommands, rangeCommands, sortedSetAlgebraCommands, sortedSetPopCommands, sortedSetPickCommands,
		}},
		{"lists", engine.List, [][]Command{listCommands, listEndCommands}},
		{"streams", engine.Stream, [][]Command{streamCommands}},
		{"geo", engine.SortedSet, [][]Command{geoCommands}},
		{"bitmaps", engine.String, [][]Command{bitmapCommands}},
		{"hyperloglog", engine.String, [][]Command{hyperLogLogCommands}},
		{"transactions", engine.None, [][]Command{transactionCommands}},
		{"databases", engine.None, [][]Command{databaseCommands}},
		{"connection", engine.None, [][]Command{connectionCommands, handshakeCommands}},
		{"server", engine.None, [][]Command{configCommands, debugCommands, infoCommands}},
	}
}

type table struct {
	all    []*Command
	byName map[string]*Command // a parent such as CONFIG is there too, with no handler
}

// theTable is set by init, because COMMAND is in the table and also reads it.
var theTable func() *table

func init() { theTable = sync.OnceValue(newTable) }

func newTable() *table {
	t := &table{byName: make(map[string]*Command, 256)}
	for _, f := range families() {
		for _, part := range f.parts {
			for i := range part {
				t.add(&part[i], f)
			}
		}
	}
	return t
}

func (t *table) add(command *Command, f family) {
	command.Group = f.group
	if command.Type == engine.None {
		command.Type = f.holds
	}
	t.all = append(t.all, command)
	t.byName[command.Name] = command
	if parent, _, isSub := strings.Cut(command.Name, " "); isSub {
		t.byName[parent] = &Command{Name: parent, Arity: -2, Group: f.group}
	}
}

// All returns every command, family by family, and by name within each. The cursor commands come
// first, as they are listed.
func All() []*Command {
	all := slices.Clone(theTable().all)
	for end := len(scanCommands); end < len(all); {
		start := end
		for end < len(all) && all[end].Group == all[start].Group {
			end++
		}
		slices.SortFunc(all[start:end], func(a, b *Command) int { return strings.Compare(a.Name, b.Name) })
	}
	return all
}

// Lookup returns the command with a name in any letter case, or nil. For a name that only has
// subcommands, such as CONFIG, it returns an entry that cannot run.
func Lookup(name []byte) *Command { return lookUp(theTable().byName, name) }

// lookUp finds a name in any letter case among names in capitals. It allocates nothing.
func lookUp[Entry any](byName map[string]*Entry, name []byte) *Entry {
	var upper [40]byte
	if len(name) > len(upper) {
		return nil
	}
	for i, char := range name {
		upper[i] = toUpper(char)
	}
	return byName[string(upper[:len(name)])]
}

// Find returns the command or subcommand that words call, or nil.
func Find(words [][]byte) *Command {
	command := Lookup(words[0])
	switch {
	case command == nil || bytes.IndexByte(words[0], ' ') >= 0:
		return nil
	case command.isParent() && len(words) > 1:
		var room [64]byte
		return Lookup(append(append(append(room[:0], words[0]...), ' '), words[1]...))
	}
	return command
}

// RepliesInPairs reports whether the reply to words, unless it is an error, lists names each with a
// value. In RESP3, some commands wrap each pair in an array of its own.
func RepliesInPairs(words [][]byte) bool {
	command := Find(words)
	if command == nil || command.Flags&Pairs != 0 {
		return command != nil
	}
	for _, option := range [...]string{"WITHSCORES", "WITHVALUES"} {
		if strings.Contains(command.Syntax, option) {
			options := words[min(len(words), command.firstOption(words)):]
			return slices.ContainsFunc(options, func(word []byte) bool { return Is(word, option) })
		}
	}
	return false
}

// firstOption returns the position after the required words, counting any list of keys as required.
func (c *Command) firstOption(words [][]byte) int {
	if strings.HasPrefix(c.Syntax, "numkeys") && len(words) > 1 {
		keys, _ := engine.ParseInt(words[1])
		return 2 + int(min(max(keys, 0), int64(len(words))))
	}
	return -c.Arity
}

// isParent reports whether the name means nothing without a subcommand.
func (c *Command) isParent() bool { return c.run == nil }

// Accepts reports whether the command takes so many words, its name included.
func (c *Command) Accepts(words int) bool {
	return words == c.Arity || c.Arity < 0 && words >= -c.Arity
}

// Is reports whether word is a keyword, given in capitals. Like Redis, it folds ASCII letters only.
func Is(word []byte, keyword string) bool {
	if len(word) != len(keyword) {
		return false
	}
	for i, char := range word {
		if toUpper(char) != keyword[i] {
			return false
		}
	}
	return true
}

func toUpper(char byte) byte {
	if char-'a' < 26 {
		return char - ('a' - 'A')
	}
	return char
}
