package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl"
	"scansh/repl/backend/remote"
	"scansh/repl/console"
	"scansh/repl/console/term"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A launcher sets a shell up as the options say, and gives it its work.
type launcher struct {
	*options
	stdin       io.Reader
	interactive bool // the work is a prompt
}

// run does all that the command line asks for.
func (l *launcher) run() error {
	if l.server.askpass {
		if err := l.askPassword(l.stdin); err != nil {
			return err
		}
	}
	if err := l.readCommand(l.stdin); err != nil {
		return err
	}
	ctx, stopListening := listenForSignals()
	defer stopListening()

	l.interactive = !l.isOneJob() && isTerminal(l.stdin)
	l.setTimeouts(l.interactive)
	if personIsThere() {
		l.config.Asker = askPerson
	}
	r, err := l.open(ctx)
	if err != nil {
		return err
	}
	r.Home.ReadOnly = l.readOnly && l.isConnected() // An embedded keyspace must take its --load first.
	err = l.prepare(ctx, r)
	r.Home.ReadOnly = l.readOnly
	switch {
	case err != nil:
	case l.interactive:
		stopListening() // The prompt has its own use for signals.
		err = console.Run(context.Background(), r.Shell)
	default:
		err = l.runJob(ctx, r)
	}
	if errors.Is(err, shell.ErrQuit) {
		err = nil
	}
	err = cmp.Or(err, r.Out.Flush())
	switch {
	case err != nil || l.interactive:
		return err
	case r.Home.Backend.InTransaction():
		return errors.New("MULTI has no EXEC, so the commands after it were not run")
	case r.Failed():
		return session.ErrStopped
	}
	return nil
}

// listenForSignals returns a context that Ctrl-C, SIGTERM and SIGHUP all end.
func listenForSignals() (ctx context.Context, stop func()) {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, cancel) // A second Ctrl-C ends even a command that cannot be stopped.
	finish := term.CatchTermination(cancel)
	return ctx, func() {
		finish()
		cancel()
	}
}

// open returns the shell, on the server that the flags name or else on the embedded engine.
func (l *launcher) open(ctx context.Context) (*repl.REPL, error) {
	if !l.isConnected() {
		return repl.New(l.config), nil
	}
	l.remote.RESP3 = l.config.RESP3
	client, err := remote.Dial(ctx, l.remote)
	if err != nil {
		return nil, err
	}
	return repl.On(client, l.config), nil
}

// prepare runs the --load files, and then starts any lesson. Each file, and what follows, starts in
// the database that -n names.
func (l *launcher) prepare(ctx context.Context, r *repl.REPL) error {
	selectDB := func() error {
		if !l.flags.Changed("db") && l.db == 0 {
			return nil
		}
		return r.Select(ctx, l.db)
	}
	for _, path := range l.load { // A server's connection is in that database already.
		if err := r.VetFile(path); err != nil {
			return err
		}
	}
	load, lenient := r.Load, l.interactive && !l.config.StopOnError
	if lenient {
		load = r.LoadForPrompt
	}
	for _, path := range l.load {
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
	case l.lesson != nil:
		return r.StartLesson(ctx, *l.lesson)
	case l.present != nil:
		return r.Present(ctx, *l.present)
	}
	return nil
}

// runJob does the work of a run that has no prompt.
func (l *launcher) runJob(ctx context.Context, r *repl.REPL) error {
	hasData := len(l.load) > 0 || l.isConnected()
	if !hasData && l.worksOnPattern(r.Commands) {
		return errNoData
	}
	if !hasData && l.wantsData(r.Commands) {
		fmt.Fprintln(l.config.Stderr, "scansh: running on a temporary keyspace; use --load FILE for data, or -u URL for a real server")
	}
	switch {
	case l.scan:
		return r.PrintKeys(ctx, &l.selection)
	case l.stats:
		return r.PrintStats(ctx, &l.selection, l.statsOptions)
	case l.pipe:
		return r.Pipe(ctx, "stdin", l.stdin)
	case len(l.command) == 0:
		return r.RunScript(ctx, "stdin", l.stdin)
	}
	commandLine := *r.Shell
	commandLine.IsFlag = l.isLetteredFlag
	return commandLine.RunWords(ctx, l.command, l.times)
}

// personIsThere reports whether a person has typed this command line.
func personIsThere() bool { return term.CanAsk() && os.Getenv("CI") == "" }

// patienceForAnswer is short, since a script that a person started may have been left to run.
const patienceForAnswer = 60 * time.Second

func askPerson(ctx context.Context, question string) (bool, error) {
	yes, err := term.Ask(ctx, question, patienceForAnswer)
	if errors.Is(err, term.ErrNoAnswer) {
		return false, fmt.Errorf("no answer in %.0f s, so nothing was run. --yes before the pattern skips the question", patienceForAnswer.Seconds())
	}
	return yes, err
}

// isOneJob reports whether the command line names the work, and not a prompt or a script.
func (o *options) isOneJob() bool { return len(o.command) > 0 || o.pipe || o.scan || o.stats }

// wantsData reports whether that work is about keys, which a redis-cli user expects to be a server's.
func (o *options) wantsData(table shell.Table) bool {
	if len(o.command) == 0 {
		return o.isOneJob()
	}
	command := table.Called(&argv.Line{Words: o.command})
	return command == nil || !command.NeedsNoData
}

var errNoData = errors.New("there are no keys to match. Give a server with -u URL, -h HOST or -p PORT, or data with --load FILE")

// worksOnPattern reports whether that work finds keys. Finding none would pass for a result.
func (o *options) worksOnPattern(table shell.Table) bool {
	if len(o.command) == 0 {
		return o.scan || o.stats
	}
	command := table.Find(o.command[0])
	return command != nil && command.OnPattern.Holds(o.command[1:]) || commands.Is(o.command[0], "KEYS")
}
