package commands

import "scansh/engine"

var substringCommands = []Command{
	{
		Name: "APPEND", Arity: 3, Syntax: "key value", Flags: grow, run: appendText,
		Summary: "Add bytes to the end of a string.",
		Example: "SET word scan\nAPPEND word ner",
	},
	{
		Name: "GETRANGE", Arity: 4, Syntax: "key start end", run: getRange,
		Summary: "Read part of a string; offset -1 is its last byte.",
		Example: "SET word scanner\nGETRANGE word 0 3",
	},
	{
		Name: "SETRANGE", Arity: 4, Syntax: "key offset value", Flags: grow, run: setRange,
		Summary: "Overwrite part of a string, padding it with zeros if need be.",
		Example: "SET word scan\nSETRANGE word 1 p\nGET word",
	},
	{
		Name: "STRLEN", Arity: 2, Syntax: "key", run: strlen,
		Summary: "Count the bytes in a string.",
		Example: "SET word café\nSTRLEN word",
	},
	{
		Name: "SUBSTR", Arity: 4, Syntax: "key start end", run: getRange,
		Summary: "The old name of GETRANGE.",
		Example: "SET word scanner\nSUBSTR word -3 -1",
	},
}

func strlen(c *call) {
	k := c.key(1, engine.String)
	c.count(len(k.Str().Text()))
}

func appendText(c *call) {
	k, text := c.key(1, engine.String), c.args[2]
	if k.Exists() {
		c.checkLength(int64(len(k.Str().Text())), int64(len(text)))
		k.Str().WriteAt(len(k.Str().Text()), text)
	} else {
		k.Str().SetText(text, engine.NoDeadline)
	}
	c.count(len(k.Str().Text()))
}

func getRange(c *call) {
	start, end := integer(c.args[2]), integer(c.args[3])
	k := c.key(1, engine.String)
	text := k.Str().Text()
	if start >= 0 || start <= end { // Unlike in a list, an end before the first byte means that byte.
		end = max(end, -int64(len(text)))
	} else {
		text = nil
	}
	from, to := positions(start, end, len(text))
	c.out.Bulk(text[from:to])
}

func setRange(c *call) {
	offset, text := integer(c.args[2]), c.args[3]
	if offset < 0 {
		fail("ERR offset is out of range")
	}
	k := c.key(1, engine.String)
	if len(text) > 0 {
		c.checkLength(offset, int64(len(text)))
		k.Str().WriteAt(int(offset), text)
	}
	c.count(len(k.Str().Text()))
}
