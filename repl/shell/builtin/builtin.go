// Package builtin holds the : commands, a file to a family. Each has one entry, with its handler
// below it. Dispatch, help, hints and completion all derive from the entries.
package builtin

import (
	"context"
	"slices"

	"scansh/repl/session"
	"scansh/repl/shell"
)

// Commands returns every family, in the order that help lists them.
func Commands() shell.Table {
	return slices.Concat(stepCommands(), inspectCommands(), tableCommands(), labCommands(), jobCommands(), repeatCommands(), fileCommands(), helpCommands())
}

func helpCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":help", Syntax: shell.HelpSyntax, Max: 2, InView: shell.Looks, HoldsCommand: true, NeedsNoData: true, Run: help,
			Summary: "Explain a command, or list a @group. HELP does the same.",
			Example: ":help SCAN",
		},
		{
			Name: ":clear", Run: clearScreen,
			Summary: "Empty the screen. CLEAR and Ctrl-L do the same.",
			Example: ":clear",
		},
	}
}

func help(_ context.Context, c *shell.Call) error {
	answer, err := c.Shell.Assistant().Help(c.Args)
	if err != nil {
		return session.Mistake(err.Error())
	}
	return c.Out.Show(answer)
}

func clearScreen(_ context.Context, c *shell.Call) error {
	c.Out.Person().Clear()
	return nil
}
