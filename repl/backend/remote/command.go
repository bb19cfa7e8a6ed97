package remote

import (
	"slices"
	"strconv"
	"strings"

	"scansh/commands/reply"
)

// A commandInfo is what COMMAND INFO says of a command.
type commandInfo struct {
	firstKey    int  // its index; 0 if there is none, or it varies
	keysVary    bool // where the keys are depends on the arguments
	keysCounted bool // the third word says how many keys there are, as for EVAL
	blocks      bool
	readOnly    bool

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

// hasKeys reports whether a command names keys, which decide the node that runs it.
func (c commandInfo) hasKeys(words [][]byte) bool {
	if c.keysCounted {
		return len(words) > 2 && string(words[2]) != "0"
	}
	_, ok := c.key(words)
	return ok || c.keysVary && len(words) > 1
}

func parseCommandInfo(entry reply.Reader) (info commandInfo) {
	const flags, firstKey, subcommands = 2, 3, 9
	fields := entry.Values()
	if len(fields) <= firstKey {
		return info
	}
	info.firstKey, _ = strconv.Atoi(fields[firstKey].Text())
	for _, flag := range fields[flags].Values() {
		switch flag.Text() {
		case "blocking":
			info.blocks = true
		case "readonly":
			info.readOnly = true
		case "movablekeys":
			info.keysVary = true
		case "no_mandatory_keys":
			info.keysCounted = true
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

// guessCommandInfo is for a server that will not describe its commands. Most have keys somewhere.
func guessCommandInfo(name []byte) commandInfo {
	switch string(appendLower(nil, name)) {
	case "eval", "evalsha", "eval_ro", "evalsha_ro", "fcall", "fcall_ro":
		return commandInfo{keysCounted: true}
	case "acl", "bgsave", "client", "cluster", "config", "flushall", "flushdb", "function", "info", "keys", "latency",
		"module", "pubsub", "scan", "script", "slowlog":
		return commandInfo{}
	}
	return commandInfo{keysVary: true}
}

// mayBlock reports whether a server may rightly keep a command waiting. The server cannot be asked:
// this matters when it is silent.
func mayBlock(words [][]byte) bool {
	switch string(appendLower(nil, words[0])) {
	case "blpop", "brpop", "brpoplpush", "blmove", "blmpop", "bzpopmin", "bzpopmax", "bzmpop":
		return true
	case "xread", "xreadgroup":
		return slices.ContainsFunc(words, func(word []byte) bool { return is(word, "block") })
	}
	v := classify(words)
	return v == wait || v == stream
}
