package commands

import (
	"bytes"

	"scansh/engine"
	"scansh/engine/glob"
)

var keyCommands = []Command{
	{
		Name: "COPY", Arity: -3, Syntax: "source destination [DB db] [REPLACE]", Flags: grow, run: copyKey,
		Summary: "Duplicate a key, here or in another database.",
		Example: "SET draft hello\nCOPY draft backup",
	},
	{
		Name: "DEL", Arity: -2, Syntax: "key [key ...]", Flags: Write, run: del,
		Summary: "Remove keys, and count those that existed.",
		Example: "MSET a 1 b 2\nDEL a b c",
	},
	{
		Name: "EXISTS", Arity: -2, Syntax: "key [key ...]", run: exists,
		Summary: "Count how many of these keys exist.",
		Example: "SET a 1\nEXISTS a b",
	},
	{
		Name: "KEYS", Arity: 2, Syntax: "pattern", run: keys,
		Summary: "List every matching key in one go; SCAN does it in pages.",
		Example: "MSET user:1 Ada order:1 tea\nKEYS user:*",
	},
	{
		Name: "MEMORY USAGE", Arity: -3, Syntax: "key [SAMPLES count]", run: memoryUsage,
		Summary: "Count the bytes that a key takes, with its value.",
		Example: "SET city Lisbon\nMEMORY USAGE city",
	},
	{
		Name: "MOVE", Arity: 3, Syntax: "key db", Flags: Write, run: move,
		Summary: "Send a key to another database, unless the name is taken there.",
		Example: "SET a 1\nMOVE a 1",
	},
	{
		Name: "OBJECT ENCODING", Arity: 3, Syntax: "key", run: objectEncoding,
		Summary: "Name the layout that a value is stored in.",
		Example: "SADD primes 2 3 5\nOBJECT ENCODING primes",
	},
	{
		Name: "RANDOMKEY", Arity: 1, run: randomKey,
		Summary: "Pick a key by chance.",
		Example: "SET only 1\nRANDOMKEY",
	},
	{
		Name: "RENAME", Arity: 3, Syntax: "key newkey", Flags: Write, run: rename,
		Summary: "Give a key another name, replacing whatever had it.",
		Example: "SET draft hello\nRENAME draft final",
	},
	{
		Name: "RENAMENX", Arity: 3, Syntax: "key newkey", Flags: Write, run: renameNX,
		Summary: "Give a key another name, if that name is free.",
		Example: "MSET draft hello final bye\nRENAMENX draft final",
	},
	{
		Name: "TOUCH", Arity: -2, Syntax: "key [key ...]", run: exists,
		Summary: "Mark keys as used, and count those that exist.",
		Example: "SET a 1\nTOUCH a b",
	},
	{
		Name: "TYPE", Arity: 2, Syntax: "key", run: typeOf,
		Summary: "Tell what kind of value a key holds.",
		Example: "SADD tags red\nTYPE tags",
	},
	{
		Name: "UNLINK", Arity: -2, Syntax: "key [key ...]", Flags: Write, run: del,
		Summary: "Remove keys; a real server frees their memory in the background.",
		Example: "MSET a 1 b 2\nUNLINK a b",
	},
}

const errSameObject failure = "ERR source and destination objects are the same"

func del(c *call) {
	removed := 0
	for _, name := range c.args[1:] {
		if k := c.db.Key(name); k.Delete() {
			removed++
		}
	}
	c.count(removed)
}

func exists(c *call) {
	found := 0
	for _, name := range c.args[1:] {
		if k := c.db.Key(name); k.Exists() {
			found++
		}
	}
	c.count(found)
}

func keys(c *call) {
	start, found := c.out.Len(), 0
	for k := range c.db.Keys() {
		c.stopIfAsked()
		if glob.Match(c.args[1], k.Name()) && !k.Expired() {
			c.out.Bulk(k.Name())
			found++
		}
	}
	c.out.InsertArray(start, found)
}

func typeOf(c *call) {
	k := c.db.Key(c.args[1])
	c.out.Status(k.Type().String())
}

func objectEncoding(c *call) {
	if k := c.db.Key(c.args[2]); k.Exists() {
		c.out.BulkString(k.Encoding())
	} else {
		c.out.Null()
	}
}

// memoryUsage checks SAMPLES and then ignores it: the count is exact. An expired key that
// is still stored takes memory, so it counts.
func memoryUsage(c *call) {
	rest := options(c.args[3:])
	for rest.take("SAMPLES", 1) {
		if integer(rest.next()) < 0 {
			fail(errSyntax)
		}
	}
	rest.end()
	if k := c.db.Stored(c.args[2]); k.Exists() {
		c.count(k.MemoryUsage())
	} else {
		c.out.Null()
	}
}

func randomKey(c *call) {
	k := c.db.RandomKey()
	c.bulkOrNull(k.Name(), k.Exists())
}

func rename(c *call) {
	renameKey(c, true)
	c.ok()
}

func renameNX(c *call) { c.yesNo(renameKey(c, false)) }

func renameKey(c *call, replace bool) (renamed bool) {
	source := c.db.Key(c.args[1])
	if !source.Exists() {
		fail(errNoSuchKey)
	}
	target := c.db.Key(c.args[2])
	if bytes.Equal(source.Name(), target.Name()) || target.Exists() && !replace {
		return false
	}
	source.MoveTo(&target)
	return true
}

func move(c *call) {
	source, target, ok := transferKeys(c, c.database(c.args[2]), c.args[1], false)
	if ok {
		source.MoveTo(&target)
	}
	c.yesNo(ok)
}

func copyKey(c *call) {
	db, replace := c.db, false
	for rest := options(c.args[3:]); rest.more(); {
		switch {
		case rest.take("REPLACE", 0):
			replace = true
		case rest.take("DB", 1):
			db = c.database(rest.next())
		default:
			fail(errSyntax)
		}
	}
	source, target, ok := transferKeys(c, db, c.args[2], replace)
	if ok {
		source.CopyTo(&target)
	}
	c.yesNo(ok)
}

// transferKeys finds the two keys of a MOVE or COPY, and reports whether it can go ahead.
func transferKeys(c *call, db *engine.DB, name []byte, replace bool) (source, target engine.Key, ok bool) {
	if db == c.db && bytes.Equal(name, c.args[1]) {
		fail(errSameObject)
	}
	source = c.db.Key(c.args[1])
	if !source.Exists() {
		return source, target, false
	}
	target = db.Key(name)
	return source, target, replace || !target.Exists()
}
