package cli

import (
	"cmp"
	"fmt"
	"slices"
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
	return cmp.Or(
		o.needs("--scan", o.scan || o.stats, o.selectionFlags...),
		o.needs("--check", false, "skip"),
		o.needs("--keystats", o.stats, "depth", "top", "sample"),
		o.needs("a command", len(o.command) > 0, "stdin", "stdin-for", "quoted-input", "repeat"),
		o.checkServer(),
	)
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
