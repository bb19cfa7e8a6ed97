// Package cli reads the command line and sets the shell to the job that it asks for.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl"
)

// The exit statuses.
const (
	statusOK          = 0
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// Run is the whole program. It returns the exit status.
func Run(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	o, err := parse(args)
	switch {
	case err != nil:
		complain(stderr, fmt.Errorf("%w. See scansh --help", withoutValue(err)))
		return statusUsage
	case o.help:
		return printAll(stdout, stderr, o.usage())
	case o.version:
		return printAll(stdout, stderr, "scansh "+version+"\n")
	}
	o.chooseOutput(stdout, stderr)
	shell := repl.New(o.config)
	interactive := !o.isOneJob() && isTerminal(stdin)
	err = o.runJobs(shell, stdin, interactive)
	if err == nil && interactive {
		err = shell.Interact(context.Background())
	}
	if errors.Is(err, repl.ErrQuit) {
		err = nil
	}
	switch err = cmp.Or(err, shell.Flush()); {
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	case errors.Is(err, repl.ErrStopped):
		return statusFailed
	case err != nil:
		complain(stderr, err)
		return statusFailed
	case shell.Failed() && !interactive:
		return statusFailed
	}
	return statusOK
}

// isOneJob reports whether the command line names the work, and not a prompt or a script.
func (o *options) isOneJob() bool { return len(o.command) > 0 || o.pipe || o.scan }

// wantsData reports whether that work is about keys, which a redis-cli user expects to be a server's.
func (o *options) wantsData() bool {
	isAbout := func(topic string) bool { return len(o.command) > 0 && commands.Is(o.command[0], topic) }
	return o.isOneJob() && !slices.ContainsFunc([]string{"HELP", ":HELP", ":LESSON", ":MATCH"}, isAbout)
}

// runJobs does all the work that Ctrl-C should end, which is everything but the prompt.
func (o *options) runJobs(shell *repl.Shell, stdin io.Reader, interactive bool) error {
	if o.server.askpass {
		if err := o.askPassword(stdin); err != nil {
			return err
		}
	}
	if o.lastFromStdin {
		if err := o.readLastArgument(stdin); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends even a command that cannot be stopped.

	if o.isConnected() {
		o.remote.RESP3 = o.config.RESP3
		if err := shell.Connect(ctx, o.remote); err != nil {
			return err
		}
	}
	if err := o.prepare(ctx, shell); err != nil {
		return err
	}
	if err := o.startTeaching(ctx, shell); err != nil || interactive {
		return err
	}
	if o.wantsData() && len(o.load) == 0 && !o.isConnected() {
		fmt.Fprintln(o.config.Stderr, "scansh: running on a temporary keyspace; use --load FILE for data, or -u URL for a real server")
	}
	switch {
	case o.scan:
		return shell.PrintKeys(ctx, o.query)
	case o.pipe:
		return shell.Pipe(ctx, "stdin", stdin)
	case len(o.command) == 0:
		return shell.RunScript(ctx, "stdin", stdin)
	}
	return shell.RunCommand(ctx, o.command, o.times)
}

// prepare runs the --load files. Each of them, and what follows, starts in the database that -n names.
func (o *options) prepare(ctx context.Context, shell *repl.Shell) error {
	selectDB := func() error {
		if !o.flags.Changed("db") && o.db == 0 {
			return nil
		}
		return shell.Select(ctx, o.db)
	}
	for _, path := range o.load {
		if err := selectDB(); err != nil {
			return err
		}
		if err := shell.Load(ctx, path); err != nil {
			return err
		}
	}
	return selectDB()
}

func (o *options) startTeaching(ctx context.Context, shell *repl.Shell) error {
	switch {
	case o.lesson != nil:
		return shell.StartLesson(ctx, *o.lesson)
	case o.talk != nil:
		return shell.Present(ctx, *o.talk)
	}
	return nil
}

func (o *options) readLastArgument(stdin io.Reader) error {
	value, err := io.ReadAll(io.LimitReader(stdin, argv.MaxLength+1))
	if err != nil {
		return fmt.Errorf("-x: %w", err)
	}
	if len(value) > argv.MaxLength {
		return errors.New("-x: standard input is longer than the limit for a value, 512 MiB")
	}
	o.command = append(o.command, value)
	return nil
}

func printAll(stdout, stderr io.Writer, text string) (status int) {
	if _, err := io.WriteString(stdout, text); err != nil {
		complain(stderr, err)
		return statusFailed
	}
	return statusOK
}
