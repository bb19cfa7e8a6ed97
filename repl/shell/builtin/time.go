package builtin

import (
	"context"
	"fmt"
	"time"

	"scansh/repl/shell"
)

func timeCommands() []shell.Command {
	return []shell.Command{{
		Name: ":time", Syntax: "command...", Min: 1, Max: shell.Unlimited, HoldsCommand: true, Run: timeCommand,
		Summary: "Run a Redis command, and say how long it took.",
		Example: "DEBUG POPULATE 1000\n:time KEYS key:999*",
	}}
}

func timeCommand(ctx context.Context, c *shell.Call) error {
	if c.Keyword() == "" || c.Args[0][0] == ':' {
		return c.Usage()
	}
	c.Out = c.Out.WithPager(false) // The time spent reading would count.
	failures, start := c.Tally.Errors, time.Now()
	if err := c.RunCommand(ctx, c.Args); err != nil || c.Tally.Errors > failures {
		return err
	}
	took := fmt.Sprintf("It took %.3f ms.", time.Since(start).Seconds()*1000)
	if c.Shell.Untimed {
		took = "It took ____ ms. Run it to measure that on your own machine."
	}
	c.Out.Note(took)
	return nil
}
