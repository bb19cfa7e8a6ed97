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
}

func get(c *call) {
	if k := c.key(1, engine.String); k.Exists() {
		c.out.Bulk(k.Text())
	} else {
		c.out.Null()
	}
}

func mset(c *call) {
	if len(c.args)%2 == 0 {
		fail(wrongArity(c.command))
	}
	for i := 1; i < len(c.args); i += 2 {
		k := c.db.Key(c.args[i])
		k.SetText(c.args[i+1], engine.NoDeadline)
	}
	c.out.Status("OK")
}
