package builtin

import (
	"context"

	"scansh/repl/session"
	"scansh/repl/shell"
)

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
