package builtin

import (
	"context"

	"scansh/repl/job"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func fileCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":load", Syntax: "file", Min: 1, Max: 1, Unsplit: true, MustSucceed: shell.Always, OnFile: true, Run: load,
			Summary: "Run a script.",
			Example: "SET a 1\n:save demo.redis\nFLUSHALL\n:load demo.redis",
		},
		{
			Name: ":save", Syntax: "[--replace] [--without-ttls] [--rate count] file " + job.SelectionSyntax + " [--] [pattern]", Min: 1, Max: shell.Unlimited, Unsplit: true, OnFile: true, OnPattern: savesSome, Run: saveFile,
			Summary: "Write the keys as a script, to a file or to - for standard output.",
			Example: "SET a 1\n:save demo.redis",
		},
	}
}

const maxLoadDepth = 16

func load(ctx context.Context, c *shell.Call) error {
	path, err := c.Path()
	if err != nil {
		return err
	}
	inner := *c.Shell
	inner.Depth++
	if inner.Depth > maxLoadDepth {
		return session.Mistakef(":load is nested more than %d deep. Does a file load itself?", maxLoadDepth)
	}
	if !inner.Echo {
		out, finish := inner.Out.WithFewWrites()
		defer finish()
		inner.Out = out
	}
	return inner.RunFile(ctx, path)
}
