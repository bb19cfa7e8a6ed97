package commands

import "scansh/engine"

var stringCommands = []Command{
	{
		Name: "GET", Arity: 2, Syntax: "key", run: get,
		Summary: "Read a string.",
		Example: "SET city Lisbon\nGET city",
	},
	{
		Name: "MSET", Arity: -3, Syntax: "key value [key value ...]", Flags: grow, run: mset,
		Summary: "Store several strings at once.",
		Example: "MSET a 1 b 2",
	},
	{
		Name: "SET", Arity: 3, Syntax: "key value", Flags: grow, run: mset,
		Summary: "Store a string, replacing whatever the key held.",
		Example: "SET city Lisbon",
	},
}

const longestValue = 512 << 20

func checkLength(offset, n int64) {
	if offset > longestValue-n {
		fail("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	}
}

func get(c *call) {
	k := c.key(1, engine.String)
	c.bulkOrNull(k.Text(), k.Exists())
}

func mset(c *call) {
	c.needPairs(1)
	for i := 1; i < len(c.args); i += 2 {
		k := c.db.Key(c.args[i])
		k.SetText(c.args[i+1], engine.NoDeadline)
	}
	c.ok()
}
