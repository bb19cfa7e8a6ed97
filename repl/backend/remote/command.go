package remote

import (
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/reply"
)

// A commandInfo is what COMMAND INFO says of a command. For one in our own table, only firstKey
// and blocks are filled in.
type commandInfo struct {
	firstKey int // its index; 0 if there is none, or it varies
	lastKey  int // counted from the end if it is negative
	keyStep  int
	keysVary bool // where the keys are depends on the arguments
	blocks   bool
	readOnly bool
	admin    bool

	subcommands map[string]commandInfo // by lower-case name
}

// of returns what holds for these words: their subcommand's entry, if there is one.
func (c commandInfo) of(words [][]byte) commandInfo {
	if c.subcommands == nil || len(words) < 2 {
		return c
	}
	return c.subcommands[string(appendLower(nil, words[1]))]
}

// key returns the first key of a command, if its place is known.
func (c commandInfo) key(words [][]byte) (key []byte, ok bool) {
	if c.firstKey <= 0 || c.firstKey >= len(words) {
		return nil, false
	}
	return words[c.firstKey], true
}

// keys returns the keys at a command's fixed places.
func (c commandInfo) keys(words [][]byte) (keys []commands.KeyUse) {
	last := c.lastKey
	if last < 0 {
		last += len(words)
	}
	for at := c.firstKey; at > 0 && at <= last && at < len(words); at += min(max(c.keyStep, 1), len(words)) {
		keys = append(keys, commands.KeyUse{At: at, Effect: commands.Unknown})
	}
	return keys
}

// hasKeys reports whether a command names keys, which decide the node that runs it.
func (c commandInfo) hasKeys(words [][]byte) bool {
	_, ok := c.key(words)
	return ok || c.keysVary && len(words) > 1
}

func parseCommandInfo(entry reply.Reader) (info commandInfo) {
	const flags, firstKey, lastKey, keyStep, subcommands = 2, 3, 4, 5, 9
	fields := entry.Values()
	if len(fields) <= keyStep {
		return info
	}
	info.firstKey, _ = strconv.Atoi(fields[firstKey].Text())
	info.lastKey, _ = strconv.Atoi(fields[lastKey].Text())
	info.keyStep, _ = strconv.Atoi(fields[keyStep].Text())
	for _, flag := range fields[flags].Values() {
		switch flag.Text() {
		case "blocking":
			info.blocks = true
		case "readonly":
			info.readOnly = true
		case "movablekeys":
			info.keysVary = true
		case "admin":
			info.admin = true
		}
	}
	if len(fields) <= subcommands {
		return info
	}
	for _, sub := range fields[subcommands].Values() {
		parts := sub.Values()
		if len(parts) == 0 {
			continue
		}
		if info.subcommands == nil {
			info.subcommands = map[string]commandInfo{}
		}
		_, name, _ := strings.Cut(parts[0].Text(), "|")
		info.subcommands[strings.ToLower(name)] = parseCommandInfo(sub)
	}
	return info
}

// mayBlock reports whether a server may rightly keep a command waiting. The server cannot be asked:
// this matters when it is silent.
func mayBlock(words [][]byte) bool {
	var room [32]byte
	switch string(appendLower(room[:0], words[0])) {
	case "blpop", "brpop", "brpoplpush", "blmove", "blmpop", "bzpopmin", "bzpopmax", "bzmpop":
		return true
	case "xread", "xreadgroup":
		return slices.ContainsFunc(words, func(word []byte) bool { return is(word, "block") })
	}
	v := classify(words)
	return v == wait || v == stream
}
