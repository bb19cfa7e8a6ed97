package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl/shell"
	"scansh/repl/shell/builtin"
)

// check refuses flags that would otherwise be ignored.
func (o *options) check() error {
	if o.exercise != "" || o.starter != "" {
		return o.vetChecking()
	}
	if err := o.checkCommand(); err != nil {
		return err
	}
	var jobs []string
	for name, asked := range map[string]bool{
		"a command": len(o.command) > 0, "--pipe": o.pipe, "--scan": o.scan, "--keystats": o.stats,
		"--lesson": o.lesson != nil, "--present": o.present != nil,
	} {
		if asked {
			jobs = append(jobs, name)
		}
	}
	slices.Sort(jobs)
	if len(jobs) > 1 {
		return fmt.Errorf("%s and %s cannot be used together", jobs[0], jobs[1])
	}
	isJob := len(o.command) > 0 && builtin.Selects(o.command[0])
	if isJob {
		if err := o.passOnJobOptions(); err != nil {
			return err
		}
	}
	return cmp.Or(
		o.needs("--check", false, "skip"),
		o.needs("--scan", o.scan || o.stats || isJob, o.selectionFlags...),
		o.needs("--keystats", o.stats || isJob, statsFlags...),
		o.needs("a command", len(o.command) > 0, "stdin", "stdin-for", "quoted-input", "repeat"),
		o.checkServer(),
	)
}

// passOnJobOptions moves the options that stand before a job's name to after it, where they mean the same.
func (o *options) passOnJobOptions() error {
	o.command = slices.Insert(o.command, 1, argv.Words(o.jobOptions...)...)
	switch pattern := o.selection.Pattern; {
	case pattern == nil:
	case commands.Is(o.command[0], ":EACH"):
		return errors.New(":each takes its pattern just before its command, and not from --pattern")
	case shell.IsOption([]byte(*pattern)):
		o.command = append(o.command, argv.Words("--", *pattern)...)
	default:
		o.command = append(o.command, []byte(*pattern))
	}
	return nil
}

// needs refuses the named flags unless what they depend on is given.
func (o *options) needs(what string, given bool, names ...string) error {
	for _, name := range names {
		if flag := o.flags.Lookup(name); flag.Changed && !given {
			return fmt.Errorf("%s needs %s", flagName(flag), what)
		}
	}
	return nil
}

// excludes refuses a flag together with any of the others.
func (o *options) excludes(name string, others ...string) error {
	for _, other := range others {
		if o.flags.Changed(name) && o.flags.Changed(other) {
			return fmt.Errorf("--%s and --%s cannot be used together", name, other)
		}
	}
	return nil
}
