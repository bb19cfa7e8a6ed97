package commands

import "scansh/engine"

const (
	fieldsSyntax  = "FIELDS numfields field [field ...]"
	timesSyntax   = "EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds"
	expiringField = "HSET user:1 name Ada code 4711\nHEXPIREAT user:1 4102444800 FIELDS 1 code\n"
)

var fieldExpiryCommands = []Command{
	{
		Name: "HEXPIRE", Arity: -6, Syntax: "key seconds [NX|XX|GT|LT] " + fieldsSyntax, Flags: Write, run: inSeconds.expireFields,
		Summary: "Make fields of a hash vanish after so many seconds.",
		Example: "HSET user:1 name Ada code 4711\nHEXPIRE user:1 60 FIELDS 1 code",
	},
	{
		Name: "HEXPIREAT", Arity: -6, Syntax: "key unix-seconds [NX|XX|GT|LT] " + fieldsSyntax, Flags: Write, run: atSecond.expireFields,
		Summary: "Make fields vanish at a time, in seconds since 1970.",
		Example: "HSET user:1 name Ada code 4711\nHEXPIREAT user:1 4102444800 FIELDS 1 code",
	},
	{
		Name: "HEXPIRETIME", Arity: -5, Syntax: "key " + fieldsSyntax, run: atSecond.tellFields,
		Summary: "Tell when fields will vanish, in seconds since 1970.",
		Example: expiringField + "HEXPIRETIME user:1 FIELDS 2 name code",
	},
	{
		Name: "HGETEX", Arity: -5, Syntax: "key [" + timesSyntax + "|PERSIST] " + fieldsSyntax, Flags: Write, run: hgetEx,
		Summary: "Read fields of a hash, and change when they vanish.",
		Example: "HSET user:1 name Ada code 4711\nHGETEX user:1 EX 60 FIELDS 1 code",
	},
	{
		Name: "HPERSIST", Arity: -5, Syntax: "key " + fieldsSyntax, Flags: Write, run: hpersist,
		Summary: "Cancel the expiry of fields.",
		Example: expiringField + "HPERSIST user:1 FIELDS 1 code",
	},
	{
		Name: "HPEXPIRE", Arity: -6, Syntax: "key milliseconds [NX|XX|GT|LT] " + fieldsSyntax, Flags: Write, run: inMilliseconds.expireFields,
		Summary: "Make fields of a hash vanish after so many milliseconds.",
		Example: "HSET user:1 name Ada code 4711\nHPEXPIRE user:1 1500 FIELDS 1 code",
	},
	{
		Name: "HPEXPIREAT", Arity: -6, Syntax: "key unix-milliseconds [NX|XX|GT|LT] " + fieldsSyntax, Flags: Write, run: atMillisecond.expireFields,
		Summary: "Make fields vanish at a time, in milliseconds since 1970.",
		Example: "HSET user:1 name Ada code 4711\nHPEXPIREAT user:1 4102444800000 FIELDS 1 code",
	},
	{
		Name: "HPEXPIRETIME", Arity: -5, Syntax: "key " + fieldsSyntax, run: atMillisecond.tellFields,
		Summary: "Tell when fields will vanish, in milliseconds since 1970.",
		Example: expiringField + "HPEXPIRETIME user:1 FIELDS 2 name code",
	},
	{
		Name: "HPTTL", Arity: -5, Syntax: "key " + fieldsSyntax, run: inMilliseconds.tellFields,
		Summary: "Tell fields' milliseconds left: -1 if endless, -2 if missing.",
		Example: "HSETEX user:1 PX 1500 FIELDS 1 code 4711\nHPTTL user:1 FIELDS 1 code",
	},
	{
		Name: "HSETEX", Arity: -6, Flags: grow, run: hsetEx,
		Syntax:  "key [FNX|FXX] [" + timesSyntax + "|KEEPTTL] FIELDS numfields field value [field value ...]",
		Summary: "Store fields in a hash, and say when they vanish.",
		Example: "HSETEX user:1 EX 60 FIELDS 1 code 4711",
	},
	{
		Name: "HTTL", Arity: -5, Syntax: "key " + fieldsSyntax, run: inSeconds.tellFields,
		Summary: "Tell fields' seconds left: -1 if endless, -2 if missing.",
		Example: "HSETEX user:1 EX 60 FIELDS 1 code 4711\nHTTL user:1 FIELDS 2 code age",
	},
}

