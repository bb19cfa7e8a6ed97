package builtin

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"scansh/repl/job"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func repeatCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":for", Syntax: "range command...", Min: 2, Max: shell.Unlimited, Run: repeatFor,
			Summary: "Run a command for each number in a range, filling in {i}.",
			Example: ":for 1..100 SET user:{i} name{i}",
		},
		{
			Name: ":each", Syntax: "pattern command...", Min: 2, Max: shell.Unlimited, Run: repeatEach,
			Summary: "Run a command for each matching key, filling in {key}.",
			Example: ":for 1..100 SET session:{i} x\n:each session:* UNLINK {key}",
		},
	}
}

func repeatFor(ctx context.Context, c *shell.Call) error {
	from, to, _ := strings.Cut(string(c.Args[0]), "..")
	first, firstErr := strconv.ParseInt(from, 10, 64)
	last, lastErr := strconv.ParseInt(to, 10, 64)
	if firstErr != nil || lastErr != nil {
		return c.Usage()
	}
	if first > last {
		return session.Mistakef("a range counts upward: type %d..%d", last, first)
	}
	template, err := job.NewTemplate(c.Args[1:], "{i}")
	if err != nil {
		return err
	}
	return job.For(ctx, c.Session, template, first, last)
}

func repeatEach(ctx context.Context, c *shell.Call) error {
	template, err := job.NewTemplate(c.Args[1:], "{key}")
	if err != nil {
		return err
	}
	if !template.HasGap() && lacksKeyBySlip(c.Args[2:]) {
		return session.Mistake("the command has no {key} to fill in. Type the pattern and then the command, as in :each session:* UNLINK {key}")
	}
	return job.Each(ctx, c.Session, template, job.Selection{Pattern: new(string(c.Args[0]))})
}

// lacksKeyBySlip reports whether arguments without {key} look as if they were meant to have it. Run as
// they are, they would work on some other key, and report success.
func lacksKeyBySlip(args [][]byte) bool {
	return len(args) == 0 || slices.ContainsFunc(args, func(arg []byte) bool {
		word := strings.ToLower(string(arg))
		return strings.Trim(word, "{}<>[]()$%") == "key" || strings.Contains(word, "{key") ||
			strings.Contains(word, "{}") || strings.Contains(word, "{i}")
	})
}
