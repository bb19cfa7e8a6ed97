package commands

import (
	"math"
	"strconv"

	"scansh/commands/longdouble"
	"scansh/engine"
)

var counterCommands = []Command{
	{
		Name: "DECR", Arity: 2, Syntax: "key", Flags: grow, run: func(c *call) { increment(c, -1) },
		Summary: "Take one from a counter.",
		Example: "SET stock 5\nDECR stock",
	},
	{
		Name: "DECRBY", Arity: 3, Syntax: "key decrement", Flags: grow, run: decrBy,
		Summary: "Take a whole number from a counter.",
		Example: "SET stock 5\nDECRBY stock 3",
	},
	{
		Name: "INCR", Arity: 2, Syntax: "key", Flags: grow, run: func(c *call) { increment(c, 1) },
		Summary: "Add one to a counter, which starts at 0.",
		Example: "INCR visits",
	},
	{
		Name: "INCRBY", Arity: 3, Syntax: "key increment", Flags: grow, run: func(c *call) { increment(c, integer(c.args[2])) },
		Summary: "Add a whole number to a counter.",
		Example: "INCRBY visits 10",
	},
	{
		Name: "INCRBYFLOAT", Arity: 3, Syntax: "key increment", Flags: grow, run: incrByFloat,
		Summary: "Add a number with a fraction to a counter.",
		Example: "SET price 10.5\nINCRBYFLOAT price 0.1",
	},
}

var hashCounterCommands = []Command{
	{
		Name: "HINCRBY", Arity: 4, Syntax: "key field increment", Flags: grow, run: hincrBy,
		Summary: "Add a whole number to a field of a hash.",
		Example: "HINCRBY user:1 logins 1",
	},
	{
		Name: "HINCRBYFLOAT", Arity: 4, Syntax: "key field increment", Flags: grow, run: hincrByFloat,
		Summary: "Add a number with a fraction to a field of a hash.",
		Example: "HINCRBYFLOAT user:1 balance 2.5",
	},
}

func decrBy(c *call) {
	by := integer(c.args[2])
	if by == math.MinInt64 {
		fail("ERR decrement would overflow")
	}
	increment(c, -by)
}

func increment(c *call, by int64) {
	k, old := c.key(1, engine.String), int64(0)
	if k.Exists() {
		old = integer(k.Str().Text())
	}
	k.Str().SetText(replySum(c, old, by), k.Deadline())
}

func hincrBy(c *call) {
	by, old := integer(c.args[3]), int64(0)
	hash := c.subject()
	if text, found := hash.Get(c.args[2]); found {
		old = integerOr(text, "ERR hash value is not an integer")
	}
	hash.Put(c.args[2], replySum(c, old, by))
}

// replySum replies with a sum, and returns it as text to store.
func replySum(c *call, old, by int64) []byte {
	sum := old + by
	if sum < old != (by < 0) {
		fail("ERR increment or decrement would overflow")
	}
	c.out.Int(sum)
	return strconv.AppendInt(c.scratch[:0], sum, 10)
}

func incrByFloat(c *call) {
	k := c.key(1, engine.String)
	var old longdouble.Number
	if k.Exists() {
		old = longDoubleOr(k.Str().Text(), errNotFloat)
	}
	k.Str().SetFloatText(replyFloatSum(c, old, longDoubleOr(c.args[2], errNotFloat)))
}

func hincrByFloat(c *call) {
	by := longDoubleOr(c.args[3], errNotFloat)
	if by.IsInf() {
		fail("ERR value is NaN or Infinity")
	}
	var old longdouble.Number
	hash := c.subject()
	if text, found := hash.Get(c.args[2]); found {
		old = longDoubleOr(text, "ERR hash value is not a float")
	}
	hash.Put(c.args[2], replyFloatSum(c, old, by))
}

func replyFloatSum(c *call, old, by longdouble.Number) []byte {
	sum, finite := old.Add(by)
	if !finite {
		fail("ERR increment would produce NaN or Infinity")
	}
	text := sum.Append(c.scratch[:0])
	c.out.Bulk(text)
	return text
}

func longDoubleOr(word []byte, complaint failure) longdouble.Number {
	n, ok := longdouble.Parse(word)
	if !ok {
		fail(complaint)
	}
	return n
}
