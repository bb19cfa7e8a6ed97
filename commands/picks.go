package commands

import (
	"math"

	"scansh/engine"
)

var hashPickCommands = []Command{
	{
		Name: "HRANDFIELD", Arity: -2, Syntax: "key [count [WITHVALUES]]", run: func(c *call) { pick(c, "WITHVALUES") },
		Summary: "Pick fields by chance; a negative count allows repeats.",
		Example: "HSET coin heads 1\nHRANDFIELD coin -2 WITHVALUES",
	},
}

var setPickCommands = []Command{
	{
		Name: "SPOP", Arity: -2, Syntax: "key [count]", Flags: Write, run: spop,
		Summary: "Take members out of a set by chance.",
		Example: "SADD hat rabbit\nSPOP hat",
	},
	{
		Name: "SRANDMEMBER", Arity: -2, Syntax: "key [count]", run: func(c *call) { pick(c, "") },
		Summary: "Pick members by chance; a negative count allows repeats.",
		Example: "SADD hat rabbit\nSRANDMEMBER hat -2",
	},
}

var sortedSetPickCommands = []Command{
	{
		Name: "ZRANDMEMBER", Arity: -2, Syntax: "key [count [WITHSCORES]]", run: func(c *call) { pick(c, "WITHSCORES") },
		Summary: "Pick members by chance; a negative count allows repeats.",
		Example: "ZADD scores 12 Ada\nZRANDMEMBER scores 1 WITHSCORES",
	},
}

// pick runs a command that picks elements. valuesOption is the keyword that asks for values, if it has one.
func pick(c *call, valuesOption string) {
	if len(c.args) == 2 {
		if collection := pickedFrom(c); collection.Exists() {
			name, _ := collection.Picker().Random()
			c.out.Bulk(name)
		} else {
			c.out.Null()
		}
		return
	}
	count, withValues := parsePickCount(c, valuesOption)
	switch collection := pickedFrom(c); {
	case count >= 0 || !collection.Exists():
		replySample(c, &collection, capped(max(count, 0), collection.Len()), withValues)
	case -count > mostPicks:
		fail(errTooManyPicks)
	default:
		replyPicks(c, &collection, int(-count), withValues)
	}
}

// pickedFrom is subject with no expired field left to pick.
func pickedFrom(c *call) engine.Collection {
	collection := c.subject()
	collection.FieldExpiry().RemoveLapsed()
	return collection
}

func parsePickCount(c *call, valuesOption string) (count int64, withValues bool) {
	rest := options(c.args[3:])
	if valuesOption == "" {
		rest.end()
	}
	count = integerBetween(c.args[2], -math.MaxInt64, math.MaxInt64)
	withValues = rest.take(valuesOption, 0)
	rest.end()
	if withValues && max(count, -count) > math.MaxInt64/2 {
		fail("ERR value is out of range")
	}
	return count, withValues
}

func replySample(c *call, collection *engine.Collection, n int, withValues bool) {
	if c.command.Type == engine.SortedSet && n == collection.Len() {
		replyRange(c, collection, 0, n, true, withValues)
		return
	}
	c.startElements(n, withValues)
	for name, value := range collection.Picker().Sample(n) {
		replyElement(c, name, value, withValues)
	}
}

func replyPicks(c *call, collection *engine.Collection, n int, withValues bool) {
	picks := collection.Picker().Picks(n)
	var size replySize
	for name, value := range picks {
		size.add(c, name)
		if withValues {
			size.add(c, value)
		}
	}
	size.reserve(c.out, 2*n)
	c.startElements(n, withValues)
	for name, value := range picks {
		replyElement(c, name, value, withValues)
	}
}

func replyElement(c *call, name, value []byte, withValue bool) {
	c.startElement(name, withValue)
	switch {
	case !withValue:
	case c.command.Type == engine.SortedSet:
		c.out.Double(engine.ScoreOf(value))
	default:
		c.out.Bulk(value)
	}
}

func spop(c *call) {
	count, counted := optionalCount(c)
	set := c.subject()
	n := capped(count, set.Len())
	if counted {
		c.out.Set(n)
	} else if n == 0 {
		c.out.Null()
	}
	// Redis builds a set anew when it keeps this small a share, and the encoding shows it.
	const rebuildRatio = 5
	switch kept := set.Len() - n; {
	case n == 0:
	case set.HasTable() && kept*rebuildRatio <= n:
		popAllBut(c, &set, kept)
	default:
		set.Picker().Pop(n, c.out.Bulk)
	}
}

func popAllBut(c *call, set *engine.Collection, n int) {
	kept := c.draft(engine.Set)
	for member := range set.Picker().Sample(n) {
		if !kept.Exists() {
			kept.StartPacked()
		}
		kept.Append(member, nil)
	}
	kept.Index()
	for member := range set.All() {
		if !kept.Has(member) {
			c.out.Bulk(member)
		}
	}
	if kept.Exists() {
		kept.SetDeadline(set.Deadline())
	}
	kept.MoveTo(&set.Key)
}
