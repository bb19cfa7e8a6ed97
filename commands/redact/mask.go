// Package redact knows which words are secrets. History, errors, echo and painting all ask it.
package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"scansh/commands"
	"scansh/commands/grammar"

	"github.com/hbollon/go-edlib"
)

const (
	hidden      = "(redacted)" // stands in for a credential, as in Redis's own logs
	longestName = 32           // no command or setting that takes a credential has a longer name
)

// PasswordRules are the characters that start an ACL rule with a password or its hash in it.
const PasswordRules = "><#!"

// A Masker finds credentials also in the shell's own commands, which start with a colon. It says
// whether the one with a name holds a Redis command, and after how many other arguments.
type Masker func(name []byte) (before int, holdsCommand bool)

// unknowing takes any of the shell's commands for one that holds another.
var unknowing Masker = func([]byte) (int, bool) { return 1, true }

// Mask is Masker.Mask for whoever does not know the shell's commands.
func Mask(words [][]byte) (masked [][]byte, hadSecret bool) { return unknowing.Mask(words) }

// Mask returns a command's words with every credential replaced, and whether there was one. It errs
// towards hiding: a password typed into a misspelt or malformed command is a password all the same.
// The words passed in are not changed.
func (m Masker) Mask(words [][]byte) (masked [][]byte, hadSecret bool) {
	first := m.firstSecret(words)
	if first >= len(words) {
		return words, false
	}
	masked = slices.Clone(words)
	for i := first; i < len(words); i++ {
		masked[i] = []byte(hidden)
	}
	return masked, true
}

// MayHoldSecret is Mask's verdict on a line that could not be split into words.
func (m Masker) MayHoldSecret(line []byte) bool {
	words := bytes.FieldsFunc(line, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r)
	})
	// The command may stand after a pasted prompt.
	return m.firstSecret(words) < len(words) || len(words) > 1 && 1+m.firstSecret(words[1:]) < len(words)
}

// MaskComment is Mask for a comment, which may be a command that was switched off. It is stricter
// about what counts as one, since most comments are prose.
func MaskComment(comment []byte) []byte {
	body := bytes.TrimLeft(comment, "# \t")
	words := bytes.Fields(body)
	first := len(words)
	if readsAsCommand(words) {
		first = unknowing.firstSecret(words)
	}
	afterClient := false
	for i, word := range words[:min(first, len(words))] {
		if holdsCredential(word) || afterClient && isPasswordFlag(words[i-1]) {
			first = i
			break
		}
		afterClient = afterClient || isClient(lower(word))
	}
	if first >= len(words) {
		return comment
	}
	return slices.Concat(comment[:len(comment)-len(body)], bytes.Join(append(words[:first], []byte(hidden)), []byte(" ")))
}

func readsAsCommand(words [][]byte) bool {
	if len(words) < 2 {
		return false
	}
	switch name, second := lower(words[0]), lower(words[1]); name {
	case "auth":
		return len(words) <= 3
	case "hello":
		return isNumber(second)
	case "acl":
		return second == "setuser"
	case "config", "sentinel":
		return second == "set" || second == "config"
	default:
		return name == "migrate" && len(words) > 2 && isNumber(lower(words[2]))
	}
}

func isPasswordFlag(word []byte) bool { return string(word) == "-a" || string(word) == "--pass" }

func isSetUser(word []byte) bool { return resembles(lower(word), "setuser") }

func isClient(name string) bool { return strings.HasSuffix(name, "-cli") || name == "scansh" }

// holdsCredential reports whether a word is a URL with a user's part, or sets the password variable.
func holdsCredential(word []byte) bool {
	_, address, _ := bytes.Cut(word, []byte("://"))
	return bytes.Contains(address, []byte("@")) || bytes.Contains(word, []byte("CLI_AUTH="))
}

// firstSecret returns the index of the first word that may be a credential, or one past the last
// word. All that follows is suspect too, since a password with a space may have gone unquoted.
func (m Masker) firstSecret(words [][]byte) int {
	if len(words) == 0 {
		return 0
	}
	name := lower(words[0])
	within := func(skip int) int { return skip + m.firstSecret(words[min(skip, len(words)):]) }
	switch {
	case name == "help", isNumber(name) && len(words) > 1 && !isNumber(lower(words[1])): // or a repeat count
		return within(1)
	case holdsCredential(words[0]):
		return 0
	case resembles(name, "auth"), isClient(name), name == "export", name == "connect":
		return 1
	case name == "$" || name == "sudo": // a line for the system's shell
		return 2
	case strings.HasPrefix(name, "auth"): // the space is missing
		return 0
	case resembles(name, "hello"):
		return firstHelloSecret(words)
	case name == "all" && !slices.ContainsFunc(words, isSetUser): // plain English, as in "all of them"
	case resembles(name, "acl"):
		return firstACLSecret(words)
	case resembles(name, "config"), resembles(name, "sentinel"):
		return firstSecretSetting(words)
	case resembles(name, "migrate"):
		return firstMigrateSecret(words)
	}
	own := len(words) // how many of the words are not those of a command that it holds
	if strings.HasPrefix(name, ":") {
		if before, holdsCommand := m(words[0]); holdsCommand {
			own = min(own, nestedCommandAt(words, before))
		}
	}
	if i := slices.IndexFunc(words[:own], isMisplaced); i > 0 && !isPlainData(words) {
		if isPasswordFlag(words[i]) {
			return i + 1
		}
		return i
	}
	return within(own)
}

