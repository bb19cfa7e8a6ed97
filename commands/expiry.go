package commands

import (
	"math"
	"strings"

	"scansh/engine"
)

var expiryCommands = []Command{
	{
		Name: "EXPIRE", Arity: -3, Syntax: "key seconds [NX|XX] [GT|LT]", Flags: Write, run: inSeconds.expire,
		Summary: "Make a key vanish after so many seconds.",
		Example: "SET token abc\nEXPIRE token 60",
	},
	{
		Name: "EXPIREAT", Arity: -3, Syntax: "key unix-seconds [NX|XX] [GT|LT]", Flags: Write, run: atSecond.expire,
		Summary: "Make a key vanish at a time, in seconds since 1970.",
		Example: "SET token abc\nEXPIREAT token 4102444800",
	},
	{
		Name: "EXPIRETIME", Arity: 2, Syntax: "key", run: atSecond.tell,
		Summary: "Tell when a key will vanish, in seconds since 1970.",
		Example: "SET token abc EXAT 4102444800\nEXPIRETIME token",
	},
	{
		Name: "PERSIST", Arity: 2, Syntax: "key", Flags: Write, run: persist,
		Summary: "Cancel a key's expiry.",
		Example: "SET token abc EX 60\nPERSIST token",
	},
	{
		Name: "PEXPIRE", Arity: -3, Syntax: "key milliseconds [NX|XX] [GT|LT]", Flags: Write, run: inMilliseconds.expire,
		Summary: "Make a key vanish after so many milliseconds.",
		Example: "SET token abc\nPEXPIRE token 1500",
	},
	{
		Name: "PEXPIREAT", Arity: -3, Syntax: "key unix-milliseconds [NX|XX] [GT|LT]", Flags: Write, run: atMillisecond.expire,
		Summary: "Make a key vanish at a time, in milliseconds since 1970.",
		Example: "SET token abc\nPEXPIREAT token 4102444800000",
	},
	{
		Name: "PEXPIRETIME", Arity: 2, Syntax: "key", run: atMillisecond.tell,
		Summary: "Tell when a key will vanish, in milliseconds since 1970.",
		Example: "SET token abc EXAT 4102444800\nPEXPIRETIME token",
	},
	{
		Name: "PTTL", Arity: 2, Syntax: "key", run: inMilliseconds.tell,
		Summary: "Tell a key's milliseconds left: -1 if endless, -2 if missing.",
		Example: "SET token abc PX 1500\nPTTL token",
	},
	{
		Name: "TTL", Arity: 2, Syntax: "key", run: inSeconds.tell,
		Summary: "Tell a key's seconds left: -1 if endless, -2 if missing.",
		Example: "SET token abc EX 60\nTTL token",
	},
}

// A timescale is one of the four ways to write when a key expires.
type timescale uint8

const (
	inSeconds timescale = iota
	inMilliseconds
	atSecond
	atMillisecond
)

// scaleKeywords are the options that name each timescale.
var scaleKeywords = [...]string{"EX", "PX", "EXAT", "PXAT"}

// unit returns the milliseconds in one step of the scale.
func (t timescale) unit() int64 {
	if t == inSeconds || t == atSecond {
		return 1000
	}
	return 1
}

func (t timescale) origin(c *call) int64 {
	if t >= atSecond {
		return 0
	}
	return c.Engine.Clock.Now()
}

// deadline reads a time that must be least or more, and returns it in milliseconds since 1970.
func (t timescale) deadline(c *call, word []byte, least int64) int64 {
	n, origin := integer(word), t.origin(c)
	if n < max(least, math.MinInt64/t.unit()) || n > (math.MaxInt64-origin)/t.unit() {
		refuseTime(c)
	}
	return origin + n*t.unit()
}

func refuseTime(c *call) {
	failf("ERR invalid expire time in '%s' command", strings.ToLower(c.command.Name))
}

func (t timescale) expire(c *call) {
	when := parseExpiryCondition(c.args[3:])
	deadline := t.deadline(c, c.args[2], math.MinInt64)
	k := c.db.Key(c.args[1])
	allowed := k.Exists() && when.allows(k.Deadline(), deadline)
	if allowed {
		expireAt(c, &k, deadline)
	}
	c.yesNo(allowed)
}

// expireAt gives a key a deadline, or deletes it if that has come.
func expireAt(c *call, k *engine.Key, deadline int64) {
	if deadline <= c.Engine.Clock.Now() {
		k.Delete()
	} else {
		k.SetDeadline(deadline)
	}
}

func (t timescale) tell(c *call) {
	switch k := c.db.Key(c.args[1]); {
	case !k.Exists():
		c.out.Int(-2)
	case k.Deadline() == engine.NoDeadline:
		c.out.Int(-1)
	default:
		c.out.Int((k.Deadline() - t.origin(c) + t.unit()/2) / t.unit())
	}
}

func persist(c *call) {
	k := c.db.Key(c.args[1])
	c.yesNo(cancelExpiry(&k))
}

func cancelExpiry(k *engine.Key) (hadOne bool) {
	hadOne = k.Deadline() != engine.NoDeadline
	if hadOne {
		k.SetDeadline(engine.NoDeadline)
	}
	return hadOne
}

// A condition is the options that make a change depend on the old deadline or score.
type condition struct{ nx, xx, gt, lt bool }

// take reads one such option, if it comes next.
func (when *condition) take(rest *options) bool {
	switch {
	case rest.take("NX", 0):
		when.nx = true
	case rest.take("XX", 0):
		when.xx = true
	case rest.take("GT", 0):
		when.gt = true
	case rest.take("LT", 0):
		when.lt = true
	default:
		return false
	}
	return true
}

func parseExpiryCondition(rest options) (when condition) {
	for rest.more() {
		if !when.take(&rest) {
			failf("ERR Unsupported option %s", cString(rest.next()))
		}
	}
	switch {
	case when.nx && (when.xx || when.gt || when.lt):
		fail("ERR NX and XX, GT or LT options at the same time are not compatible")
	case when.gt && when.lt:
		fail("ERR GT and LT options at the same time are not compatible")
	}
	return when
}

// allows reports whether one deadline may replace another. No deadline counts as later than any.
func (when condition) allows(old, deadline int64) bool {
	if old == engine.NoDeadline {
		return !when.xx && !when.gt
	}
	return !when.nx && (!when.gt || deadline > old) && (!when.lt || deadline < old)
}

// An expiryOption is the one of EX, PX, EXAT, PXAT and a bare keyword that SET or GETEX was given.
type expiryOption struct {
	scale       timescale
	time        []byte
	timed, bare bool
}

// take reads such an option, if it comes next and is of the same kind as any before it.
func (o *expiryOption) take(rest *options, bare string) bool {
	if !o.timed && rest.take(bare, 0) {
		o.bare = true
		return true
	}
	for i, keyword := range scaleKeywords {
		if scale := timescale(i); !o.bare && (!o.timed || o.scale == scale) && rest.take(keyword, 1) {
			*o = expiryOption{scale: scale, time: rest.next(), timed: true}
			return true
		}
	}
	return false
}

func (o *expiryOption) deadline(c *call) int64 {
	if !o.timed {
		return engine.NoDeadline
	}
	return o.scale.deadline(c, o.time, 1)
}
