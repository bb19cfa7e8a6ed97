// Package assist helps whoever is typing: it colours the line, hints at what comes next, completes
// words, explains mistakes and answers HELP. All of it derives from the entries of the commands.
package assist

import (
	"context"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
)

// An Entry describes a command, whether Redis's or the shell's.
type Entry struct {
	Name    string      `json:"name"`
	Syntax  string      `json:"syntax"`
	Summary string      `json:"summary"`
	Example string      `json:"example"`
	Group   string      `json:"group"`
	Type    engine.Type `json:"-"` // what its keys hold, or None for anything

	// Only a real server supplies these.
	Since      string `json:"since,omitempty"`
	Complexity string `json:"complexity,omitempty"`
}

// A Shell is what an Assistant needs to know of the shell's present state.
type Shell interface {
	// Backend returns where commands go now. An Assistant only peeks and looks there.
	Backend() backend.Backend
	// Masker returns what finds the passwords in a line.
	Masker() redact.Masker
	// NextCall returns the call that continues the open walk, or nil.
	NextCall() [][]byte
	// ExpandHome resolves a leading ~ as the commands that take a file do.
	ExpandHome(path string) (string, error)
}

// An Assistant knows the commands. It is for use by one goroutine.
type Assistant struct {
	shell   Shell
	painter *prose.Painter
	entries []*Entry          // in the order of help
	byName  map[string]*Entry // in capitals; a parent such as CONFIG is there as nil
	search  search            // the latest that Tab made

	hasAskedServer bool
}

// New returns an Assistant for the embedded engine's commands and the shell's own.
func New(shell Shell, painter *prose.Painter, own []Entry) *Assistant {
	a := &Assistant{shell: shell, painter: painter, byName: map[string]*Entry{}}
	for _, c := range commands.All() {
		a.add(Entry{Name: c.Name, Syntax: c.Syntax, Summary: c.Summary, Example: c.Example, Group: c.Group, Type: c.Type})
	}
	for _, entry := range own {
		a.add(entry)
	}
	return a
}

func (a *Assistant) add(entry Entry) *Entry {
	a.entries = append(a.entries, &entry)
	a.byName[strings.ToUpper(entry.Name)] = &entry
	if parent, _, isSub := strings.Cut(entry.Name, " "); isSub && a.byName[parent] == nil {
		a.byName[parent] = nil
	}
	return &entry
}

// peek runs a small read that disturbs nothing. ok is false if it failed in any way.
func (a *Assistant) peek(words ...string) (_ reply.Reader, ok bool) {
	r, err := a.shell.Backend().Peek(context.Background(), argv.Words(words...))
	return r, err == nil && !r.IsError()
}

// Knows reports whether a word names a command, here or on a real server.
func (a *Assistant) Knows(name []byte) bool {
	_, known := a.byName[upperName(name)]
	return known || commands.IsRedis(name)
}

// upperName returns a word in capitals, unless it is too long to be any command's name or keyword.
func upperName(word []byte) string {
	const longest = 64
	return strings.ToUpper(string(word[:min(len(word), longest)]))
}

// names returns the subcommands of parent, or for "" the first words of all commands.
func (a *Assistant) names(parent string) []string {
	var names []string
	for _, entry := range a.entries {
		if rest, ok := strings.CutPrefix(entry.Name, parent); ok {
			name, _, _ := strings.Cut(rest, " ")
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (a *Assistant) groups() []string {
	var groups []string
	for _, entry := range a.entries {
		if !slices.Contains(groups, "@"+entry.Group) {
			groups = append(groups, "@"+entry.Group)
		}
	}
	return groups
}

const anyArguments = "[argument ...]"

// match starts on the entry's arguments. A test holds every syntax of ours to be well formed; one
// from a server that is not counts as taking anything.
func (e *Entry) match() *grammar.Matcher {
	syntax, err := grammar.Parse(e.Syntax)
	if err != nil {
		syntax, _ = grammar.Parse(anyArguments)
	}
	return syntax.Match()
}

func (e *Entry) hasColon() bool { return strings.HasPrefix(e.Name, ":") }

func (e *Entry) usage() string { return strings.TrimSpace(e.Name + " " + e.Syntax) }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
