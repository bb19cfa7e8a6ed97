package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"scansh/repl/output/prose"
)

// section defines some flags, and gives them a heading in --help.
func (o *options) section(heading string, define func()) {
	define()
	o.flags.VisitAll(func(flag *pflag.Flag) {
		if o.headings[flag] == "" {
			o.headings[flag] = heading
		}
	})
}

// usage lays out the flags itself, because pflag's own list does not fit 80 columns.
func (o *options) usage() string {
	text := `scansh runs, shows and teaches Redis's SCAN, HSCAN, SSCAN and ZSCAN.

  scansh [flags]                    a prompt, or the script on standard input
  scansh [flags] COMMAND [ARG...]   one command
  scansh --check EXERCISE PROGRAM [ARG...]

With no address, commands run on the embedded engine. For example:

  scansh --lesson 0                     learn SCAN
  scansh --check list python3 loop.py   have your scan loop checked
  scansh -u redis://HOST:PORT :stats    see what takes a server's memory
  scansh HELP @shell                    list commands such as :stats and :each
`
	heading := ""
	painter := prose.Painter{Width: prose.DefaultWidth}
	o.flags.VisitAll(func(flag *pflag.Flag) {
		if o.headings[flag] != heading {
			heading = o.headings[flag]
			text += "\n" + heading + ":\n"
		}
		short, value, meaning := "", "", flag.Usage
		if flag.Shorthand != "" {
			short = "-" + flag.Shorthand + ","
		}
		if flag.NoOptDefVal == "" {
			value, meaning = pflag.UnquoteUsage(flag)
		}
		text += painter.Wrap(fmt.Sprintf("  %3s --%-17s ", short, flag.Name+" "+value), meaning)
	})
	return text
}
