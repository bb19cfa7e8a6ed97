package commands

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"scansh/engine"
)

// A span is some of a command's words: from first, by step, up to but not including end.
type span struct{ first, end, step int }

func (s span) exists() bool { return s.first < s.end }

// A keyPlace finds keys among any words, however malformed.
type keyPlace func(words [][]byte) span

// A keyCondition says whether the other words change what is done to some keys.
type keyCondition func(words [][]byte, keys span) bool

func parsePlace(text string) keyPlace {
	switch text {
	case "streams":
		return streamKeys
	case "migrated":
		return migratedKeys
	case "sort-store":
		return sortTarget
	case "geo-store":
		return geoTarget
	}
	step := 1
	if rest, isPaired := strings.CutSuffix(text, "/2"); isPaired {
		text, step = rest, 2
	}
	text, sparesLast := strings.CutSuffix(text, "-1")
	text, isOpen := strings.CutSuffix(text, "..")
	text, isCounted := strings.CutPrefix(text, "#")
	at, err := strconv.Atoi(text)
	switch {
	case err != nil:
		panic(badFact(text))
	case isCounted:
		return func(words [][]byte) span { return countedKeys(words, at, step) }
	case sparesLast:
		return func(words [][]byte) span { return span{at, len(words) - 1, step} }
	case isOpen:
		return func(words [][]byte) span { return span{at, len(words), step} }
	}
	return func(words [][]byte) span { return oneKey(words, at) }
}

func oneKey(words [][]byte, at int) span { return span{at, min(at+1, len(words)), 1} }

func countedKeys(words [][]byte, countAt, step int) span {
	if countAt >= len(words) {
		return span{}
	}
	count, _ := engine.ParseInt(words[countAt])
	if count < 0 || count > int64((len(words)-countAt-1)/step) { // The command will fail.
		return span{}
	}
	return span{countAt + 1, countAt + 1 + int(count)*step, step}
}

// streamKeys are the first half of the words after STREAMS.
func streamKeys(words [][]byte) span {
	first := findOption(words, 1, "STREAMS", textOption{"GROUP", 2}) + 1
	return span{first, first + (len(words)-first)/2, 1}
}

// migratedKeys are the one key of MIGRATE, or those after its KEYS.
func migratedKeys(words [][]byte) span {
	if at := findMigrateOption(words, "KEYS"); at < len(words) {
		return span{at + 1, len(words), 1}
	}
	return oneKey(words, 3)
}

func findMigrateOption(words [][]byte, name string) int {
	return findOption(words, 6, name, textOption{"AUTH", 1}, textOption{"AUTH2", 2}, textOption{"KEYS", len(words)})
}

// sortTarget is the key after the last STORE.
func sortTarget(words [][]byte) (target span) {
	for i := 2; i < len(words)-1; i++ {
		switch {
		case Is(words[i], "STORE"):
			i++
			target = oneKey(words, i)
		case Is(words[i], "BY"), Is(words[i], "GET"):
			i++
		}
	}
	return target
}

// geoTarget is the key after the last STORE or STOREDIST.
func geoTarget(words [][]byte) (target span) {
	for i := 5; i < len(words)-1; i++ {
		if Is(words[i], "STORE") || Is(words[i], "STOREDIST") {
			i++
			target = oneKey(words, i)
		}
	}
	return target
}

func parseCondition(text string) keyCondition {
	switch text {
	case "if-due":
		return isDue
	case "if-nx":
		return func(words [][]byte, keys span) bool { // It comes after the last key's value.
			return findOption(words, keys.end-keys.step+2, "NX", textOption{"IFEQ", 1}, textOption{"IFNE", 1}) < len(words)
		}
	case "if-replace":
		return func(words [][]byte, keys span) bool { return findOption(words, keys.end, "REPLACE") < len(words) }
	case "if-copy":
		return func(words [][]byte, _ span) bool { return findMigrateOption(words, "COPY") < len(words) }
	}
	panic(badFact(text))
}

// isDue reports whether the expiry time after the key has come already. Its unit is told by the
// command's name, as in PEXPIREAT, or by an option, as in GETEX key PXAT.
func isDue(words [][]byte, _ span) bool {
	if len(words) < 3 {
		return false
	}
	unit := words[0]
	when, isNumber := engine.ParseInt(words[2])
	if !isNumber && len(words) > 3 && !Is(words[2], "FIELDS") {
		unit = words[2]
		when, isNumber = engine.ParseInt(words[3])
	}
	switch unit = bytes.ToUpper(unit); {
	case !isNumber:
		return false
	case !bytes.HasSuffix(unit, []byte("AT")):
		return when <= 0
	case bytes.Contains(unit, []byte("PEXPIRE")), Is(unit, "PXAT"):
		return when <= time.Now().UnixMilli()
	}
	return when <= time.Now().Unix()
}

// A textOption is followed by a user's own words, which could look like another option.
type textOption struct {
	name  string
	words int
}

// findOption returns the index of an option, searching from a position, or len(words) without one.
func findOption(words [][]byte, from int, name string, others ...textOption) int {
	for i := from; i < len(words); i++ {
		word := words[i]
		if Is(word, name) {
			return i
		}
		for _, other := range others {
			if Is(word, other.name) {
				i += other.words
			}
		}
	}
	return len(words)
}
