// Package builtin holds the : commands, a file to a family. Each has one entry, with its handler
// below it. Dispatch, help, hints and completion all derive from the entries.
package builtin

import (
	"slices"

	"scansh/repl/shell"
)

// Commands returns every family, in the order that help lists them.
func Commands() shell.Table {
	return slices.Concat(stepCommands(), inspectCommands(), tableCommands(), labCommands(), jobCommands(), repeatCommands(), timeCommands(), nodeCommands(), fileCommands(), helpCommands())
}
