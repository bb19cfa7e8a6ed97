// Package cli reads the command line and sets the shell to the job that it asks for.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"scansh/repl/session"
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
	if o.exercise != "" {
		err = o.runCheck()
	} else {
		err = (&launcher{options: o, stdin: stdin}).run()
	}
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

func printAll(stdout, stderr io.Writer, text string) (status int) {
	if _, err := io.WriteString(stdout, text); err != nil {
		complain(stderr, err)
		return statusFailed
	}
	return statusOK
}
