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

	"scansh/history"
	"scansh/repl/learn/check"
	"scansh/repl/learn/check/local"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

func (o *options) defineChecking() {
	o.flags.Func("check", "judge the scan loop in PROGRAM; `EXERCISE` is list, count, delete or fields", func(name string) (err error) {
		o.exercise, err = check.ParseExercise(name)
		return err
	})
	o.flags.Func("starter", "print a loop with a bug to mend; `LANGUAGE` is python, node, go or shell", func(language string) (err error) {
		o.starter, err = check.Starter(language)
		return err
	})
}

// vetChecking refuses the flags that --check and --starter would ignore. Above all, neither uses a server.
func (o *options) vetChecking() (err error) {
	job, allowed := "--check", []string{"check", "json", "pretty", "color", "help", "version"}
	switch {
	case o.exercise == "" && len(o.command) > 0:
		return errors.New("--starter takes only a language. To save the loop, add > FILE")
	case o.exercise == "":
		job, allowed = "--starter", []string{"starter", "help", "version"}
	case len(o.command) == 0 && !o.help:
		return errors.New("--check needs a program to run, as in: scansh --check list python3 loop.py")
	}
	o.flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(allowed, flag.Name) {
			err = fmt.Errorf("%s and %s cannot be used together", job, flagName(flag))
		}
	})
	return err
}

// runCheck judges the program that the command line names.
func (o *options) runCheck() error {
	// The program is out of the terminal's reach, so whatever ends scansh must end it first.
	ctx, stopListening := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stopListening()

	painter := prose.Painter{Palette: o.config.Printer.Palette, Width: cmp.Or(o.config.Width, prose.DefaultWidth)}
	printer := check.Printer{Out: o.config.Stdout, Painter: painter}
	asJSON, show := o.config.Printer.Format.IsJSON(), printer.Verdict
	if asJSON {
		show = func(check.Verdict) {}
	}
	program := func(ctx context.Context, server *check.Server) (string, error) {
		return local.Run(ctx, o.flags.Args(), server)
	}
	report, err := check.New(o.exercise, program).Run(ctx, show)
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w. Put a script's interpreter before it, as in: scansh --check list python3 loop.py", err)
	}
	if err != nil {
		return err
	}
	if err := saveLesson(report); err != nil { // The verdict still stands.
		complain(o.config.Stderr, fmt.Errorf("the first failure was not saved: %w", err))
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
