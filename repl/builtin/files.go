package builtin

import (
	"cmp"
	"context"
	"os"
	"slices"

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
			Name: ":save", Syntax: "[--replace] file", Min: 1, Max: 3, Unsplit: true, NeedsEngine: true, Run: saveFile,
			Summary: "Write every database as a script that redis-cli can also run.",
			Example: "SET a 1\n:save demo.redis",
		},
	}
}

const maxLoadDepth = 16

// load stops the script unless it reads its file to the end. Later lines count on that data.
func load(ctx context.Context, c *shell.Call) error {
	path, err := c.Path()
	if err != nil {
		return c.Stop(err)
	}
	inner := *c.Shell
	inner.Depth++
	if inner.Depth > maxLoadDepth {
		return c.Stop(session.Mistakef(":load is nested more than %d deep. Does a file load itself?", maxLoadDepth))
	}
	if !inner.Echo {
		out, finish := inner.Out.WithFewWrites()
		defer finish()
		inner.Out = out
	}
	return c.Stop(inner.RunFile(ctx, path))
}

func saveFile(ctx context.Context, c *shell.Call) error {
	options := shell.NewOptions()
	replace := options.Bool("replace", false, "")
	if err := c.SplitAsPaths(); err != nil {
		return err
	}
	if _, err := c.TakeOptions(options); err != nil {
		return err
	}
	if slices.ContainsFunc(c.Args[min(1, len(c.Args)):], shell.IsOption) {
		return session.Mistake("an option goes before the file, as in :save --replace demo.redis")
	}
	path, err := c.Path()
	if err != nil {
		return err
	}
	if c.Practice { // It could replace a file of the user's own keys.
		return session.Mistake("these keys are a lesson's. Type :lesson quit or :present quit first")
	}
	cannotSave := func(err error) error { return session.Mistakef("cannot save to %s: %v", path, output.WithoutPath(err)) }
	target, old, err := save.Target(path)
	if err != nil {
		return cannotSave(err)
	}
	if old != nil && !*replace && !c.Files.Has(old) {
		if err := approveReplacing(ctx, c, path); err != nil {
			return err
		}
	}
	c.Engine().Begin()
	keys, err := save.File(ctx, target, c.Engine())
	if err != nil {
		return cmp.Or(backend.Ended(ctx), cannotSave(err))
	}
	if saved, err := os.Stat(target); err == nil {
		c.Files.Add(saved)
	}
	return c.Out.Done("Saved " + screen.Count(keys, "key") + " to " + argv.Spell(argv.Words(path)) + ".")
}

// approveReplacing is for a saved file that may hold keys which the shell does not.
func approveReplacing(ctx context.Context, c *shell.Call, path string) error {
	danger := path + " holds an earlier save that this run has not loaded whole"
	if !c.Out.IsTyped() {
		return session.Mistakef("%s. Load it first, or add --replace to lose its keys", danger)
	}
	return c.Ask(ctx, danger+". Its keys would be lost.")
}
