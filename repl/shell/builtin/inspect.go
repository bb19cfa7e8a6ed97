package builtin

import (
	"context"

	"scansh/commands"
	"scansh/repl/backend"
	"scansh/repl/session"
	"scansh/repl/session/walk"
	"scansh/repl/shell"
)

// inspectCommands are the commands that explain. None of them changes anything.
func inspectCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":report", InView: shell.Looks, Run: report,
			Summary: "Audit the latest walk: what it returned twice, and what it missed.",
			Example: sampleWalk + ":all\n:report",
		},
		{
			Name: ":cursor", Syntax: "cursor", Min: 1, Max: 1, InView: shell.Looks, Run: cursor,
			Summary: "Explain a cursor: its bits, its bucket and what follows it.",
			Example: sampleWalk + ":cursor 6",
		},
		{
			Name: ":why", Syntax: "name", Min: 1, Max: 1, InView: shell.Looks, Run: why,
			Summary: "Tell why the latest walk did or did not return a name.",
			Example: sampleWalk + ":why user:7",
		},
		{
			Name: ":match", Syntax: "pattern [name]", Min: 1, Max: 2, InView: shell.Looks, NeedsNoData: true, Run: match,
			Summary: "Explain a glob, and where a name stops matching it.",
			Example: ":match user:[0-9]* user:x1",
		},
	}
}

func report(_ context.Context, c *shell.Call) error {
	w, err := c.LatestWalk()
	if err != nil {
		return err
	}
	return c.Out.Show(c.Out.Painter.Report(w))
}

func cursor(_ context.Context, c *shell.Call) error {
	about, latest := c.Backend.About(), c.Walks.Latest()
	number, isNumber := commands.ParseCursor(c.Args[0])
	if about.SlotInCursor && (latest == nil || latest.Scope.IsKeyspace() || !isNumber) {
		if at, ok := backend.ReadSlotCursor(string(c.Args[0])); ok {
			return c.Out.Show(c.Out.Painter.ExplainSlotCursor(walk.Cursor(c.Args[0]), at))
		}
	}
	switch {
	case !isNumber && c.Engine() != nil:
		return c.Usage()
	case !isNumber:
		return session.Mistake("that cursor is not a number, so only the server knows what it means. Send it back unchanged")
	}
	return c.Out.Show(c.Out.Painter.ExplainCursor(number, tableInUse(c.Workspace)))
}

// tableInUse returns the table of the latest walk, or else the keyspace's. It is zero if it cannot be seen.
func tableInUse(w *session.Workspace) walk.Table {
	e, db := w.Engine(), w.Backend.DB()
	if e == nil {
		return walk.Table{}
	}
	view := e.DB(db).View()
	if latest := w.Walks.Latest(); latest != nil && latest.Scope.DB == db {
		if walked := e.View(latest.Scope); walked.Shape().Size > 0 {
			view = walked
		}
	}
	return walk.Table{Shape: view.Shape(), Order: e.Order()}
}

func why(_ context.Context, c *shell.Call) error {
	w, err := c.LatestWalk()
	if err != nil {
		return err
	}
	c.Discussed = append([]byte{}, c.Args[0]...)
	return c.Out.Show(c.Out.Painter.Why(w, c.Args[0]))
}

func match(_ context.Context, c *shell.Call) error {
	var name []byte
	if len(c.Args) == 2 {
		name = append([]byte{}, c.Args[1]...)
	}
	return c.Out.Show(c.Out.Painter.ExplainMatch(c.Args[0], name))
}
