package commands

import (
	"math"

	"scansh/engine"
)

var listCommands = []Command{
	{
		Name: "LINDEX", Arity: 3, Syntax: "key index", run: lindex,
		Summary: "Read one element of a list; index -1 is the last.",
		Example: "RPUSH todo wash cook\nLINDEX todo -1",
	},
	{
		Name: "LINSERT", Arity: 5, Syntax: "key (BEFORE|AFTER) pivot element", Flags: grow, run: linsert,
		Summary: "Put an element next to the first that equals the pivot.",
		Example: "RPUSH todo wash cook\nLINSERT todo BEFORE cook shop",
	},
	{
		Name: "LLEN", Arity: 2, Syntax: "key", run: llen,
		Summary: "Count the elements of a list.",
		Example: "RPUSH todo wash cook\nLLEN todo",
	},
	{
		Name: "LPOS", Arity: -3, Syntax: "key element [RANK rank] [COUNT count] [MAXLEN length]", run: lpos,
		Summary: "Find where an element stands in a list.",
		Example: "RPUSH rolls 6 2 6\nLPOS rolls 6 COUNT 0",
	},
	{
		Name: "LRANGE", Arity: 4, Syntax: "key start stop", run: lrange,
		Summary: "Read the elements between two indexes; 0 -1 gives them all.",
		Example: "RPUSH todo wash cook\nLRANGE todo 0 -1",
	},
	{
		Name: "LREM", Arity: 4, Syntax: "key count element", Flags: Write, run: lrem,
		Summary: "Remove so many equal elements: 0 all, negative from the end.",
		Example: "RPUSH rolls 6 2 6\nLREM rolls 0 6",
	},
	{
		Name: "LSET", Arity: 4, Syntax: "key index element", Flags: grow, run: lset,
		Summary: "Replace one element of a list.",
		Example: "RPUSH todo wash cook\nLSET todo 0 shop",
	},
	{
		Name: "LTRIM", Arity: 4, Syntax: "key start stop", Flags: Write, run: ltrim,
		Summary: "Keep only the elements between two indexes.",
		Example: "RPUSH log a b c d\nLTRIM log -2 -1",
	},
}

func (c *call) list(i int) (list engine.Deque) {
	list.Open(c.db, c.args[i])
	needType(&list.Key, engine.List)
	return list
}

// listIndex reads an index, which counts from the end if negative, and reports whether the list has it.
func listIndex(word []byte, list *engine.Deque) (index int, found bool) {
	n := integer(word)
	if n < 0 {
		n += int64(list.Len())
	}
	return int(n), 0 <= n && n < int64(list.Len())
}

// listRange looks up a list, and the bounds of the range in the two arguments after it.
func listRange(c *call) (list engine.Deque, from, to int) {
	start, stop := integer(c.args[2]), integer(c.args[3])
	list = c.list(1)
	from, to = positions(start, stop, list.Len())
	return list, from, to
}

func llen(c *call) {
	list := c.list(1)
	c.count(list.Len())
}

func lindex(c *call) {
	if list := c.list(1); list.Exists() {
		if index, found := listIndex(c.args[2], &list); found {
			c.out.Bulk(list.At(index))
			return
		}
	}
	c.out.Null()
}

func lrange(c *call) {
	list, from, to := listRange(c)
	c.out.Array(to - from)
	for element := range list.Range(from, to, false) {
		c.out.Bulk(element)
	}
}

func ltrim(c *call) {
	list, from, to := listRange(c)
	if list.Exists() {
		list.Cut(to, list.Len())
		list.Cut(0, from)
		list.Touch()
		list.Trim()
	}
	c.ok()
}

func lset(c *call) {
	list := c.list(1)
	if !list.Exists() {
		fail(errNoSuchKey)
	}
	index, found := listIndex(c.args[2], &list)
	list.Expect(c.args[3])
	if !found {
		fail("ERR index out of range")
	}
	list.Set(index, c.args[3])
	list.Trim()
	c.ok()
}

func linsert(c *call) {
	after := choice(c.args[2], "BEFORE", "AFTER") == 1
	list := c.list(1)
	if !list.Exists() {
		c.count(0)
		return
	}
	list.Expect(c.args[4])
	pivot := -1
	for pivot = range list.Matches(c.args[3], list.Len(), false) {
		break
	}
	if pivot < 0 {
		c.count(-1)
		return
	}
	list.Insert(pivot, c.args[4], after)
	c.count(list.Len())
}

func lrem(c *call) {
	count := integerBetween(c.args[2], -math.MaxInt64, math.MaxInt64)
	list := c.list(1)
	removed := list.Remove(c.args[3], allIfZero(max(count, -count), list.Len()), count < 0)
	if removed > 0 {
		list.Trim()
	}
	c.count(removed)
}

// allIfZero is capped for a count of which 0 means no limit.
func allIfZero(count int64, n int) int {
	if count == 0 {
		return n
	}
	return capped(count, n)
}

// A search is the options of LPOS.
type search struct {
	rank, count, reach int64
	counted            bool
}

func parseSearch(rest options) search {
	s := search{rank: 1, count: 1}
	for rest.more() {
		switch {
		case rest.take("RANK", 1):
			s.rank = integerBetween(rest.next(), -math.MaxInt64, math.MaxInt64)
			if s.rank == 0 {
				fail("ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... " +
					"or use negative to start from the end of the list")
			}
		case rest.take("COUNT", 1):
			s.count, s.counted = atLeast(0, rest.next(), "ERR COUNT can't be negative"), true
		case rest.take("MAXLEN", 1):
			s.reach = atLeast(0, rest.next(), "ERR MAXLEN can't be negative")
		default:
			fail(errSyntax)
		}
	}
	return s
}

func lpos(c *call) {
	s := parseSearch(c.args[3:])
	list, start, found := c.list(1), c.out.Len(), 0
	skip := max(s.rank, -s.rank) - 1
	for index := range list.Matches(c.args[2], allIfZero(s.reach, list.Len()), s.rank < 0) {
		skip--
		if skip >= 0 {
			continue
		}
		c.count(index)
		found++
		if int64(found) == s.count {
			break
		}
	}
	if s.counted {
		c.out.InsertArray(start, found)
	} else if found == 0 {
		c.out.Null()
	}
}
