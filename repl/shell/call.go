package shell

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"scansh/highlight"
	"scansh/repl/session"
)

// A Call is one use of a Command. Its session has the data, and the output to answer on.
type Call struct {
	*session.Session
	Command *Command
	Args    [][]byte // without the name
	Shell   *Shell   // for a command that runs lines of its own

	text string // for an Unsplit command, all after its name; empty if the words came already split
}

func (c *Call) setText(text string) {
	c.text = strings.TrimSpace(text)
	if c.text != "" {
		c.Args = [][]byte{[]byte(c.text)}
	}
}

// manyOptions matches a run of options in a syntax, which HELP has room to list and an error has not.
var manyOptions = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\[--[^]]*\](\.\.\.)? ){3,}`) })

// Usage is the answer to arguments that make no sense.
func (c *Call) Usage() error {
	command := c.Command
	if command.Syntax == "" {
		return session.Mistakef("%s takes no arguments", command.Name)
	}
	lines := strings.Split(command.Example, "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, command.Name+" ") })
	syntax := manyOptions().ReplaceAllString(command.Syntax, "[options] ")
	if i < 0 {
		return session.Mistakef("type %s %s", command.Name, syntax)
	}
	return session.Mistakef("type %s %s, as in %s", command.Name, syntax, lines[i])
}

// Count reads argument i as a positive number, which is 1 if it is left out.
func (c *Call) Count(i int) (int, error) {
	if i >= len(c.Args) {
		return 1, nil
	}
	n, err := strconv.Atoi(string(c.Args[i]))
	if err != nil || n < 1 {
		return 0, c.Usage()
	}
	return n, nil
}

// Keyword returns the first argument in lower case, or "" if there is none.
func (c *Call) Keyword() string {
	if len(c.Args) == 0 {
		return ""
	}
	return strings.ToLower(string(c.Args[0]))
}

// Phrase returns all the arguments as one text.
func (c *Call) Phrase() string { return string(bytes.Join(c.Args, []byte(" "))) }

// DropFirstWord removes the first word from the arguments of an Unsplit command, which has more.
func (c *Call) DropFirstWord() {
	if c.text == "" && len(c.Args) > 1 {
		c.Args = c.Args[1:]
		return
	}
	phrase := strings.TrimSpace(c.Phrase())
	c.setText(strings.TrimPrefix(phrase, strings.Fields(phrase)[0]))
}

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
		case option == nil && c.Shell.IsFlag != nil: // This is the command line.
			return false, session.Mistakef("%s has no option --%s. A flag of scansh's, such as --json, goes before %[1]s. If that word is data, put -- before it", c.Command.Name, highlight.Mention(name))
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
