package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"scansh/repl/session"
)

// Path reads the argument of an Unsplit command as one file name, quoted as a shell would have it.
func (c *Call) Path() (string, error) {
	if c.text == "" {
		return string(c.Args[0]), nil
	}
	text := c.text
	if runtime.GOOS == "windows" {
		text = filepath.ToSlash(text) // or the backslashes would be taken for escapes
	}
	parser := shellwords.NewParser()
	parser.SetExcludeSeparators(';', '&', '|', '<', '>', '(', ')', '`')
	words, err := parser.Parse(text)
	if err != nil || len(words) != 1 {
		return "", session.Mistakef("%s takes one file name. Put it in double quotes if it has a space or an apostrophe", c.Command.Name)
	}
	return expandHome(words[0])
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
