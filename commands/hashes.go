package commands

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
		Name: "HLEN", Arity: 2, Syntax: "key", run: countElements,
		Summary: "Count the fields of a hash.",
		Example: "HSET user:1 name Ada city London\nHLEN user:1",
	},
	{
		Name: "HSET", Arity: -4, Syntax: "key field value [field value ...]", Flags: grow, run: hset,
		Summary: "Store fields in a hash, and count the new ones.",
		Example: "HSET user:1 name Ada city London",
	},
}

func hget(c *call) {
	hash := c.subject()
	c.bulkOrNull(hash.Get(c.args[2]))
}

func hgetall(c *call) {
	hash := c.subject()
	c.out.Map(hash.Len())
	for field, value := range hash.All() {
		c.out.Bulk(field)
		c.out.Bulk(value)
	}
}

func hset(c *call) { c.count(c.setFields()) }

func (c *call) setFields() (added int) {
	c.needPairs(2)
	hash := c.subject()
	hash.Expect(len(c.args)/2 - 1)
	for i := 2; i < len(c.args); i += 2 {
		if hash.Put(c.args[i], c.args[i+1]) {
			added++
		}
	}
	return added
}
