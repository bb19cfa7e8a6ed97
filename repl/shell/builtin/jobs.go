package builtin

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"scansh/repl/job"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// sampleKeys starts the examples that need some keys.
const sampleKeys = ":for 1..100 SET session:{i} x EX 60\n:for 1..20 HSET user:{i}:cart tea 2\n"

// jobCommands look at all the keys that match. None of them changes anything.
func jobCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":count", Syntax: job.SelectionSyntax + " [--sample share] [--] [pattern]", Max: shell.Unlimited, OnPattern: shell.Always, Run: count,
			Summary: "Count the keys that match.",
			Example: sampleKeys + ":count --no-ttl user:*",
		},
		{
			Name: ":show", Syntax: job.SelectionSyntax + " [--value form] [--] pattern", Min: 1, Max: shell.Unlimited, OnPattern: shell.Always, Run: show,
			Summary: "List the keys that match, with type, TTL, size and value.",
			Example: sampleKeys + ":show user:1*",
		},
		{
			Name: ":stats", Syntax: job.SelectionSyntax + " [--depth count] [--top count] [--sample share] [--] [pattern]", Max: shell.Unlimited, OnPattern: shell.Always, Run: stats,
			Summary: "Sum up what takes the memory, by prefix and by type.",
			Example: sampleKeys + ":stats --top 3",
		},
	}
}

func count(ctx context.Context, c *shell.Call) error {
	sel, options := newSelection()
	var share float64
	job.DefineSample(options, &share)
	if err := takePattern(c, options, sel, false); err != nil {
		return err
	}
	return job.Count(ctx, c.Session, sel, share)
}

func show(ctx context.Context, c *shell.Call) error {
	sel, options := newSelection()
	var form job.ValueForm
	form.Define(options)
	if err := takePattern(c, options, sel, true); err != nil {
		return err
	}
	return job.Show(ctx, c.Session, sel, form)
}

func stats(ctx context.Context, c *shell.Call) error {
	sel, options := newSelection()
	var statsOptions job.StatsOptions
	statsOptions.Define(options)
	if err := takePattern(c, options, sel, false); err != nil {
		return err
	}
	return job.Stats(ctx, c.Session, sel, statsOptions)
}

// Selects reports whether the command of this name takes the options that choose keys.
func Selects(name []byte) bool {
	command := Commands().Find(name)
	return command != nil && strings.Contains(command.Syntax, job.SelectionSyntax)
}

// newSelection returns a selection of everything, and the options that narrow it.
func newSelection() (*job.Selection, *pflag.FlagSet) {
	sel, options := new(job.Selection), shell.NewOptions()
	sel.Define(options)
	return sel, options
}

// takePattern reads a call's remaining arguments as options and then a pattern.
func takePattern(c *shell.Call, options *pflag.FlagSet, sel *job.Selection, required bool) error {
	if _, err := c.TakeOptions(options); err != nil {
		return err
	}
	switch {
	case len(c.Args) > 1 && shell.IsOption(c.Args[1]):
		return session.Mistake("options go before the pattern")
	case len(c.Args) > 1, len(c.Args) == 0 && required:
		return c.Usage()
	case len(c.Args) == 1:
		sel.Pattern = new(string(c.Args[0]))
	}
	return nil
}
