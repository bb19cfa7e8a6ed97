package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl/save"
	"scansh/repl/screen"
)

func fileCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":load", syntax: "file", min: 1, max: 1, unsplit: true, run: (*Shell).load,
			summary: "Run a script.",
			example: "SET a 1\n:save demo.redis\nFLUSHALL\n:load demo.redis",
		},
		{
			name: ":save", syntax: "file", min: 1, max: 1, unsplit: true, embeddedOnly: true, run: (*Shell).save,
			summary: "Write every database as a script that redis-cli can also run.",
			example: "SET a 1\n:save demo.redis",
		},
	}
}

const maxLoadDepth = 16

// Load runs a script before anything else. It prints only errors, and stops at the first.
func (s *Shell) Load(ctx context.Context, path string) error {
	return s.runFile(ctx, source{file: path, quiet: true, stopOnError: true})
}

func (s *Shell) load(ctx context.Context, r request) error {
	path, err := r.path()
	if err != nil {
		return err
	}
	from := s.inFile(path)
	if from.depth++; from.depth > maxLoadDepth {
		_ = s.fail(nil, fmt.Sprintf("ERR :load is nested more than %d deep. Does a file load itself?", maxLoadDepth))
		return ErrStopped
	}
	if s.terminal != nil && s.showsProse() && from.writes == nil && !s.echo {
		from.writes = new(int)
		defer s.countHiddenWrites(from.writes)
	}
	return s.runFile(ctx, from)
}

// writesShown is how many replies to writes a :load prints at the prompt. A seed file has millions.
const writesShown = 10

// hidesReply counts a write that succeeded, and reports whether it is one too many to print.
func (from *source) hidesReply(words [][]byte) bool {
	if command := commands.Lookup(words[0]); command == nil || command.Flags&commands.Write == 0 {
		return false
	}
	*from.writes++
	return *from.writes > writesShown
}

func (s *Shell) countHiddenWrites(writes *int) {
	if hidden := *writes - writesShown; hidden > 0 {
		s.out.WriteString(s.painter.Wrap("", s.painter.Faint.Paint("(and "+screen.Count(hidden, "more write")+", with no reply shown)")))
	}
}

func (s *Shell) runFile(ctx context.Context, from source) error {
	file, err := os.Open(from.file)
	if err != nil {
		return mistakef("cannot read %s: %v", from.file, withoutPath(err))
	}
	defer func() { _ = file.Close() }()
	// A quit ends only its own file: whoever loaded it wants the data, which would go with the shell.
	if err := s.runFrom(ctx, from, file); !errors.Is(err, ErrQuit) {
		return err
	}
	return nil
}

func (s *Shell) save(ctx context.Context, r request) error {
	path, err := r.path()
	if err != nil {
		return err
	}
	if s.own != nil { // It could replace a file of the user's own keys.
		return mistake("these keys are a lesson's. Type :lesson quit or :present quit first")
	}
	s.engine.Begin()
	keys, err := save.File(ctx, path, s.engine)
	switch {
	case ctx.Err() != nil && err != nil:
		return ctx.Err()
	case err != nil:
		return mistakef("cannot save to %s: %v", path, withoutPath(err))
	}
	return s.confirm("Saved " + screen.Count(keys, "key") + " to " + screen.Spell(argv.Words(path)) + ".")
}

// path reads a request's argument as one file name, quoted the way a shell would have it.
func (r request) path() (string, error) {
	if r.text == "" {
		return string(r.args[0]), nil
	}
	text := r.text
	if runtime.GOOS == "windows" {
		text = filepath.ToSlash(text) // or the backslashes would be taken for escapes
	}
	parser := shellwords.NewParser()
	parser.SetExcludeSeparators(';', '&', '|', '<', '>', '(', ')', '`')
	words, err := parser.Parse(text)
	if err != nil || len(words) != 1 {
		return "", mistakef(`%s takes one file name. Put it in double quotes if it has a space or an apostrophe`, r.name)
	}
	return expandHome(words[0])
}

// expandHome runs after splitting, so a home directory with a space in it stays whole.
func expandHome(path string) (string, error) {
	for _, prefix := range []string{"~/", "$HOME/"} {
		if rest, found := strings.CutPrefix(path, prefix); found {
			home, err := os.UserHomeDir()
			if err != nil {
				return "", mistake(err.Error())
			}
			return filepath.Join(home, rest), nil
		}
	}
	return path, nil
}
