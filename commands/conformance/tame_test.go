package conformance

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/redistest"
	"scansh/engine"
)

// This file, with tameOverlay, is the whole list of what the duel does not send, because the two sides would differ by
// design or by chance.

// tame may rewrite a call, and reports whether it can be sent.
func (d *duel) tame(words []string) bool {
	name, line := nameOf(words), strings.ToUpper(fmt.Sprint(words))
	seesLapsed := d.queuing && d.lapsed // Outside a transaction, expired keys are cleared away first.
	switch {
	case !d.tameNumbers(name, words) || !d.tameOverlay(name, words):
		return false
	case name == "":
		return !commands.IsRedis([]byte(words[0])) || len(words) > 1 && !commands.IsRedis([]byte(words[1])) && !d.queuing
	case name == "CONFIG SET":
		return d.climate == cramped && !strings.Contains(line, "MAXMEMORY") && (!d.queuing || !strings.Contains(line, " SET-MAX"))
	case name == "CONFIG GET":
		return !slices.Contains(words, "*")
	case name == "DEBUG SET-ACTIVE-EXPIRE":
		return len(words) != 3 || words[2] == "0"
	case name == "XADD":
		d.tameStar(words)
	case name == "INFO":
		return line == "[INFO KEYSPACE]" && !seesLapsed
	case isOneOf(name, "DBSIZE RANDOMKEY"):
		return !seesLapsed
	case isOneOf(name, "SUNIONSTORE SDIFFSTORE"): // Otherwise the encoding depends on whether a table yields its integers first.
		return d.ours.Engine.Limits.IntsetEntries >= d.ours.Engine.Limits.Set.Entries
	case isOneOf(name, "SPOP QUIT "+cursorCommands): // Each takes more than one exchange to check.
		return !d.queuing && (!d.recording || name != "SPOP")
	case name[0] == 'Z' && strings.Contains(line, "LEX") && len(words) > 2:
		return d.ordered || !d.queuing && d.isInNameOrder(words[1]) && d.isInNameOrder(words[2])
	}
	return true
}

func (d *duel) tameNumbers(name string, words []string) bool {
	for i := 2; i < len(words); i++ {
		n, _ := strconv.ParseInt(words[i], 10, 64)
		switch before := strings.ToUpper(words[i-1]); {
		case before == "EX" || before == "PX" || i == 2 && isOneOf(name, "EXPIRE PEXPIRE SETEX PSETEX HEXPIRE HPEXPIRE"):
			// No key or field may expire by itself, and no two times may be close enough for the clocks to matter.
			if n > 0 && strconv.FormatInt(n, 10) == words[i] {
				words[i] = strconv.FormatInt(max(n, 2e9)-d.Int64N(1e9), 10)
			}
		case isOneOf(name, pickCommands) && math.MinInt64 < n && n < -1000,
			name == "SETRANGE" && i == 2 && 1e5 < n && n < 1<<29,
			name == "LSET" && i == 2 && n != int64(int32(n)), // Redis cuts it to 32 bits, and overwrites some element.
			name == "DEBUG POPULATE" && n > 40:
			return false
		}
	}
	return true
}

// tameStar keeps XADD from reading the clock. It does not if the stream's last ID is in the future.
func (d *duel) tameStar(words []string) {
	if len(words) > 1 && !d.queuing {
		k := d.ours.Engine.DB(d.ours.DB()).Peek([]byte(words[1]))
		if k.Type() == engine.Stream && k.Log().Marks().Last.Ms >= distantEpoch/2 {
			return
		}
	}
	for i := range words {
		if words[i] == "*" && i > 1 {
			words[i] = fmt.Sprint(d.epoch, "-*")
		}
	}
}

// isInNameOrder reports whether a range of names is certain. In a skiplist with mixed scores it is not.
func (d *duel) isInNameOrder(key string) bool {
	return string(d.do("OBJECT", "ENCODING", key).Peek().Text) != "skiplist" ||
		slices.IsSorted(redistest.Strings(d.do("ZRANGE", key, "0", "-1")))
}
