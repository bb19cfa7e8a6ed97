package shell

import (
	"io"
	"strings"

	"github.com/spf13/pflag"

	"scansh/highlight"
	"scansh/repl/session"
)

// NewOptions returns an empty set of options, to fill and give to Call.TakeOptions.
func NewOptions() *pflag.FlagSet {
	options := pflag.NewFlagSet("", pflag.ContinueOnError)
	options.SetOutput(io.Discard)
	return options
}

// TakeOptions parses the options that the arguments start with, and removes them. Only a word with
// two dashes is an option, so a pattern may start with one. ended reports whether -- closed them.
func (c *Call) TakeOptions(options *pflag.FlagSet) (ended bool, err error) {
	var words []string
	for !ended && len(c.Args) > 0 && IsOption(c.Args[0]) {
		word, length := string(c.Args[0]), 1
		name, _, hasValue := strings.Cut(word[len("--"):], "=")
		option := options.Lookup(name)
		switch {
		case word == "--":
			ended = true
		case option == nil:
			return false, session.Mistakef("%s has no option --%s. HELP %[1]s lists them. If that word is data, put -- before it", c.Command.Name, highlight.Mention(name))
		case option.NoOptDefVal == "" && !hasValue:
			length = min(2, len(c.Args))
		}
		for _, arg := range c.Args[:length] {
			words = append(words, string(arg))
		}
		c.Args = c.Args[length:]
	}
	if err := options.Parse(words); err != nil {
		return false, session.Mistake(err.Error())
	}
	return ended, nil
}

// IsOption reports whether a word looks like an option of a : command.
func IsOption(word []byte) bool { return strings.HasPrefix(string(word), "--") }
