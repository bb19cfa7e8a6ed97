package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"scansh/repl/job"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// repeatCommands each run a Redis command in a way of their own.
func repeatCommands() []shell.Command {
	return []shell.Command{
		{
			Name: ":for", Syntax: "range command...", Min: 2, Max: shell.Unlimited, InView: shell.Changes, HoldsCommand: true, Run: repeatFor,
			Summary: "Run a command for each number in a range, filling in {i}.",
			Example: ":for 1..100 SET user:{i} name{i}",
		},
		{
			Name: ":each", Syntax: job.SelectionSyntax + " [--backup file] [--dry-run] [--rate count] [--replace] [--yes] [--] pattern command...", Min: 2, Max: shell.Unlimited, OnPattern: shell.Always, InView: shell.Changes, HoldsCommand: true, Run: repeatEach,
			Summary: "Run a command for each matching key, filling in {key} or {1}.",
			Example: ":for 1..100 SET session:{i} x\n:each session:* RENAME {key} old:{1}\n:each old:* UNLINK {key}",
		},
		{
			Name: ":time", Syntax: "command...", Min: 1, Max: shell.Unlimited, HoldsCommand: true, Run: timeCommand,
			Summary: "Run a Redis command, and say how long it took.",
			Example: "DEBUG POPULATE 1000\n:time KEYS key:999*",
		},
		{
			Name: ":nodes", Syntax: "command...", Min: 1, Max: shell.Unlimited, HoldsCommand: true, Run: onNodes,
			Summary: "Run a command on every primary of a cluster, and label the replies.",
			Example: ":nodes DBSIZE",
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
	sel, options := newSelection()
	var how job.EachOptions
	options.BoolVar(&how.Approved, "yes", false, "")
	options.BoolVar(&how.DryRun, "dry-run", false, "")
	options.BoolVar(&how.Replace, "replace", false, "")
	options.Func("rate", "", job.WholeNumber(&how.Rate, 1))
	options.Func("backup", "", fileName(&how.Backup))
	literal, err := c.TakeOptions(options)
	switch {
	case err != nil:
		return err
	case len(c.Args) < 2:
		return c.Usage()
	case how.Backup != "" && c.Practice:
		return session.Mistake("these keys are only for practice, so --backup writes no file of them")
	}
	sel.Pattern = new(string(c.Args[0]))
	command := c.Args[1:]
	// Redis would take a misplaced option for a key or a value, and go ahead.
	if !literal && slices.ContainsFunc(command, func(word []byte) bool { return looksLikeOption(word, options) }) {
		return session.Mistake("the command has a word that looks like an option. Options start with --, and go before the pattern. If the word is data, put -- before the pattern")
	}
	if isFlag := c.Shell.IsFlag; !literal && isFlag != nil && slices.ContainsFunc(c.Args, isFlag) {
		flag := c.Args[slices.IndexFunc(c.Args, isFlag)][:2] // The rest may be a password.
		return session.Mistakef("%s is one of scansh's flags, which go before :each. If the word is data, put -- before the pattern", flag)
	}
	template, err := templateFor(command, sel, literal)
	if err != nil {
		return err
	}
	return job.Each(ctx, c.Session, template, sel, how)
}

// fileName reads an option's value. It takes no other option for one, and no pattern.
func fileName(target *string) func(string) error {
	return func(text string) (err error) {
		if text == "" || strings.TrimLeft(text, "-–—") != text || strings.Contains(text, "*") {
			return errors.New("give the name of a new file, and then the pattern")
		}
		*target, err = shell.ExpandHome(text)
		return err
	}
}

// looksLikeOption also knows one that has lost a dash, or whose dashes an editor has joined.
func looksLikeOption(word []byte, options *pflag.FlagSet) bool {
	text := string(word)
	name := strings.TrimLeft(text, "-–—")
	name, _, _ = strings.Cut(name, "=")
	return shell.IsOption(word) || !strings.HasPrefix(text, name) && options.Lookup(name) != nil
}

// templateFor returns the template of :each, over keys or else over the elements of one.
func templateFor(command [][]byte, sel *job.Selection, literal bool) (*job.Template, error) {
	const inExample = "Type it as in :each --in user:1 tmp:* HDEL {key} {field}"
	template, err := job.NewTemplate(command, "{field}")
	if err != nil {
		return nil, err
	}
	if sel.In == nil {
		if template.HasGap() && !literal {
			return nil, session.Mistake("{field} needs a key to look in. " + inExample)
		}
		template, _ = job.NewTemplate(command, "{key}")
	}
	if !literal {
		if err := template.Capture(*sel.Pattern); err != nil {
			return nil, err
		}
	}
	switch {
	case !template.HasGap() && sel.In != nil:
		return nil, session.Mistake("the command has no {field} to fill in. " + inExample)
	case !template.HasGap():
		return nil, session.Mistake("the command has no {key} to fill in. Type the pattern and then the command, as in :each session:* UNLINK {key}")
	case sel.In != nil:
		template.Fix("{key}", *sel.In)
	}
	return template, nil
}

func timeCommand(ctx context.Context, c *shell.Call) error {
	if c.Keyword() == "" || c.Args[0][0] == ':' {
		return c.Usage()
	}
	c.Out = c.Out.WithPager(false) // The time spent reading would count.
	failures, start := c.Tally.Errors, time.Now()
	if err := c.RunCommand(ctx, c.Args); err != nil || c.Tally.Errors > failures {
		return err
	}
	took := fmt.Sprintf("It took %.3f ms.", time.Since(start).Seconds()*1000)
	if c.Shell.Untimed {
		took = "It took ____ ms. Run it to measure that on your own machine."
	}
	c.Out.Note(took)
	return nil
}

func onNodes(ctx context.Context, c *shell.Call) error { return c.RunOnNodes(ctx, c.Args) }
