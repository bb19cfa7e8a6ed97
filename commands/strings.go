package commands

import (
	"bytes"

	"scansh/engine"
)

var stringCommands = []Command{
	{
		Name: "GET", Arity: 2, Syntax: "key", run: get,
		Summary: "Read a string.",
		Example: "SET city Lisbon\nGET city",
	},
	{
		Name: "GETDEL", Arity: 2, Syntax: "key", Flags: Write, run: getDel,
		Summary: "Read a string and remove it.",
		Example: "SET code 4711\nGETDEL code",
	},
	{
		Name: "GETEX", Arity: -2, Flags: Write, run: getEx,
		Syntax:  "key [EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|PERSIST]",
		Summary: "Read a string and change its expiry.",
		Example: "SET token abc\nGETEX token EX 60",
	},
	{
		Name: "GETSET", Arity: 3, Syntax: "key value", Flags: grow, run: getSet,
		Summary: "Store a string, and return the one that it replaces.",
		Example: "SET city Lisbon\nGETSET city Porto",
	},
	{
		Name: "MGET", Arity: -2, Syntax: "key [key ...]", run: mget,
		Summary: "Read several strings at once.",
		Example: "MSET a 1 b 2\nMGET a b c",
	},
	{
		Name: "MSET", Arity: -3, Syntax: "key value [key value ...]", Flags: grow, run: mset,
		Summary: "Store several strings at once.",
		Example: "MSET a 1 b 2",
	},
	{
		Name: "MSETNX", Arity: -3, Syntax: "key value [key value ...]", Flags: grow, run: msetNX,
		Summary: "Store several strings, or none if any of the keys exists.",
		Example: "MSETNX a 1 b 2\nMSETNX b 3 c 4",
	},
	{
		Name: "PSETEX", Arity: 4, Syntax: "key milliseconds value", Flags: grow, run: inMilliseconds.setEx,
		Summary: "Store a string that lasts so many milliseconds.",
		Example: "PSETEX token 1500 abc",
	},
	{
		Name: "SET", Arity: -3, Flags: grow, run: set, vet: func(c *call) { parseSetOptions(c.args[3:]) },
		Syntax: "key value [NX|XX|IFEQ old|IFNE old] [GET] " +
			"[EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|KEEPTTL]",
		Summary: "Store a string, replacing whatever the key held.",
		Example: "SET city Lisbon\nSET lock mine NX EX 30",
	},
	{
		Name: "SETEX", Arity: 4, Syntax: "key seconds value", Flags: grow, run: inSeconds.setEx,
		Summary: "Store a string that lasts so many seconds.",
		Example: "SETEX token 60 abc",
	},
	{
		Name: "SETNX", Arity: 3, Syntax: "key value", Flags: grow, run: msetNX,
		Summary: "Store a string, unless the key exists.",
		Example: "SETNX lock mine\nSETNX lock yours",
	},
}

// readString replies with the string that the first argument names, and points k at it.
func readString(c *call, k *engine.Key) {
	k.Open(c.db, c.args[1])
	needType(k, engine.String)
	c.bulkOrNull(k.Str().Text(), k.Exists())
}

func get(c *call) { readString(c, new(engine.Key)) }

func getDel(c *call) {
	var k engine.Key
	readString(c, &k)
	k.Delete()
}

func getSet(c *call) {
	var k engine.Key
	readString(c, &k)
	k.Str().SetText(c.args[2], engine.NoDeadline)
}

func getEx(c *call) {
	var expiry expiryOption
	for rest := options(c.args[2:]); rest.more(); {
		if !expiry.take(&rest, "PERSIST") {
			fail(errSyntax)
		}
	}
	var k engine.Key
	readString(c, &k)
	switch {
	case k.Exists() && expiry.timed:
		expireAt(c, &k, expiry.deadline(c))
	case expiry.bare:
		cancelExpiry(&k)
	}
}

func mget(c *call) {
	c.replyValues(c.args[1:], func(name []byte) ([]byte, bool) {
		if k := c.db.Key(name); k.Type() == engine.String {
			return k.Str().Text(), true
		}
		return nil, false
	})
}

func mset(c *call) {
	c.needPairs(1)
	setStrings(c)
	c.ok()
}

func msetNX(c *call) {
	c.needPairs(1)
	for i := 1; i < len(c.args); i += 2 {
		if k := c.db.Key(c.args[i]); k.Exists() {
			c.yesNo(false)
			return
		}
	}
	setStrings(c)
	c.yesNo(true)
}

func setStrings(c *call) {
	for i := 1; i < len(c.args); i += 2 {
		var k engine.Key
		k.Open(c.db, c.args[i])
		k.Str().SetText(c.args[i+1], engine.NoDeadline)
	}
}

func (t timescale) setEx(c *call) {
	deadline := t.deadline(c, c.args[2], 1)
	k := c.db.Key(c.args[1])
	k.Str().SetText(c.args[3], deadline)
	c.ok()
}

// setOptions are the words after SET's value.
type setOptions struct {
	nx, xx, ifEqual, ifUnequal, get bool
	old                             []byte
	expiry                          expiryOption
}

func set(c *call) {
	if len(c.args) == 3 {
		mset(c)
		return
	}
	o := parseSetOptions(c.args[3:])
	deadline := o.expiry.deadline(c)
	k := c.db.Key(c.args[1])
	if reads := o.get || !o.nx && (o.ifEqual || o.ifUnequal); reads {
		needType(&k, engine.String)
	}
	allowed := o.allow(&k)
	switch {
	case o.get:
		c.bulkOrNull(k.Str().Text(), k.Exists())
	case allowed:
		c.ok()
	default:
		c.out.Null()
	}
	switch {
	case !allowed:
	case o.expiry.bare:
		k.Str().SetText(c.args[2], k.Deadline())
	case o.expiry.timed && deadline <= c.Engine.Clock.Now():
		k.Delete()
	default:
		k.Str().SetText(c.args[2], deadline)
	}
}

func (o *setOptions) allow(k *engine.Key) bool {
	if !k.Exists() {
		return !o.xx && !o.ifEqual
	}
	return !o.nx && (!o.ifEqual && !o.ifUnequal || bytes.Equal(k.Str().Text(), o.old) == o.ifEqual)
}

// parseSetOptions is as lopsided as Redis: NX may follow IFEQ, but IFEQ may not follow NX.
func parseSetOptions(rest options) (o setOptions) {
	for rest.more() {
		switch mayCompare := !o.nx && !o.xx; {
		case o.expiry.take(&rest, "KEEPTTL"):
		case !o.xx && rest.take("NX", 0):
			o.nx = true
		case !o.nx && rest.take("XX", 0):
			o.xx = true
		case rest.take("GET", 0):
			o.get = true
		case mayCompare && !o.ifUnequal && rest.take("IFEQ", 1):
			o.ifEqual, o.old = true, rest.next()
		case mayCompare && !o.ifEqual && rest.take("IFNE", 1):
			o.ifUnequal, o.old = true, rest.next()
		case rest.take("IFDEQ", 1), rest.take("IFDNE", 1):
			fail(needsServer("SET with IFDEQ or IFDNE"))
		default:
			fail(errSyntax)
		}
	}
	return o
}
