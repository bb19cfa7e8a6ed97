package commands

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// The names that a real Redis knows, one a line. A test keeps them current.
var (
	//go:embed names/commands.txt
	redisCommands string
	//go:embed names/parameters.txt
	redisParameters string
)

// modulePrefixes begin the commands of the modules that Redis is usually shipped with.
var modulePrefixes = [...]string{"BF", "CF", "CMS", "FT", "JSON", "TDIGEST", "TOPK", "TS"}

// IsRedis reports whether a real Redis has a command of this name.
func IsRedis(name []byte) bool {
	if prefix, _, dotted := bytes.Cut(name, []byte(".")); dotted {
		return slices.ContainsFunc(modulePrefixes[:], func(known string) bool { return Is(prefix, known) })
	}
	return !bytes.ContainsRune(name, ' ') && redisHas(name)
}

// redisHas is IsRedis for a name that may include a subcommand.
func redisHas(name []byte) bool {
	for known := range strings.SplitSeq(strings.TrimSpace(redisCommands), "\n") {
		if Is(name, known) {
			return true
		}
	}
	return false
}

const needsServerEnding = " needs a real server: connect to one with -u redis://HOST"

func needsServer(what string) failure { return failure("ERR " + what + needsServerEnding) }

// longestQuote is how much of the user's words an error repeats.
const longestQuote = 128

// unknownCommand explains words for which Find has nothing.
func unknownCommand(words [][]byte) failure {
	name := words[0]
	if !IsRedis(name) {
		return failure(fmt.Sprintf("ERR unknown command '%s'%s", clip(name, longestQuote), quoteArguments(words[1:])))
	}
	if Lookup(name) != nil {
		name = bytes.Join(words[:2], []byte(" "))
		if !redisHas(name) {
			return unknownSubcommand(words)
		}
	}
	return needsServer(string(bytes.ToUpper(clip(name, longestQuote))))
}

func unknownSubcommand(words [][]byte) failure {
	doubt := ""
	if Is(words[0], "DEBUG") {
		doubt = " or wrong number of arguments for"
	}
	return failure(fmt.Sprintf("ERR unknown subcommand%s '%s'. Try %s HELP.",
		doubt, clip(words[1], longestQuote), bytes.ToUpper(words[0])))
}

func quoteArguments(arguments [][]byte) string {
	if len(arguments) == 0 {
		return ""
	}
	var quoted []byte
	for _, word := range arguments {
		if len(quoted) < longestQuote {
			quoted = fmt.Appendf(quoted, "'%s' ", clip(word, longestQuote-len(quoted)))
		}
	}
	return ", with args beginning with: " + string(quoted)
}

func clip(word []byte, n int) []byte { return cString(word[:min(len(word), n)]) }

// cString returns what C sees of a word: the part before any zero byte.
func cString(word []byte) []byte {
	word, _, _ = bytes.Cut(word, []byte{0})
	return word
}
