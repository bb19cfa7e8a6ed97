package builtin

import (
	"context"

	"scansh/repl/shell"
)

func nodeCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":nodes", Syntax: "command...", Min: 1, Max: shell.Unlimited, HoldsCommand: true, Run: onNodes,
			Summary: "Run a command on every primary of a cluster, and label the replies.",
			Example: ":nodes DBSIZE",
		},
	}
}

func onNodes(ctx context.Context, c *shell.Call) error { return c.RunOnNodes(ctx, c.Args) }
