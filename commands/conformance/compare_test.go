package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A judge compares the replies of one session with Redis's, allowing only for chance and time.
type judge struct {
	ordered bool       // no collection has a table
	queue   [][]string // of the transaction
	queuing bool
}

func nameOf(words []string) string {
	if command := commands.Find(argv.Words(words...)); command != nil {
		return command.Name
	}
	return ""
}

func isOneOf(name, names string) bool { return slices.Contains(strings.Fields(names), name) }

const (
	pickCommands   = "SRANDMEMBER HRANDFIELD ZRANDMEMBER SPOP RANDOMKEY"
	cursorCommands = "SCAN HSCAN SSCAN ZSCAN"
)

// compare checks each command of a session in turn, and follows transactions.
func (j *judge) compare(words []string, got, want reply.Reader) error {
	name, queue := nameOf(words), j.queue
	switch {
	case string(want) == "+QUEUED\r\n":
		j.queue = append(j.queue, words)
	case name == "MULTI" && !want.IsError():
		j.queuing = true
	case name == "EXEC" || name == "DISCARD" && !want.IsError():
		j.queue, j.queuing = nil, false
	}
	if name == "EXEC" && want.Peek().Kind == reply.Array && got.Peek().Len == want.Peek().Len && got.Peek().Kind == reply.Array {
		got.Next()
		want.Next()
		for _, queued := range queue {
			if err := j.compare(queued, got.Value(), want.Value()); err != nil {
				return fmt.Errorf("in EXEC: %w", err)
			}
		}
	} else if !j.same(words, got, want) {
		start := 0
		for start+40 < min(len(got), len(want)) && string(got[start:start+40]) == string(want[start:start+40]) {
			start += 20
		}
		return fmt.Errorf("%.300s\n  got %.200q\nRedis %.200q", fmt.Sprintf("%.40q", words), got[start:], want[start:])
	}
	return nil
}

// Redis estimates avg_ttl, and its subexpiry may count a hash whose last deadline was taken away.
var estimates = regexp.MustCompile(`(avg_ttl|subexpiry)=\d+|^[$=]\d+`)

func (j *judge) same(words []string, got, want reply.Reader) bool {
	switch name := nameOf(words); {
	case string(got) == string(want):
		return true
	case got.Peek().Kind != want.Peek().Kind || want.IsError() || want.Peek().Kind == reply.Status:
		return false
	case isOneOf(name, "TTL EXPIRETIME"):
		return near(got, want, 5)
	case isOneOf(name, "PTTL PEXPIRETIME"):
		return near(got, want, 5000)
	case isOneOf(name, "HTTL HEXPIRETIME"):
		return allNear(got, want, 5)
	case isOneOf(name, "HPTTL HPEXPIRETIME"):
		return allNear(got, want, 5000)
	case name == "MEMORY USAGE": // Each side counts its own bytes.
		return true
	case name == "TIME":
		return got.Next().Len == want.Next().Len && near(got, want, 5)
	case name == "INFO":
		return estimates.ReplaceAllString(string(got), "") == estimates.ReplaceAllString(string(want), "")
	case isOneOf(name, pickCommands):
		return shape(got) == shape(want)
	case isOneOf(name, "KEYS SUNION SDIFF") || name == "CONFIG GET" ||
		!j.ordered && isOneOf(name, "HGETALL HKEYS HVALS SMEMBERS SINTER"):
		return slices.Equal(sortedEntries(got, words), sortedEntries(want, words))
	}
	return false
}

func near(got, want reply.Reader, tolerance int64) bool {
	a, _ := strconv.ParseInt(string(got.Peek().Text), 10, 64)
	b, _ := strconv.ParseInt(string(want.Peek().Text), 10, 64)
	return a >= 0 && b >= 0 && max(a-b, b-a) <= tolerance
}

func allNear(got, want reply.Reader, tolerance int64) bool {
	return slices.EqualFunc(got.Values(), want.Values(), func(a, b reply.Reader) bool {
		return string(a) == string(b) || near(a, b, tolerance)
	})
}

// shape returns a reply without its texts.
func shape(r reply.Reader) string {
	var kinds []byte
	for len(r) > 0 {
		token := r.Next()
		kinds = fmt.Appendf(kinds, "%c%d", token.Kind, token.Len)
	}
	return string(kinds)
}

func sortedEntries(r reply.Reader, words []string) (entries []string) {
	inPairs := commands.RepliesInPairs(argv.Words(words...))
	for r.Next(); len(r) > 0; {
		entry := string(r.Value())
		if inPairs {
			entry += string(r.Value())
		}
		entries = append(entries, entry)
	}
	slices.Sort(entries)
	return entries
}
