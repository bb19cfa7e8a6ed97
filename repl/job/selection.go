// Package job does work on all keys that match: it lists, counts, shows, sums up, changes and exports
// them. It does so through ordinary commands, so it works the same on any backend.
//
// A job never guesses. A finder selects names with facts, each known or unknown, and a name is gone
// only if the server says so. A plan is checked whole before its first write. Replies that wait on a
// server take its memory, so they are kept within a budget.
package job

import (
	"math"
	"time"

	"github.com/spf13/pflag"

	"scansh/engine/glob"
)

// A Selection chooses keys, or the fields or members of one key. What is nil, 0 or false chooses all.
type Selection struct {
	In       *string // the key whose elements are chosen
	Pattern  *string
	Excluded []string
	Type     *string

	NoTTL              bool
	TTLBelow, TTLAbove *time.Duration // Neither chooses a key without a TTL.
	SizeAbove          *int64
	IdleAbove          *time.Duration
	Contains           *string // bytes that the value, a field or a member holds

	Limit int // the most to choose: the first that the scan finds

	Count   int // of each call
	Cursors int // on one server at once; for 0, the distance decides
}

// SelectionSyntax is the options of Define, in the notation of package grammar.
const SelectionSyntax = "[--type type] [--exclude pattern]... [--no-ttl] [--ttl-below time] [--ttl-above time] " +
	"[--size-above size] [--idle-above time] [--contains text] [--in key] [--limit count] [--count count] [--cursors count]"

// Define adds the options that fill in a selection, the same on the command line and for a : command.
func (sel *Selection) Define(options *pflag.FlagSet) {
	options.Func("type", "only keys of this `TYPE`", singleText(&sel.Type))
	options.StringArrayVar(&sel.Excluded, "exclude", nil, "not those that match `GLOB`; repeatable")
	options.BoolVar(&sel.NoTTL, "no-ttl", false, "only those that never expire")
	options.Func("ttl-below", "only those that expire within `TIME`, such as 90s or 7d", duration(&sel.TTLBelow))
	options.Func("ttl-above", "only those that expire, but later than `TIME`", duration(&sel.TTLAbove))
	options.Func("size-above", "only those that take more than `SIZE`, such as 1mb", size(&sel.SizeAbove))
	options.Func("idle-above", "only those unused for longer than `TIME`", duration(&sel.IdleAbove))
	options.Func("contains", "only those whose value, fields or members hold `TEXT`", someText(&sel.Contains))
	options.Func("in", "the fields or members of `KEY`, and not keys", singleText(&sel.In))
	options.Func("limit", "only the first `N` that are found", WholeNumber(&sel.Limit, 1))
	options.Func("count", "send COUNT `N` with each call (default 1000)", WholeNumber(&sel.Count, 1))
	options.Func("cursors", "use `N` cursors at once (default: more for a more distant server)", WholeNumber(&sel.Cursors, 1))
}

// IsEverything reports whether the selection is all keys, with nothing said.
func (sel *Selection) IsEverything() bool {
	return sel.In == nil && sel.Pattern == nil && sel.Excluded == nil && sel.Type == nil && sel.Contains == nil &&
		sel.Limit == 0 && sel.conditions() == nil
}

// A condition chooses the items for which a fact lies in a range.
type condition struct {
	fact        fact
	least, most int64
}

// conditions returns the options that test a fact. SCAN itself filters by type.
func (sel *Selection) conditions() (all []condition) {
	if sel.NoTTL {
		all = append(all, condition{ttlFact, noTTL, noTTL})
	}
	if sel.TTLBelow != nil {
		all = append(all, condition{ttlFact, 0, sel.TTLBelow.Milliseconds() - 1})
	}
	if sel.TTLAbove != nil {
		all = append(all, condition{ttlFact, sel.TTLAbove.Milliseconds() + 1, math.MaxInt64})
	}
	if sel.SizeAbove != nil {
		all = append(all, condition{sizeFact, min(*sel.SizeAbove, math.MaxInt64-1) + 1, math.MaxInt64})
	}
	if sel.IdleAbove != nil {
		all = append(all, condition{sharersFact, 0, sharedByAll - 1})
		all = append(all, condition{idleFact, int64(sel.IdleAbove.Seconds()) + 1, math.MaxInt64})
	}
	return all
}

// ttlWays leaves out deadlines where the time left decides, since our clock may differ from the server's.
func (sel *Selection) ttlWays() []way {
	if sel.TTLBelow != nil || sel.TTLAbove != nil {
		return expiryWays[:2]
	}
	return expiryWays
}

func (sel *Selection) excludes(name []byte) bool {
	for _, pattern := range sel.Excluded {
		if glob.Match([]byte(pattern), name) {
			return true
		}
	}
	return false
}
