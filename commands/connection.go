package commands

import "strconv"

var connectionCommands = []Command{
	{
		Name: "ECHO", Arity: 2, Syntax: "message", run: echo,
		Summary: "Say a message back.",
		Example: "ECHO hello",
	},
	{
		Name: "PING", Arity: -1, Syntax: "[message]", run: ping,
		Summary: "Check that the other end answers.",
		Example: "PING",
	},
	{
		Name: "QUIT", Arity: -1, Flags: immediate, run: (*call).ok,
		Summary: "Leave the shell.",
		Example: "QUIT",
	},
	{
		Name: "TIME", Arity: 1, run: tellTime,
		Summary: "Read the clock, as seconds since 1970 and microseconds.",
		Example: "TIME",
	},
}

func echo(c *call) { c.out.Bulk(c.args[1]) }

func ping(c *call) {
	switch len(c.args) {
	case 1:
		c.out.Status("PONG")
	case 2:
		echo(c)
	default:
		fail(wrongArity(c.command))
	}
}

func tellTime(c *call) {
	var digits [20]byte
	now := c.Engine.Clock.Time()
	c.out.Array(2)
	c.out.Bulk(strconv.AppendInt(digits[:0], now.Unix(), 10))
	c.out.Bulk(strconv.AppendInt(digits[:0], int64(now.Nanosecond()/1000), 10))
}
