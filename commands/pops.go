package commands

import "scansh/engine"

var sortedSetPopCommands = []Command{
	{
		Name: "ZMPOP", Arity: -4, Syntax: "numkeys key [key ...] (MIN|MAX) [COUNT count]", Flags: Write, run: zmpop,
		Summary: "Take members from an end of the first sorted set that has any.",
		Example: "ZADD later 2 cook 1 wash\nZMPOP 2 urgent later MIN",
	},
	{
		Name: "ZPOPMAX", Arity: -2, Syntax: "key [count]", Flags: Write | Pairs, run: func(c *call) { zpop(c, true) },
		Summary: "Take out the members with the highest scores.",
		Example: "ZADD scores 12 Ada 7 Lin\nZPOPMAX scores",
	},
	{
		Name: "ZPOPMIN", Arity: -2, Syntax: "key [count]", Flags: Write | Pairs, run: func(c *call) { zpop(c, false) },
		Summary: "Take out the members with the lowest scores.",
		Example: "ZADD scores 12 Ada 7 Lin\nZPOPMIN scores",
	},
}

// optionalCount reads the count after a key, which is 1 unless given.
func optionalCount(c *call) (count int64, given bool) {
	if len(c.args) == 2 {
		return 1, false
	}
	options(c.args[3:]).end()
	return atLeast(0, c.args[2], errNegative), true
}

// numKeys reads how many keys follow the first argument.
func numKeys(c *call) int64 {
	return atLeast(1, c.args[1], "ERR numkeys should be greater than 0")
}

// startMultiPop reads the arguments of LMPOP or ZMPOP, and opens the reply for the first key that
// exists. If none does, it completes the reply and returns a count of 0.
func startMultiPop(c *call, first, last string) (k engine.Key, count int64, fromEnd bool) {
	keys := numKeys(c)
	if keys > int64(len(c.args)-3) {
		fail(errSyntax)
	}
	rest := options(c.args[2+keys:])
	count, fromEnd = 1, choice(rest.next(), first, last) == 1
	if rest.take("COUNT", 1) {
		count = atLeast(1, rest.next(), "ERR count should be greater than 0")
	}
	rest.end()
	for i := range int(keys) {
		k = c.key(2+i, c.command.Type)
		if k.Exists() {
			c.out.Array(2)
			c.out.Bulk(k.Name())
			return k, count, fromEnd
		}
	}
	c.out.NullArray()
	return k, 0, fromEnd
}

// end returns the bounds of the first n of so many elements, or of the last n.
func end(n, length int, last bool) (from, to int) {
	if last {
		return length - n, length
	}
	return 0, n
}

func zmpop(c *call) {
	if k, count, highest := startMultiPop(c, "MIN", "MAX"); count > 0 {
		popMembers(c, k.Collection(engine.SortedSet), count, highest, true)
	}
}

func zpop(c *call, highest bool) {
	count, counted := optionalCount(c)
	zset := c.subject()
	popMembers(c, &zset, count, highest, counted && c.out.RESP3)
}

func popMembers(c *call, zset *engine.Collection, count int64, highest, nested bool) {
	n := capped(count, zset.Len())
	if nested {
		c.out.Array(n)
	} else {
		c.out.Array(2 * n)
	}
	from, to := end(n, zset.Len(), highest)
	for member, score := range zset.Ranking().Range(from, to, highest) {
		if nested {
			c.out.Array(2)
		}
		c.out.Bulk(member)
		c.out.Double(score)
	}
	step := 1 // Redis shrinks a table after each member.
	if !zset.HasTable() {
		step = n
	}
	for ; n > 0; n -= step {
		zset.Ranking().Cut(end(step, zset.Len(), highest))
		zset.Trim()
	}
}
