package commands

import (
	"bytes"

	"scansh/engine"
)

var setCommands = []Command{
	{
		Name: "SADD", Arity: -3, Syntax: "key member [member ...]", Flags: grow, run: sadd,
		Summary: "Put members in a set, and count the new ones.",
		Example: "SADD tags red green red",
	},
	{
		Name: "SCARD", Arity: 2, Syntax: "key", run: countElements,
		Summary: "Count the members of a set.",
		Example: "SADD tags red green\nSCARD tags",
	},
	{
		Name: "SISMEMBER", Arity: 3, Syntax: "key member", run: hasElement,
		Summary: "Tell whether a set has a member.",
		Example: "SADD tags red green\nSISMEMBER tags red",
	},
	{
		Name: "SMEMBERS", Arity: 2, Syntax: "key", run: smembers,
		Summary: "Read a whole set in one go; SSCAN does it in pages.",
		Example: "SADD tags red green\nSMEMBERS tags",
	},
	{
		Name: "SMISMEMBER", Arity: -3, Syntax: "key member [member ...]", run: smismember,
		Summary: "Tell, for each of several members, whether a set has it.",
		Example: "SADD tags red green\nSMISMEMBER tags red blue",
	},
	{
		Name: "SMOVE", Arity: 4, Syntax: "source destination member", Flags: Write, run: smove,
		Summary: "Take a member out of one set and put it in another.",
		Example: "SADD todo wash cook\nSMOVE todo done wash",
	},
	{
		Name: "SREM", Arity: -3, Syntax: "key member [member ...]", Flags: Write, run: removeElements,
		Summary: "Remove members from a set.",
		Example: "SADD tags red green\nSREM tags red blue",
	},
}

func sadd(c *call) {
	set, added := c.subject(), 0
	set.Expect(len(c.args) - 2)
	set.ExpectBytes(totalLength(c.args[2:], 1))
	for _, member := range c.args[2:] {
		if set.Put(member, nil) {
			added++
		}
	}
	c.count(added)
}

func smembers(c *call) {
	set := c.subject()
	replyMembers(c, &set)
}

func replyMembers(c *call, set *engine.Collection) {
	c.out.Set(set.Len())
	for member := range set.All() {
		c.out.Bulk(member)
	}
}

func smismember(c *call) {
	set := c.subject()
	c.out.Array(len(c.args) - 2)
	for _, member := range c.args[2:] {
		c.yesNo(set.Has(member))
	}
}

func smove(c *call) {
	source, member := c.subject(), c.args[3]
	if !source.Exists() || bytes.Equal(c.args[1], c.args[2]) {
		c.yesNo(source.Has(member))
		return
	}
	target := c.collection(2, engine.Set)
	moved := source.Remove(member)
	if moved {
		source.Trim()
		if !target.Exists() {
			target.Expect(1)
		}
		target.Put(member, nil)
	}
	c.yesNo(moved)
}
