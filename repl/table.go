package repl

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"scansh/commands/argv"
	"scansh/repl/screen"
)

// A shellCommand is one of the shell's own commands, which start with a colon.
type shellCommand struct {
	name     string
	syntax   string // the arguments, in the notation of package grammar
	min, max int    // how many arguments it takes
	summary  string
	example  string // lines that run without error on an empty keyspace

	embeddedOnly bool // it reaches inside the engine
	unsplit      bool // its argument does not follow Redis's quoting, so it reads the text itself

	run func(*Shell, context.Context, request) error
}

// unlimited is the max of a command that takes any number of arguments.
const unlimited = 1 << 30

// A request is one use of a shell command.
type request struct {
	*shellCommand
	args [][]byte // without the name
	text string   // all after the name, as written; empty if the words came already split
}

// shellCommands returns the table of shell commands, in the order that help lists them.
func shellCommands() []shellCommand {
	shellTable.Do(func() {
		shellTable.entries = slices.Concat(stepCommands(), inspectCommands(), labCommands(), repeatCommands(), fileCommands(),
			teachingCommands(), helpCommands())
	})
	return shellTable.entries
}

// shellTable is filled on first use. Its handlers lead back to it, so it can have no initialiser.
var shellTable struct {
	sync.Once
	entries []shellCommand
}

func findShellCommand(name []byte) *shellCommand {
	table := shellCommands()
	if i := slices.IndexFunc(table, func(c shellCommand) bool { return strings.EqualFold(c.name, string(name)) }); i >= 0 {
		return &table[i]
	}
	return nil
}

func teachingCommands() []shellCommand { return slices.Concat(lessonCommands(), presentCommands()) }

func isAmong(table []shellCommand, name string) bool {
	return slices.ContainsFunc(table, func(c shellCommand) bool { return strings.EqualFold(c.name, name) })
}

func (s *Shell) runShellCommand(ctx context.Context, line *argv.Line) error {
	err := s.dispatch(ctx, line)
	if m, ok := errors.AsType[mistake](err); ok {
		return s.fail(line.Words, "ERR "+string(m))
	}
	return err
}

func (s *Shell) dispatch(ctx context.Context, line *argv.Line) error {
	r := request{shellCommand: findShellCommand(line.Words[0]), args: line.Words[1:]}
	if r.shellCommand == nil {
		return mistakef("unknown shell command %s. HELP @shell lists them", screen.Spell(line.Words[:1]))
	}
	if r.unsplit {
		_, text, _ := strings.Cut(string(line.Text), string(line.Words[0]))
		if r.text = strings.TrimSpace(text); r.text != "" {
			r.args = [][]byte{[]byte(r.text)}
		}
	}
	switch {
	case r.embeddedOnly && s.engine == nil:
		return mistakef("%s needs the embedded engine: it cannot be done or known from outside a real server", r.name)
	case len(r.args) < r.min || len(r.args) > r.max:
		return r.usage()
	}
	return r.run(s, ctx, r)
}

// usage is the answer to arguments that make no sense.
func (c *shellCommand) usage() error {
	if c.syntax == "" {
		return mistakef("%s takes no arguments", c.name)
	}
	lines := strings.Split(c.example, "\n")
	example := lines[slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, c.name+" ") })]
	return mistakef("type %s %s, as in %s", c.name, c.syntax, example)
}

// positive reads argument i as a count, which is 1 if it is left out.
func (r request) positive(i int) (int, error) {
	if i >= len(r.args) {
		return 1, nil
	}
	n, err := strconv.Atoi(string(r.args[i]))
	if err != nil || n < 1 {
		return 0, r.usage()
	}
	return n, nil
}

// afterKeyword returns an unsplit request without its first word.
func (r request) afterKeyword() request {
	if words := strings.Fields(r.phrase()); r.text == "" && len(r.args) > 1 {
		r.args = r.args[1:]
	} else {
		r.text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(r.phrase()), words[0]))
	}
	return r
}

// keyword returns the first argument in lower case, or "" if there is none.
func (r request) keyword() string {
	if len(r.args) == 0 {
		return ""
	}
	return strings.ToLower(string(r.args[0]))
}

// phrase returns all of a request's arguments as one text.
func (r request) phrase() string {
	texts := make([]string, len(r.args))
	for i, arg := range r.args {
		texts[i] = string(arg)
	}
	return strings.Join(texts, " ")
}
