package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"scansh/commands/redact"
	"scansh/highlight"
)

// complain reports what ends the run. A URL that was given in place of a file keeps its credentials to itself.
func complain(stderr io.Writer, err error) {
	message := redact.Message(err.Error(), nil)
	fmt.Fprintln(stderr, "scansh:", highlight.Text([]byte(message)))
}

// withoutValue rewords the parser's errors that quote what was typed, which may be a misplaced password.
func withoutValue(err error) error {
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("wrong value for %s: %w", flagName(e.GetFlag()), e.Unwrap())
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok && e.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("unknown flag: -%.1s", e.GetSpecifiedShortnames())
	} else if ok && isRedisCLIMode(e.GetSpecifiedName()) {
		return leftToRedisCLI("--" + e.GetSpecifiedName())
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		_, meaning := pflag.UnquoteUsage(e.GetFlag())
		return fmt.Errorf("%s needs a value: %s", flagName(e.GetFlag()), meaning)
	}
	if _, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return errors.New("a flag is one or two dashes and then its name")
	}
	return err
}

func flagName(flag *pflag.Flag) string {
	if flag.Shorthand != "" {
		return "-" + flag.Shorthand
	}
	return "--" + flag.Name
}
