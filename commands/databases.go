package commands

import (
	"math"

	"scansh/engine"
)

var databaseCommands = []Command{
	{
		Name: "DBSIZE", Arity: 1, run: dbSize,
		Summary: "Count the keys in this database.",
		Example: "MSET a 1 b 2\nDBSIZE",
	},
	{
		Name: "FLUSHALL", Arity: -1, Syntax: "[ASYNC|SYNC]", Flags: Write, run: flushAll,
		Summary: "Empty every database.",
		Example: "SET a 1\nFLUSHALL",
	},
	{
		Name: "FLUSHDB", Arity: -1, Syntax: "[ASYNC|SYNC]", Flags: Write, run: flushDB,
		Summary: "Empty this database.",
		Example: "SET a 1\nFLUSHDB",
	},
	{
		Name: "SELECT", Arity: 2, Syntax: "db", run: selectDB,
		Summary: "Switch to another database, numbered 0 to 15.",
		Example: "SELECT 1",
	},
	{
		Name: "SWAPDB", Arity: 3, Syntax: "db1 db2", Flags: Write, run: swapDB,
		Summary: "Exchange the contents of two databases.",
		Example: "SET a 1\nSWAPDB 0 1\nDBSIZE",
	},
}

func dbSize(c *call) { c.count(c.db.Len()) }

func flushAll(c *call) {
	checkFlushMode(c)
	for i := range engine.Databases {
		c.Engine.DB(i).Flush()
	}
	c.ok()
}

func flushDB(c *call) {
	checkFlushMode(c)
	c.db.Flush()
	c.ok()
}

func checkFlushMode(c *call) {
	if rest := options(c.args[1:]); rest.more() {
		choice(rest.next(), "ASYNC", "SYNC")
		rest.end()
	}
}

func selectDB(c *call) {
	c.db = c.database(c.args[1])
	c.ok()
}

func swapDB(c *call) {
	index := func(word []byte, complaint failure) int64 {
		n := integerOr(word, complaint)
		if n != int64(int32(n)) {
			fail(complaint)
		}
		return n
	}
	first, second := index(c.args[1], "ERR invalid first DB index"), index(c.args[2], "ERR invalid second DB index")
	c.databaseAt(first).Swap(c.databaseAt(second))
	c.ok()
}

func (c *call) database(word []byte) *engine.DB {
	return c.databaseAt(integerBetween(word, math.MinInt32, math.MaxInt32))
}

func (c *call) databaseAt(index int64) *engine.DB {
	if index < 0 || index >= engine.Databases {
		fail("ERR DB index is out of range")
	}
	return c.Engine.DB(int(index))
}
