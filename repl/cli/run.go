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
	"time"

	"scansh/commands"
	"scansh/repl"
	"scansh/repl/session"
	"scansh/repl/shell"
	"scansh/repl/term"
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
	case o.starter != "":
		return printAll(stdout, stderr, o.starter)
	}
	o.chooseOutput(stdout, stderr)
	err = o.run(stdin)
	switch {
	case err == nil:
		return statusOK
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	case errors.Is(err, errNoData):
		complain(stderr, err)
		return statusUsage
	case !errors.Is(err, session.ErrStopped):
		complain(stderr, err)
	}
	return statusFailed
}

// run does all that the command line asks for.
func (o *options) run(stdin io.Reader) error {
	if o.exercise != "" {
		return o.runCheck()
	}
	if err := o.readInputs(stdin); err != nil {
		return err
	}
	ctx, stopListening := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stopListening()
	context.AfterFunc(ctx, stopListening) // A second Ctrl-C ends even a command that cannot be stopped.

	interactive := !o.isOneJob() && isTerminal(stdin)
	o.setTimeouts(interactive)
	r, err := o.open(ctx)
	if err != nil {
		return err
	}
	r.Home.ReadOnly = o.readOnly && o.isConnected() // An embedded keyspace must take its --load first.
	err = o.prepare(ctx, r, interactive)
	r.Home.ReadOnly = o.readOnly
	switch {
	case err != nil:
	case interactive:
		stopListening() // The prompt has its own use for Ctrl-C.
		err = r.Interact(context.Background())
	default:
		err = o.runJob(ctx, r, stdin)
	}
	if errors.Is(err, shell.ErrQuit) {
		err = nil
	}
	err = cmp.Or(err, r.Out.Flush())
	if err == nil && r.Failed() && !interactive {
		return session.ErrStopped
	}
	return err
}

// isOneJob reports whether the command line names the work, and not a prompt or a script.
func (o *options) isOneJob() bool { return len(o.command) > 0 || o.pipe || o.scan || o.stats }

// wantsData reports whether that work is about keys, which a redis-cli user expects to be a server's.
func (o *options) wantsData() bool {
	isAbout := func(topic string) bool { return len(o.command) > 0 && commands.Is(o.command[0], topic) }
	return o.isOneJob() && !slices.ContainsFunc([]string{"HELP", ":HELP", ":LESSON", ":MATCH"}, isAbout)
}

var errNoData = errors.New("there are no keys to match. Give a server with -u URL, -h HOST or -p PORT, or data with --load FILE")

// worksOnPattern reports whether that work finds keys. Finding none would pass for a result.
func (o *options) worksOnPattern(table shell.Table) bool {
	if len(o.command) == 0 {
		return o.scan || o.stats
	}
	words := slices.DeleteFunc(slices.Clone(o.command), shell.IsOption)
	savesSome := commands.Is(o.command[0], ":SAVE") && len(words) > 2
	command := table.Find(o.command[0])
	return command != nil && command.OnPattern || savesSome || commands.Is(o.command[0], "KEYS")
}

// readInputs reads what flags take from standard input.
func (o *options) readInputs(stdin io.Reader) error {
	if o.server.askpass {
		if err := o.askPassword(stdin); err != nil {
			return err
		}
	}
	return o.readCommand(stdin)
}

// open returns the shell, on the server that the flags name or else on the embedded engine.
func (o *options) open(ctx context.Context) (*repl.REPL, error) {
	if o.isConnected() {
		return repl.Connect(ctx, o.config, o.remote)
	}
	return repl.New(o.config), nil
}

// prepare runs the --load files, and then starts any lesson. Each file, and what follows, starts in
// the database that -n names.
func (o *options) prepare(ctx context.Context, r *repl.REPL, interactive bool) error {
	selectDB := func() error {
		if !o.flags.Changed("db") && o.db == 0 {
			return nil
		}
		return r.Select(ctx, o.db)
	}
	load, lenient := r.Load, interactive && !o.config.StopOnError
	if lenient {
		load = r.LoadForPrompt
	}
	for _, path := range o.load {
		if err := selectDB(); err != nil {
			return err
		}
		err := load(ctx, path)
		if lenient && errors.Is(err, shell.ErrSyntax) {
			r.Out.Log("nothing after that line was loaded")
			break
		}
		if err != nil {
			return err
		}
	}
	if err := selectDB(); err != nil {
		return err
	}
	switch {
	case o.lesson != nil:
		return r.StartLesson(ctx, *o.lesson)
	case o.present != nil:
		return r.Present(ctx, *o.present)
	}
	return nil
}

// runJob does the work of a run that has no prompt.
func (o *options) runJob(ctx context.Context, r *repl.REPL, stdin io.Reader) error {
	hasData := len(o.load) > 0 || o.isConnected()
	if !hasData && o.worksOnPattern(r.Commands) {
		return errNoData
	}
	if !hasData && o.wantsData() {
		fmt.Fprintln(o.config.Stderr, "scansh: running on a temporary keyspace; use --load FILE for data, or -u URL for a real server")
	}
	switch {
	case o.scan:
		return r.PrintKeys(ctx, &o.selection)
	case o.stats:
		return r.PrintStats(ctx, &o.selection, o.statsOptions)
	case o.pipe:
		return r.Pipe(ctx, "stdin", stdin)
	case len(o.command) == 0:
		return r.RunScript(ctx, "stdin", stdin)
	}
	if term.CanAsk() && os.Getenv("CI") == "" { // A person has typed this.
		r.Out = r.Out.WithAsker(askPerson)
	}
	return r.RunWords(ctx, o.command, o.times)
}

// askPerson gives up in time, since a script that a person started may have been left to run.
func askPerson(ctx context.Context, question string) (bool, error) {
	const patience = 60 * time.Second
	yes, err := term.Ask(ctx, question, patience)
	if errors.Is(err, term.ErrNoAnswer) {
		return false, fmt.Errorf("no answer in %.0f s, so nothing was run. --yes before the pattern skips the question", patience.Seconds())
	}
	return yes, err
}

func printAll(stdout, stderr io.Writer, text string) (status int) {
	if _, err := io.WriteString(stdout, text); err != nil {
		complain(stderr, err)
		return statusFailed
	}
	return statusOK
}
