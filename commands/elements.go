package commands

import "scansh/engine"

// This file has the handlers that hashes, sets and sorted sets share. The command's entry gives the type.

// subject looks up the collection that the first argument names.
func (c *call) subject() engine.Collection { return c.collection(1, c.command.Type) }

func countElements(c *call) {
	collection := c.subject()
	c.count(collection.Len())
}

func hasElement(c *call) {
	collection := c.subject()
	c.yesNo(collection.Has(c.args[2]))
}

func removeElements(c *call) {
	collection, removed := c.subject(), 0
	for _, name := range c.args[2:] {
		if collection.Remove(name) {
			removed++
		}
	}
	collection.Trim() // Redis shrinks a sparse table even if nothing was removed.
	c.count(removed)
}

// startElements opens a reply of n names. In RESP3, a name and its value make an array of their own.
func (c *call) startElements(n int, withValues bool) {
	if withValues && !c.out.RESP3 {
		n *= 2
	}
	c.out.Array(n)
}

// startElement writes a name in such a reply. Any value must follow.
func (c *call) startElement(name []byte, withValue bool) {
	if withValue && c.out.RESP3 {
		c.out.Array(2)
	}
	c.out.Bulk(name)
}

// draft returns an empty collection outside every database. It must end in store, MoveTo or Delete.
func (c *call) draft(t engine.Type) engine.Collection {
	k := c.Engine.Draft()
	return *k.Collection(t)
}

// store puts a draft under the name in the first argument, and replies with its size.
func (c *call) store(result *engine.Collection) {
	c.count(result.Len())
	result.Trim()
	target := c.db.Key(c.args[1])
	result.MoveTo(&target)
}

// totalLength adds up the lengths of the first word, and of each that is a multiple of step after it.
func totalLength(words [][]byte, step int) (total int) {
	for i := 0; i < len(words); i += step {
		total += len(words[i])
	}
	return total
}
