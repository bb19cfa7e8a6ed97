package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"scansh/highlight"
	"scansh/history"
	"scansh/repl/console/term"
	"scansh/repl/learn/check"
	"scansh/repl/learn/check/local"
	"scansh/repl/learn/lesson"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

func (o *options) defineChecking() {
	o.flags.Func("check", "judge the scan loop in PROGRAM; `EXERCISE` is list, count, delete or fields", func(name string) (err error) {
		o.exercise, err = check.ParseExercise(name)
		return err
	})
	o.flags.StringArrayVar(&o.skip, "skip", nil, "with --check: leave out `SCENARIO`; repeatable. --pattern, --type, -n and -c say what PROGRAM expects")
	o.flags.Func("starter", "print a loop with a bug to fix; `LANGUAGE` is python, node, go or shell", func(language string) (err error) {
		o.starter, err = check.Starter(language)
		return err
	})
}

// vetChecking refuses the flags that --check and --starter would ignore. Above all, neither uses a server.
func (o *options) vetChecking() (err error) {
	job, allowed := "--check", []string{"check", "pattern", "type", "db", "is-cluster", "cluster", "skip", "json", "pretty", "color", "help", "version"}
	switch {
	case o.exercise == "" && len(o.command) > 0:
		return errors.New("--starter takes only a language. To save the loop, add > FILE")
	case o.exercise == "":
		job, allowed = "--starter", []string{"starter", "help", "version"}
	case len(o.command) == 0 && !o.help:
		return errors.New("--check needs a program to run, as in: scansh --check list python3 loop.py. " +
			"The program takes its address from the environment variable REDIS_URL, and its pattern from SCAN_PATTERN")
	}
	o.flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(allowed, flag.Name) {
			err = fmt.Errorf("%s and %s cannot be used together", job, flagName(flag))
		}
	})
	if err != nil || o.exercise == "" {
		return err
	}
	o.checker = check.New(o.exercise, func(ctx context.Context, server *check.Server) (string, error) {
		return local.Run(ctx, o.flags.Args(), server)
	})
	return o.checker.SetOptions(check.Options{
		Pattern: o.selection.Pattern, Type: o.selection.Type, DB: o.db, Cluster: o.server.given.Cluster, Skip: o.skip,
	})
}

// confirmOwnPattern asks before a program deletes by a pattern that real keys may match.
func (o *options) confirmOwnPattern(ctx context.Context, painter prose.Painter) error {
	if o.exercise != check.Delete || o.selection.Pattern == nil || !personIsThere() {
		return nil
	}
	risk := fmt.Sprintf("This runs a program that deletes keys that match %s. If it ignores REDIS_URL, "+
		"it deletes them from its own server, and scansh cannot stop that.", highlight.Mention(*o.selection.Pattern))
	agreed, err := term.Ask(ctx, painter.Wrap(painter.Warning.Paint("!")+" ", risk)+"Go ahead?", patienceForAnswer)
	switch {
	case errors.Is(err, term.ErrNoAnswer):
		return errors.New("no answer, so nothing was run. With CI set there is no question")
	case err == nil && !agreed:
		fmt.Fprintln(o.config.Stderr, "Not run.")
		return session.ErrStopped
	}
	return err
}

// runCheck judges the program that the command line names.
func (o *options) runCheck() error {
	// The program is out of the terminal's reach, so whatever ends scansh must end it first.
	ctx, stopListening := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stopListening()

	painter := prose.Painter{Palette: o.config.Printer.Palette, Width: cmp.Or(o.config.Width, prose.DefaultWidth)}
	if err := o.confirmOwnPattern(ctx, painter); err != nil {
		return err
	}
	printer := check.Printer{Out: o.config.Stdout, Painter: painter}
	asJSON, show := o.config.Printer.Format.IsJSON(), printer.Verdict
	if asJSON {
		show = func(check.Verdict) {}
	}
	report, err := o.checker.Run(ctx, show)
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w. Put a script's interpreter before it, as in: scansh --check list python3 loop.py", err)
	}
	if err != nil {
		return err
	}
	if err := saveLesson(report); err != nil { // The verdict still stands.
		complain(o.config.Stderr, fmt.Errorf("the first failure was not saved: %w", err))
	}
	if report.Passed && len(o.skip) == 0 {
		_ = new(lesson.Progress).SavePass(string(o.exercise)) // Only a lesson reads it, and that reports a store that fails.
	}
	if asJSON {
		err = json.NewEncoder(o.config.Stdout).Encode(report)
	} else {
		err = printer.Summary(report)
	}
	if err == nil && !report.Passed {
		return session.ErrStopped
	}
	return err
}

func saveLesson(report *check.Report) error {
	if !report.HasLesson() {
		return nil
	}
	dir, err := history.StateDir()
	if err != nil {
		return err
	}
	return report.SaveLesson(dir)
}
