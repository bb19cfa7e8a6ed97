package job

import (
	"context"
	"errors"
	"slices"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// A changer carries a plan out. Just before each window of writes, it checks that the names are still selected.
type changer struct {
	*runner
	plan    *plan
	writes  *Template // the plan's, as it is sent
	recheck []fact
	touched time.Time // when a backup last reset idle times; zero if none did

	// attempt checks and writes some items. It returns those that changed between the two, and were not written.
	attempt func(ctx context.Context, items []*item) (again []*item, err error)
	close   func() // lets go of what that holds

	replies tally
	skipped int // names that had gone, or were no longer selected
}

func (p *plan) carryOut(ctx context.Context, s *session.Session, options EachOptions) error {
	c := newChanger(p, s, options.Rate)
	err := c.chooseGuard(ctx)
	defer c.close()
	if err == nil && !options.Approved {
		err = p.approve(ctx, s, options.Backup)
	}
	if err == nil && p.finder.session != s { // Its connection may have been idle during a question.
		err = p.finder.session.Refresh()
	}
	if err == nil && options.Backup != "" {
		err = c.backUp(ctx, options.Backup)
		c.throttle = newThrottle(options.Rate) // The wait for the disk saves up no turns.
	}
	if err != nil {
		return err
	}
	c.showProgress(float64(p.names.records))
	if err = c.run(ctx); errors.Is(err, errRefused) {
		err = nil
	}
	err = c.finishWithCount(err)
	if summary := c.replies.String(); summary != "" && !s.Out.IsQuiet() {
		if s.Out.IsPretty() {
			summary = "Of those commands, " + summary + "."
		}
		s.Out.Note(summary)
	}
	if c.skipped > 0 && !s.Out.IsQuiet() {
		s.Out.Note("Left out " + prose.Count(c.skipped, p.finder.noun()) + " that had gone or changed since the scan.")
	}
	return err
}

func newChanger(p *plan, s *session.Session, rate int) *changer {
	c := &changer{runner: newRunner(newLedger(s), p.finder, rate), plan: p, writes: p.template}
	c.attempt, c.close = c.attemptPlainly, func() {}
	if p.keepsTargets {
		c.writes = p.template.calling("RENAMENX")
	}
	// Some commands do nothing to a name that has gone. Any other could bring it back, or act on its behalf.
	onlyTakesAway := len(p.Keys) == 1 && p.has(commands.Removes, commands.Trims, commands.Expires)
	if !onlyTakesAway || p.finder.selection.Type != nil {
		c.recheck = []fact{typeFact}
	}
	return c
}

func (c *changer) run(ctx context.Context) error {
	write := func(items []*item) error { return c.write(ctx, slices.Clone(items), 0) }
	return c.plan.names.inGroups(func(items []*item) error { return c.inWindows(ctx, items, write) })
}

// write makes attempts until each item is written or left out. Under WATCH one busy key undoes the
// attempt for all, so the first repeats go in ever smaller parts.
func (c *changer) write(ctx context.Context, items []*item, attempts int) error {
	const mostSplits, mostAttempts = 8, 24
	c.allowForBackup()
	again, err := c.attempt(ctx, items)
	switch {
	case err != nil || c.failed != nil || len(again) == 0:
		return err
	case attempts == mostAttempts:
		for _, it := range again {
			c.finder.failFor(it.name, "it kept changing between the test and the write")
		}
		return nil
	case len(again) > 1 && attempts < mostSplits:
		half := len(again) / 2
		if err := c.write(ctx, again[:half], attempts+1); err != nil || c.failed != nil {
			return err
		}
		again = again[half:]
	}
	return c.write(ctx, again, attempts+1)
}

// stillSelected looks at the items again, and returns those that are.
func (c *changer) stillSelected(ctx context.Context, items []*item) ([]*item, error) {
	before, failures := len(items), c.finder.failures
	items, err := c.finder.inspect(ctx, items, c.recheck)
	if err == nil {
		c.skipped += before - len(items) - (c.finder.failures - failures)
	}
	return items, err
}

func (c *changer) attemptPlainly(ctx context.Context, items []*item) (again []*item, err error) {
	items, err = c.stillSelected(ctx, items)
	if err != nil {
		return nil, err
	}
	return nil, send(ctx, c.session, c.writes.linesFor(items), func(i int, r reply.Reader) bool { return c.take(items[i], r) })
}

// send pipelines some commands, and gives receive each reply with its command's index. Commands that
// have been sent run whether or not the user interrupts, so their replies are worth a short wait.
func send(ctx context.Context, s *session.Session, lines []argv.Line, receive func(i int, r reply.Reader) bool) error {
	const grace = 2 * time.Second
	if err := backend.Ended(ctx); err != nil {
		return err
	}
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	defer stop()
	i := -1
	return s.Run(graced, session.Work{Next: backend.Lines(lines...), Spaced: true, Receive: func(_ [][]byte, r reply.Reader) bool {
		i++
		return receive(i, r)
	}})
}

// take deals with the reply to an item's write, and reports whether more should be sent.
func (c *changer) take(it *item, r reply.Reader) bool {
	switch {
	case r.IsError() && r.Text() == "ERR no such key" && c.plan.startsWithOwnKey(): // as RENAME says of one that went after the check
		c.skipped++
		return c.failed == nil
	case r.IsError():
		return c.count(c.plan.command(it.name), r)
	case c.plan.keepsTargets && string(r) == ":0\r\n":
		c.finder.failFor(it.name, argv.Quote(c.plan.command(it.name)[2])+" has appeared since the plan, and is not overwritten")
		return c.failed == nil
	case c.plan.keepsTargets:
		r = reply.Reader("+OK\r\n")
	}
	if c.gauge(r) {
		c.replies.add(r)
	} else {
		c.print(it, c.plan.command(it.name), r)
	}
	return c.count(nil, r)
}
