package builtin

import (
	"context"

	"scansh/repl/session"
	"scansh/repl/session/walk"
	"scansh/repl/shell"
)

// sampleWalk starts the examples that need a walk.
const sampleWalk = ":for 1..20 SET user:{i} x\nSCAN 0 COUNT 3\n"

func stepCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":next", Syntax: "[count]", Max: 1, InView: shell.Steps, Run: next,
			Summary: "Make the walk's next call, or several. Enter does the same.",
			Example: sampleWalk + ":next 2",
		},
		{
			Name: ":skip", InView: shell.Steps, Run: skip,
			Summary: "Go on to the next page that is not empty.",
			Example: ":for 1..100 SET user:{i} x\nSCAN 0 MATCH user:7? COUNT 2\n:skip",
		},
		{
			Name: ":all", InView: shell.Steps, Run: all,
			Summary: "Go on to the end of the walk.",
			Example: sampleWalk + ":all",
		},
	}
}

func next(ctx context.Context, c *shell.Call) error {
	calls, err := c.Count(0)
	if err != nil {
		return err
	}
	if calls > 1 {
		c.Out = c.Out.WithPager(false) // It would open again and again.
	}
	return c.Step(ctx, func(page *walk.Page) bool {
		c.ShowPage(page)
		c.ShowVerdict(page)
		calls--
		return calls > 0
	})
}

func skip(ctx context.Context, c *shell.Call) error {
	pages := emptyPageSkipper{session: c.Session}
	return c.Step(ctx, func(page *walk.Page) bool {
		if pages.show(page) {
			c.ShowVerdict(page)
		}
		return page.Len == 0
	})
}

func all(ctx context.Context, c *shell.Call) error {
	c.Out = c.Out.WithPager(false) // It would open again and again.
	pages := emptyPageSkipper{session: c.Session}
	return c.Step(ctx, func(page *walk.Page) bool {
		if !c.Out.IsPretty() { // A program gets every page.
			c.ShowPage(page)
		} else if pages.show(page) && page.Walk.Finished {
			c.ShowVerdict(page)
		}
		return true
	})
}

// An emptyPageSkipper prints pages, but only counts the empty ones in the middle of a walk.
type emptyPageSkipper struct {
	session *session.Session
	skipped int
}

// show reports whether it printed the page.
func (k *emptyPageSkipper) show(page *walk.Page) bool {
	out := k.session.Out
	hasNews := page.Previous != nil && out.IsPretty() // such as a resize, which a note explains
	if page.Len == 0 && !page.Walk.Finished && !hasNews {
		k.skipped++
		return false
	}
	if k.skipped > 0 {
		out.Prose(out.Painter.Skipped(k.skipped))
	}
	k.skipped = 0
	k.session.ShowPage(page)
	return true
}
