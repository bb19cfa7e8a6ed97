package commands

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// factsText has a line for each command of a real server, and explains its own notation.
//
//go:embed names/commands.txt
var factsText string

// facts are one line of that table.
type facts struct {
	traits      trait
	keys        []keyGroup
	subcommands map[string]*facts
}

type trait uint16

const (
	harmless trait = 1 << iota
	asks
	secret
	mustSucceed
	logsIn
	noScript
	routed
	elsewhere
	elsewhereIfDB
)

// A keyGroup is the keys that a command treats alike.
type keyGroup struct {
	find      keyPlace
	effect    Effect
	condition keyCondition // if it is set and holds, the effect is instead
	instead   Effect
}

// has reports whether a command has a trait. One outside the table has none.
func (f *facts) has(t trait) bool { return f != nil && f.traits&t != 0 }

func (f *facts) isHarmless() bool { return f.has(harmless) || f.onlyReads() }

// onlyReads is false for WATCH, whose line says harmless because it is about the connection.
func (f *facts) onlyReads() bool {
	writes := func(group keyGroup) bool { return group.effect != Reads }
	return len(f.keys) > 0 && !f.has(harmless) && !slices.ContainsFunc(f.keys, writes)
}

// factsOf returns the line of the command or subcommand that words call, or nil.
func factsOf(words [][]byte) *facts {
	if len(words) == 0 {
		return nil
	}
	f := lookUp(theFacts().byName, words[0])
	if f != nil && f.subcommands != nil && len(words) > 1 {
		if sub := lookUp(f.subcommands, words[1]); sub != nil {
			return sub
		}
	}
	return f
}

// modulePrefixes begin the commands of the modules that Redis is usually shipped with.
var modulePrefixes = [...]string{"BF", "CF", "CMS", "FT", "JSON", "TDIGEST", "TOPK", "TS"}

// IsRedis reports whether a real server has a command of this name.
func IsRedis(name []byte) bool {
	if prefix, _, dotted := bytes.Cut(name, []byte(".")); dotted {
		return slices.ContainsFunc(modulePrefixes[:], func(known string) bool { return Is(prefix, known) })
	}
	return lookUp(theFacts().byName, name) != nil
}

type factsTable struct {
	byName       map[string]*facts
	secretTakers []string
}

var theFacts = sync.OnceValue(func() *factsTable {
	t := &factsTable{byName: make(map[string]*facts, 320)}
	for line := range strings.SplitSeq(factsText, "\n") {
		if line != "" && line[0] != '#' {
			t.add(line)
		}
	}
	return t
})

// add takes in a line. A parent's comes before those of its subcommands.
func (t *factsTable) add(line string) {
	fullName, rest, _ := strings.Cut(line, "  ")
	f := new(facts)
	for word := range strings.FieldsSeq(rest) {
		f.add(word)
	}
	name, subcommand, isSub := strings.Cut(fullName, " ")
	if !isSub {
		t.byName[name] = f
		if f.has(secret) {
			t.secretTakers = append(t.secretTakers, name)
		}
		return
	}
	parent := t.byName[name]
	if parent.subcommands == nil {
		parent.subcommands = map[string]*facts{}
	}
	parent.subcommands[subcommand] = f
}

// The table's words for traits and effects, in the order of their constants.
var (
	traitNames  = []string{"harmless", "asks", "secret", "must-succeed", "logs-in", "noscript", "routed", "elsewhere", "elsewhere-if-db"}
	effectNames = []string{"reads", "expires", "changes", "trims", "removes", "overwrites", "unknown"}
)

// add takes in one word of a line.
func (f *facts) add(word string) {
	name, where, isKeys := strings.Cut(word, ":")
	if !isKeys {
		f.traits |= 1 << mustIndex(traitNames, name)
		return
	}
	effect := Effect(mustIndex(effectNames, name))
	if strings.HasPrefix(where, "if-") {
		last := &f.keys[len(f.keys)-1]
		last.condition, last.instead = parseCondition(where), effect
		return
	}
	f.keys = append(f.keys, keyGroup{find: parsePlace(where), effect: effect})
}

func mustIndex(names []string, name string) int {
	i := slices.Index(names, name)
	if i < 0 {
		panic(badFact(name))
	}
	return i
}

func badFact(word string) string { return "names/commands.txt: cannot read " + word }
