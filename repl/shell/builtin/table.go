package builtin

import (
	"context"
	"slices"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/repl/output/picture"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell"
	"scansh/repl/shell/view"
)

// tableCommands draw a hash table. None of them changes anything.
func tableCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":buckets", Syntax: "[key [name]] [--all]", Max: 4, NeedsEngine: true, InView: shell.Looks, Run: buckets,
			Summary: "List the keyspace's buckets, or a key's, with the cursor on them.",
			Example: ":for 1..200 SADD crowd guest:{i}\n:buckets crowd",
		},
		{
			Name: ":view", Syntax: "[key [name]] [--still]", Max: 4, NeedsEngine: true, Run: liveView,
			Summary: "Watch a walk cross a copy of the table, and grow or shrink it.",
			Example: sampleWalk + ":view user:7 --still",
		},
	}
}

func liveView(ctx context.Context, c *shell.Call) error {
	isStill, err := takeFlag(c, "still")
	if err != nil {
		return err
	}
	if err := c.OutsideTransaction(); err != nil {
		return err
	}
	walked := engine.Scope{DB: c.Backend.DB()}
	if w := c.Walks.Open(walked.DB); w != nil {
		walked = w.Scope
	}
	scope, subject, err := chooseTable(c, walked)
	if err != nil {
		return err
	}
	v, err := view.New(ctx, c.Shell, scope, subject)
	if err != nil {
		return err
	}
	if display, isLent := c.Out.Person().LendTerminal().(view.Display); isLent && !isStill {
		if shown, err := display.ShowView(ctx, v); shown {
			return err
		}
	}
	return c.Out.Show(v.Still())
}

func buckets(_ context.Context, c *shell.Call) error {
	all, err := takeFlag(c, "all")
	if err != nil {
		return err
	}
	scope, subject, err := chooseTable(c, engine.Scope{DB: c.Backend.DB()})
	if err != nil {
		return err
	}
	return c.Out.Show(picture.Buckets(&c.Out.Painter, c.Engine(), scope, c.Walks.Over(scope), subject, all))
}

// takeFlag removes a command's one option from before or after its arguments, and reports whether it was there.
func takeFlag(c *shell.Call, name string) (bool, error) {
	if last := len(c.Args) - 1; last > 0 && string(c.Args[last]) == "--"+name && !shell.IsOption(c.Args[0]) {
		c.Args = slices.Concat(c.Args[last:], c.Args[:last])
	}
	options := shell.NewOptions()
	flag := options.Bool(name, false, "")
	_, err := c.TakeOptions(options)
	return *flag, err
}

// chooseTable reads [key [name]] as a table to draw, and a name to keep in sight or nil. A key with no
// table of its own is such a name in the keyspace.
func chooseTable(c *shell.Call, otherwise engine.Scope) (scope engine.Scope, subject []byte, _ error) {
	e, args := c.Engine(), c.Args
	scope = otherwise
	if len(args) > 0 {
		k := e.DB(scope.DB).Peek(args[0])
		scope = engine.Scope{DB: scope.DB}
		if kind := k.Type(); k.Exists() && kind.Facts().Scan != "" {
			scope.Type, scope.Key, args = kind, string(args[0]), args[1:]
		}
	}
	table := e.View(scope)
	if len(args) == 0 {
		if _, found := table.Find(c.Discussed); found {
			return scope, c.Discussed, nil
		}
		return scope, nil, nil
	}
	_, found := table.Find(args[0])
	switch name := argv.Quote(args[0]); {
	case !found && scope.IsKeyspace():
		return scope, nil, session.Mistakef("there is no key %s. %s alone draws the keyspace", name, c.Command.Name)
	case !found:
		return scope, nil, session.Mistakef("%s has no %s %s", argv.Quote(c.Args[0]), prose.Noun(scope), name)
	case len(args) > 1:
		return scope, nil, c.Usage()
	}
	return scope, append([]byte{}, args[0]...), nil
}
