package commands

import "scansh/engine"

var hashCommands = []Command{
	{
		Name: "HDEL", Arity: -3, Syntax: "key field [field ...]", Flags: Write, run: removeElements,
		Summary: "Remove fields from a hash.",
		Example: "HSET user:1 name Ada city London\nHDEL user:1 city",
	},
	{
		Name: "HEXISTS", Arity: 3, Syntax: "key field", run: hasElement,
		Summary: "Tell whether a hash has a field.",
		Example: "HSET user:1 name Ada\nHEXISTS user:1 name",
	},
	{
		Name: "HGET", Arity: 3, Syntax: "key field", run: hget,
		Summary: "Read one field of a hash.",
		Example: "HSET user:1 name Ada\nHGET user:1 name",
	},
	{
		Name: "HGETALL", Arity: 2, Syntax: "key", Flags: Pairs, run: hgetall,
		Summary: "Read a whole hash in one go; HSCAN does it in pages.",
		Example: "HSET user:1 name Ada city London\nHGETALL user:1",
	},
	{
		Name: "HGETDEL", Arity: -5, Syntax: "key FIELDS numfields field [field ...]", Flags: Write, run: hgetDel,
		Summary: "Read fields of a hash and remove them.",
		Example: "HSET user:1 name Ada code 4711\nHGETDEL user:1 FIELDS 1 code",
	},
	{
		Name: "HKEYS", Arity: 2, Syntax: "key", run: hkeys,
		Summary: "List the fields of a hash.",
		Example: "HSET user:1 name Ada city London\nHKEYS user:1",
	},
	{
		Name: "HLEN", Arity: 2, Syntax: "key", run: countElements,
		Summary: "Count the fields of a hash.",
		Example: "HSET user:1 name Ada city London\nHLEN user:1",
	},
	{
		Name: "HMGET", Arity: -3, Syntax: "key field [field ...]", run: hmget,
		Summary: "Read several fields of a hash.",
		Example: "HSET user:1 name Ada city London\nHMGET user:1 name age",
	},
	{
		Name: "HMSET", Arity: -4, Syntax: "key field value [field value ...]", Flags: grow, run: hmset,
		Summary: "The older form of HSET, which replies OK.",
		Example: "HMSET user:1 name Ada city London",
	},
	{
		Name: "HSET", Arity: -4, Syntax: "key field value [field value ...]", Flags: grow, run: hset,
		Summary: "Store fields in a hash, and count the new ones.",
		Example: "HSET user:1 name Ada city London",
	},
	{
		Name: "HSETNX", Arity: 4, Syntax: "key field value", Flags: grow, run: hsetNX,
		Summary: "Store a field, unless the hash has it.",
		Example: "HSETNX user:1 name Ada\nHSETNX user:1 name Lin",
	},
	{
		Name: "HSTRLEN", Arity: 3, Syntax: "key field", run: hstrlen,
		Summary: "Count the bytes in a field's value.",
		Example: "HSET user:1 name Ada\nHSTRLEN user:1 name",
	},
	{
		Name: "HVALS", Arity: 2, Syntax: "key", run: hvals,
		Summary: "List the values of a hash.",
		Example: "HSET user:1 name Ada city London\nHVALS user:1",
	},
}

func hget(c *call) {
	hash := c.subject()
	c.bulkOrNull(hash.Get(c.args[2]))
}

func hgetall(c *call) {
	hash := c.subject()
	c.out.Map(hash.LiveLen())
	for field, value := range hash.All() {
		c.out.Bulk(field)
		c.out.Bulk(value)
	}
}

func hkeys(c *call) {
	hash := c.subject()
	c.out.Array(hash.LiveLen())
	for field := range hash.All() {
		c.out.Bulk(field)
	}
}

func hvals(c *call) {
	hash := c.subject()
	c.out.Array(hash.LiveLen())
	for _, value := range hash.All() {
		c.out.Bulk(value)
	}
}

func hstrlen(c *call) {
	hash := c.subject()
	value, _ := hash.Get(c.args[2])
	c.count(len(value))
}

func hmget(c *call) {
	hash := c.subject()
	c.replyValues(c.args[2:], hash.Get)
}

// countedFields returns the fields of a call that ends in FIELDS, their number, and them.
func countedFields(c *call) [][]byte {
	if !Is(c.args[2], "FIELDS") {
		fail("ERR Mandatory argument FIELDS is missing or not at the right position")
	}
	fields := c.args[4:]
	if atLeast(1, c.args[3], "ERR Number of fields must be a positive integer") != int64(len(fields)) {
		fail("ERR The `numfields` parameter must match the number of arguments")
	}
	return fields
}

func hgetDel(c *call) {
	hash := c.subject()
	takeValues(c, &hash, countedFields(c))
}

// takeValues replies with the values of fields, and removes them.
func takeValues(c *call, hash *engine.Collection, fields [][]byte) {
	c.out.Array(len(fields))
	for _, field := range fields {
		c.bulkOrNull(hash.Get(field))
		if hash.Remove(field) {
			hash.Trim()
		}
	}
}

func hsetNX(c *call) {
	hash := c.subject()
	c.yesNo(!hash.Has(c.args[2]) && hash.Put(c.args[2], c.args[3]))
}

func hset(c *call) { c.count(setFields(c)) }

func hmset(c *call) {
	setFields(c)
	c.ok()
}

func setFields(c *call) (added int) {
	c.needPairs(2)
	hash := c.subject()
	hash.Expect(len(c.args)/2 - 1)
	hash.ExpectBytes(totalLength(c.args[2:], 1))
	for i := 2; i < len(c.args); i += 2 {
		hash.FieldExpiry().Cancel(c.args[i])
		if hash.Put(c.args[i], c.args[i+1]) {
			added++
		}
	}
	return added
}