// isMisplaced reports whether a word belongs on the program's command line, where it gives a password.
func isMisplaced(word []byte) bool {
	return isPasswordFlag(word) || bytes.Contains(word, []byte("://")) && urlPassword().Match(word)
}

// urlPassword matches a URL up to the end of its password. In Redis's own, that may stand without a user.
var urlPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:redis|valkey)s?://)[^\s\[]\S*@|(://)[^\s/:\[]*:\S*@`)
})

// isPlainData reports whether words are a command on keys that takes no credential, and has a place for
// each of them. Only the engine's commands have a syntax to check that by.
func isPlainData(words [][]byte) bool {
	if !commands.CarriesData(words) {
		return false
	}
	command := commands.Find(words)
	if command == nil {
		return true
	}
	syntax, _ := grammar.Parse(command.Syntax) // A test holds each to be readable.
	matcher := syntax.Match()
	nameWords := 1 + strings.Count(command.Name, " ")
	for _, word := range words[nameWords:] {
		if matcher.Take(word).Role == grammar.Mistake {
			return false
		}
	}
	return true
}

// nestedCommandAt returns where the Redis command starts in a : command that runs one. Options may
// come first, and the range or the pattern may have been forgotten.
func nestedCommandAt(words [][]byte, before int) int {
	secretTakers := commands.SecretTakers()
	for i := 1; i < len(words); i++ {
		word := lower(words[i])
		isPattern := strings.ContainsAny(word, "*?[:")
		takesSecret := slices.ContainsFunc(secretTakers, func(name string) bool { return resembles(word, strings.ToLower(name)) })
		mayBeArgument := i <= before || bytes.HasPrefix(words[i-1], []byte("--"))
		if takesSecret && !isPattern || commands.IsRedis(words[i]) && !mayBeArgument {
			return i
		}
	}
	return 1 + before
}

func firstHelloSecret(words [][]byte) int {
	for i := 1; i < len(words); i++ {
		switch word := lower(words[i]); {
		case i == 1 && len(word) == 1 && isNumber(word):
		case word == "setname":
			i++
		case word == "auth":
			return i + 1
		default:
			return i
		}
	}
	return len(words)
}

func firstACLSecret(words [][]byte) int {
	if len(words) < 2 {
		return len(words)
	}
	switch lower(words[1]) {
	case "cat", "deluser", "genpass", "getuser", "help", "list", "load", "log", "save", "users", "whoami":
		return len(words)
	case "dryrun":
		return 3 + unknowing.firstSecret(words[min(3, len(words)):])
	case "setuser":
		if len(words) > 2 && bytes.ContainsAny(words[2], PasswordRules) { // the user's name was left out
			return 2
		}
		return 3
	}
	return 1
}

func firstSecretSetting(words [][]byte) int {
	if len(words) > 1 && lower(words[1]) == "get" {
		return len(words)
	}
	for i := 1; i < len(words); i++ {
		word := lower(words[i])
		if !strings.Contains(word, "pas") && !strings.Contains(word, "auth") && !strings.Contains(word, "secret") &&
			!resembles(word, "requirepass") && !resembles(word, "masterauth") && !resembles(word, "primaryauth") {
			continue
		}
		if strings.ContainsAny(word, "=: ") || i == len(words)-1 { // the value is in the same word
			return i
		}
		return i + 1
	}
	return len(words)
}

func firstMigrateSecret(words [][]byte) int {
	const port, db, timeout = 2, 4, 5
	first := 1
	if len(words) > timeout && isNumber(lower(words[port])) && isNumber(lower(words[db])) && isNumber(lower(words[timeout])) {
		first = timeout + 1 // The host and the key are in their places, and may have any name.
	}
	for i := first; i < len(words); i++ {
		if word := lower(words[i]); resembles(word, "auth") || resembles(word, "auth2") {
			return i + 1
		}
	}
	return len(words)
}

// resembles reports whether word is name, give or take one slip of the fingers.
func resembles(word, name string) bool {
	// One slip changes the length by one at most, and leaves one of the first two letters near the
	// start. That rules out most words cheaply.
	if len(word) > len(name)+1 || len(word) < len(name)-1 || !strings.ContainsAny(word[:2], name[:2]) {
		return false
	}
	return edlib.OSADamerauLevenshteinDistance(word, name) <= 1
}

func lower(word []byte) string {
	return strings.ToLower(string(word[:min(len(word), longestName)]))
}

func isNumber(word string) bool {
	_, err := strconv.Atoi(word)
	return err == nil
}
