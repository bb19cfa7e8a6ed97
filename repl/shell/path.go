package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"scansh/commands/argv"
	"scansh/repl/session"
)

// SplitAsPaths splits the text of an Unsplit command into arguments, as a shell would.
func (c *Call) SplitAsPaths() error {
	if c.text == "" {
		return nil
	}
	text := c.text
	if runtime.GOOS == "windows" {
		text = filepath.ToSlash(text) // or the backslashes would be taken for escapes
	}
	parser := shellwords.NewParser()
	parser.SetExcludeSeparators(';', '&', '|', '<', '>', '(', ')', '`')
	words, err := parser.Parse(text)
	if err != nil {
		return c.notOnePath()
	}
	for i := range words {
		if words[i], err = expandHome(words[i]); err != nil {
			return err
		}
	}
	c.Args, c.text = argv.Words(words...), ""
	return nil
}

// Path reads the arguments of an Unsplit command as one file name.
func (c *Call) Path() (string, error) {
	if err := c.SplitAsPaths(); err != nil {
		return "", err
	}
	if len(c.Args) != 1 {
		return "", c.notOnePath()
	}
	return string(c.Args[0]), nil
}

func (c *Call) notOnePath() error {
	return session.Mistakef("%s takes one file name. Put it in double quotes if it has a space or an apostrophe", c.Command.Name)
}

// expandHome runs after splitting, so a home directory with a space in it stays whole.
func expandHome(path string) (string, error) {
	for _, prefix := range []string{"~/", "$HOME/"} {
		if rest, found := strings.CutPrefix(path, prefix); found {
			home, err := os.UserHomeDir()
			if err != nil {
				return "", session.Mistake(err.Error())
			}
			return filepath.Join(home, rest), nil
		}
	}
	return path, nil
}