// What these commands reply for each field.
const (
	fieldMissing = -2
	fieldEndless = -1
	fieldRefused = 0
	fieldChanged = 1
	fieldDeleted = 2
)

func (t timescale) expireFields(c *call) {
	hash := c.subject()
	deadline := t.fieldDeadline(c, c.args[2])
	fields, when := parseFieldCondition(c.args[3:])
	hash.FieldExpiry().Allow()
	before := hash.Len()
	c.out.Array(len(fields))
	for _, field := range fields {
		switch old, found := hash.FieldExpiry().Of(field); {
		case !found:
			c.count(fieldMissing)
		case !when.allows(old, deadline):
			c.count(fieldRefused)
		default:
			c.count(expireField(c, &hash, field, deadline))
		}
	}
	if hash.Len() < before {
		hash.Trim()
	}
}

// expireField gives a field a deadline, or deletes it if that has come. It says which, and does not trim.
func expireField(c *call, hash *engine.Collection, field []byte, deadline int64) int {
	if deadline > c.Engine.Clock.Now() {
		hash.FieldExpiry().Set(field, deadline)
		return fieldChanged
	}
	hash.Remove(field)
	return fieldDeleted
}

func (t timescale) tellFields(c *call) {
	replyForDeadlines(c, func(_ *engine.Collection, _ []byte, deadline int64) int64 {
		return (deadline - t.origin(c) + t.unit() - 1) / t.unit()
	})
}

func hpersist(c *call) {
	replyForDeadlines(c, func(hash *engine.Collection, field []byte, _ int64) int64 {
		hash.FieldExpiry().Cancel(field)
		return fieldChanged
	})
}

// replyForDeadlines replies with a number for each field. For one that is yet to expire, it asks answer.
func replyForDeadlines(c *call, answer func(hash *engine.Collection, field []byte, deadline int64) int64) {
	hash := c.subject()
	fields := countedFields(c)
	c.out.Array(len(fields))
	for _, field := range fields {
		switch deadline, found := hash.FieldExpiry().Of(field); {
		case !found || c.Engine.Clock.Passed(deadline):
			c.count(fieldMissing)
		case deadline == engine.NoDeadline:
			c.count(fieldEndless)
		default:
			c.out.Int(answer(&hash, field, deadline))
		}
	}
}

func hgetEx(c *call) {
	hash := c.subject()
	o := parseFieldOptions(c, "PERSIST", 1)
	if o.timed || o.bare {
		hash.FieldExpiry().Allow()
	}
	if o.timed && o.deadline <= c.Engine.Clock.Now() {
		takeValues(c, &hash, o.words)
		return
	}
	c.replyValues(o.words, hash.Get)
	for _, field := range o.words {
		switch {
		case o.bare:
			hash.FieldExpiry().Cancel(field)
		case o.timed && hash.Has(field):
			hash.FieldExpiry().Set(field, o.deadline)
		}
	}
}

func hsetEx(c *call) {
	o := parseFieldOptions(c, "KEEPTTL", 2)
	hash := c.subject()
	if !mayAllBeSet(c, &hash, &o) {
		c.yesNo(false)
		return
	}
	hash.Expect(len(o.words) / 2)
	for i := 0; i < len(o.words); i += 2 {
		field := o.words[i]
		if !o.timed && !o.bare {
			hash.FieldExpiry().Cancel(field)
		}
		hash.Put(field, o.words[i+1])
		if o.timed {
			hash.FieldExpiry().Allow()
			expireField(c, &hash, field, o.deadline)
		}
	}
	if o.timed && o.deadline <= c.Engine.Clock.Now() {
		hash.Trim()
	}
	c.yesNo(true)
}

// mayAllBeSet checks FNX or FXX. It removes the expired fields that it meets, but a hash that is about
// to be filled again stays, with its own deadline.
func mayAllBeSet(c *call, hash *engine.Collection, o *fieldOptions) bool {
	for i := 0; i < len(o.words) && (o.nx || o.xx); i += 2 {
		deadline, found := hash.FieldExpiry().Of(o.words[i])
		if c.Engine.Clock.Passed(deadline) {
			hash.Remove(o.words[i])
			found = false
		}
		if found != o.xx {
			hash.Trim()
			return false
		}
	}
	return true
}
