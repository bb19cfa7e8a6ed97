package commands

import (
	"bytes"
	_ "embed"
	"fmt"
)

// redisParameters are the settings that a real Redis knows, one a line. A test keeps them current.
//
//go:embed names/parameters.txt
var redisParameters string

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
		if factsOf(words) == factsOf(words[:1]) { // The subcommand has no line of its own.
			return unknownSubcommand(words)
		}
		name = bytes.Join(words[:2], []byte(" "))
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
