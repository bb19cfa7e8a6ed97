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

// welcome is the first screen of --help.
const welcome = `scansh runs, shows and teaches Redis's SCAN, HSCAN, SSCAN and ZSCAN.

  scansh --lesson 0                     learn SCAN; no server is needed
  scansh                                a prompt, on the embedded engine
  scansh -u redis://HOST:PORT           a prompt, on a real server
  scansh -u redis://HOST:PORT :stats    one command: see what takes the memory
  scansh < FILE                         run a script
  scansh --check list python3 loop.py   have your own scan loop checked

  scansh --help all                     list every flag
  scansh HELP @shell                    list commands such as :stats and :each
`

// usage answers --help. It lays out the flags itself, because pflag's own list does not fit 80 columns.
func (o *options) usage() string {
	if o.flags.NArg() == 0 {
		return welcome
	}
	text := `  scansh [flags]                    a prompt, or the script on standard input
  scansh [flags] COMMAND [ARG...]   one command
  scansh --check EXERCISE PROGRAM [ARG...]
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
