package job

import (
	"context"
	"slices"
	"time"

	"scansh/commands"
	"scansh/repl/screen"
	"scansh/repl/session"
)

// A window of pipelined commands starts at one, and grows while all is well.
const (
	windowGrowth  = 4
	largestWindow = largestGroup
)

// removals are the writes that only remove or expire. If one fails, those sent after it do no more
// than they were meant to, so they may be pipelined.
var removals = []string{
	"DEL", "UNLINK", "HDEL", "SREM", "ZREM", "XDEL", "LREM", "LTRIM", "XTRIM", "ZREMRANGEBYSCORE", "ZREMRANGEBYRANK", "ZREMRANGEBYLEX",
	"EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT", "PERSIST", "HEXPIRE", "HPEXPIRE", "HEXPIREAT", "HPEXPIREAT", "HPERSIST",
}

// A changer runs a write for each name in a list, a window at a time.
type changer struct {
	finder    *finder
	template  *Template
	throttle  *throttle
	writer    *writer
	names     *spool
	isRemoval bool
	skipped   int
}

// changeEach finds all the names first. So the command cannot feed the scan with keys that it makes,
// and nothing is changed after a scan that was not complete.
func changeEach(ctx context.Context, s *session.Session, f *finder, t *Template, options EachOptions) error {
	names := &spool{limit: spoolMemory}
	defer names.close()
	some, err := collect(ctx, f, names)
	if err == nil && !options.Approved {
		err = approve(ctx, s, f, t, some)
	}
	if err == nil && f.session != s { // Its connection may have been idle during a question.
		err = f.session.Refresh()
	}
	if err != nil {
		return err
	}
	c := changer{finder: f, template: t, throttle: newThrottle(options.Rate), writer: startWriting(s, float64(f.found)), names: names}
	c.isRemoval = slices.ContainsFunc(removals, func(name string) bool { return commands.Is(t.words[0], name) })
	c.writer.replies = new(tally)
	err = c.writer.finish(c.run(ctx))
	if c.writer.done > 0 && !s.Out.IsQuiet() {
		s.Out.Note(c.writer.replies.String())
	}
	if c.skipped > 0 && !s.Out.IsQuiet() {
		s.Out.Note("Left out " + screen.Count(c.skipped, f.noun()) + " that had gone or changed since the scan.")
	}
	return err
}

// collect puts every selected name in a spool, and returns the first of them as well.
func collect(ctx context.Context, f *finder, names *spool) (some someNames, err error) {
	err = f.find(ctx, 0, func(items []*item) error {
		for _, it := range items {
			some.add(it.name)
			if err := names.add(it.name); err != nil {
				return err
			}
		}
		return nil
	})
	return some, err
}

func (c *changer) run(ctx context.Context) error {
	s := c.writer.session
	pipelined := c.isRemoval && !s.StopOnError && s.Pacer == nil
	var pending group
	for window := 1; c.names.records > 0 && c.writer.failed == nil; {
		if err := s.Proceed(ctx); err != nil { // Any wait must come before the names are checked.
			return err
		}
		n, err := c.throttle.take(ctx, s.Out, min(window, c.names.records))
		if err != nil {
			return err
		}
		items, err := c.nextItems(ctx, &pending, n)
		if err != nil {
			return err
		}
		start := time.Now()
		if err := c.writer.run(ctx, c.template.commandsFor(items), pipelined); err != nil {
			return err
		}
		window = min(window*windowGrowth, largestWindow)
		if !pipelined {
			window = fitWindow(window, n, time.Since(start)+s.Pacer.Interval())
		}
	}
	return nil
}

// fitWindow shrinks a window of commands that go one at a time, so that the check before the first
// is still fresh at the last. The previous n of them took elapsed.
func fitWindow(window, n int, elapsed time.Duration) int {
	const freshFor = 100 * time.Millisecond
	return max(1, min(window, int(freshFor*time.Duration(n)/max(elapsed, 1))))
}

// nextItems takes n names from the list, and returns those that are still selected.
func (c *changer) nextItems(ctx context.Context, pending *group, n int) ([]*item, error) {
	for ; n > 0 && !pending.isFull(); n-- {
		name, err := c.names.next()
		if err != nil {
			return nil, err
		}
		pending.add(name)
	}
	items := pending.take()
	wanted := typeFact
	if c.isRemoval && c.finder.selection.Type == nil { // It does no harm to a name that has gone.
		wanted = 0
	}
	taken := len(items)
	items, err := c.finder.inspect(ctx, items, wanted)
	if err == nil {
		c.skipped += taken - len(items)
	}
	return items, err
}
