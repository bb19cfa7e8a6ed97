package commands

import (
	"bytes"
	"strconv"

	"scansh/engine"
)

// The arities here are loose because DEBUG has its own complaint about the number of arguments.
var debugCommands = []Command{
	{
		Name: "DEBUG POPULATE", Arity: -2, Syntax: "count [prefix [size]]", Flags: Write, run: populate,
		Summary: "Create the keys key:0, key:1 and so on, to experiment with.",
		Example: "DEBUG POPULATE 1000 user\nGET user:7",
	},
	{
		Name: "DEBUG SET-ACTIVE-EXPIRE", Arity: -2, Syntax: "(0|1)", run: setActiveExpire,
		Summary: "With 0, leave expired keys in place until a command meets them.",
		Example: "DEBUG SET-ACTIVE-EXPIRE 0",
	},
}

func needDebugWords(c *call, least, most int) {
	if len(c.args) < least || len(c.args) > most {
		fail(unknownSubcommand(c.args))
	}
}

func populate(c *call) {
	needDebugWords(c, 3, 5)
	count, prefix, size := atLeast(0, c.args[2], errNegative), []byte("key"), int64(0)
	if len(c.args) > 3 {
		prefix = cString(c.args[3])
	}
	if len(c.args) > 4 {
		size = atLeast(0, c.args[4], errNegative)
	}
	c.checkLength(0, size)
	name, text, padded := append(bytes.Clone(prefix), ':'), []byte("value:"), make([]byte, size)
	for i := range count {
		c.stopIfAsked()
		if c.Engine.OutOfMemory() {
			fail(errOutOfMemory)
		}
		name = strconv.AppendInt(name[:len(prefix)+1], i, 10)
		text = append(text[:len("value:")], name[len(prefix)+1:]...)
		value := text
		if size > 0 {
			copy(padded, text)
			value = padded
		}
		if k := c.db.Key(name); !k.Exists() {
			k.Str().SetText(value, engine.NoDeadline)
		}
	}
	c.db.GrowToFit(int(count))
	c.ok()
}

func setActiveExpire(c *call) {
	needDebugWords(c, 3, 3)
	n, _ := strconv.Atoi(string(c.args[2]))
	c.Engine.ActiveExpiry = n != 0
	c.ok()
}
