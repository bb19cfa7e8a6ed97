package builtin

import (
	"cmp"
	"context"
	"fmt"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/output"
	"scansh/repl/save"
	"scansh/repl/screen"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func fileCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":load", Syntax: "file", Min: 1, Max: 1, Unsplit: true, Run: load,
			Summary: "Run a script.",
			Example: "SET a 1\n:save demo.redis\nFLUSHALL\n:load demo.redis",
		},
		{
			Name: ":save", Syntax: "file", Min: 1, Max: 1, Unsplit: true, NeedsEngine: true, Run: saveFile,
			Summary: "Write every database as a script that redis-cli can also run.",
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
		message := fmt.Sprintf("ERR :load is nested more than %d deep. Does a file load itself?", maxLoadDepth)
		return cmp.Or(c.Fail(nil, message), session.ErrStopped)
	}
	if !inner.Echo {
		out, finish := inner.Out.WithFewWrites()
		defer finish()
		inner.Out = out
	}
	return inner.RunFile(ctx, path)
}

func saveFile(ctx context.Context, c *shell.Call) error {
	path, err := c.Path()
	if err != nil {
		return err
	}
	if c.Practice { // It could replace a file of the user's own keys.
		return session.Mistake("these keys are a lesson's. Type :lesson quit or :present quit first")
	}
	c.Engine().Begin()
	keys, err := save.File(ctx, path, c.Engine())
	switch {
	case err != nil && ctx.Err() != nil:
		return backend.Ended(ctx)
	case err != nil:
		return session.Mistakef("cannot save to %s: %v", path, output.WithoutPath(err))
	}
	return c.Out.Done("Saved " + screen.Count(keys, "key") + " to " + argv.Spell(argv.Words(path)) + ".")
}
