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
