package cli

import (
	"errors"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl/shell"
)

// isOneJob reports whether the command line names the work, and not a prompt or a script.
func (o *options) isOneJob() bool { return len(o.command) > 0 || o.pipe || o.scan || o.stats }

// wantsData reports whether that work is about keys, which a redis-cli user expects to be a server's.
func (o *options) wantsData(table shell.Table) bool {
	if len(o.command) == 0 {
		return o.isOneJob()
	}
	command := table.Called(&argv.Line{Words: o.command})
	return command == nil || !command.NeedsNoData
}

var errNoData = errors.New("there are no keys to match. Give a server with -u URL, -h HOST or -p PORT, or data with --load FILE")

// worksOnPattern reports whether that work finds keys. Finding none would pass for a result.
func (o *options) worksOnPattern(table shell.Table) bool {
	if len(o.command) == 0 {
		return o.scan || o.stats
	}
	command := table.Find(o.command[0])
	return command != nil && command.OnPattern.Holds(o.command[1:]) || commands.Is(o.command[0], "KEYS")
}
