package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/pflag"

	"scansh/commands/argv"
	"scansh/repl/session"
)

// Path reads the arguments of an Unsplit command as one file name, quoted as a shell would have it.
func (c *Call) Path() (string, error) {
	path, err := c.takePath()
	if err == nil && len(c.Args) > 0 {
		err = c.notOnePath()
	}
	return path, err
}

// TakePath removes any options and then a file name from the arguments of an Unsplit command.
// Only the file name follows a shell's quoting. The other words are split as Redis's are.
func (c *Call) TakePath(options *pflag.FlagSet) (string, error) {
	words, _ := argv.Split([]byte(c.text)) // The file name may look malformed by those rules.
	if c.text != "" {
		c.Args = argv.Values(words)
	}
	if _, err := c.TakeOptions(options); err != nil {
		return "", err
	}
	if len(c.Args) == 0 {
		return "", c.Usage()
	}
	if c.text != "" {
		c.text = c.text[words[len(words)-len(c.Args)].Start:]
	}
	return c.takePath()
}

func (c *Call) takePath() (string, error) {
	if c.text == "" {
		path := string(c.Args[0])
		c.Args = c.Args[1:]
		return path, nil
	}
	path, rest, ok := cutShellWord(c.text)
	words, err := argv.Split([]byte(rest))
	if !ok || err != nil {
		return "", c.notOnePath()
	}
	c.Args, c.text = argv.Values(words), ""
	return ExpandHome(path)
}

// cutShellWord returns the first word of text as a shell would read it, and the text after that.
func cutShellWord(text string) (word, rest string, ok bool) {
	const longestPath = 8192
	for end := 1; end <= min(len(text), longestPath); end++ {
		if end < len(text) && text[end] != ' ' && text[end] != '\t' {
			continue
		}
		start := text[:end]
		if runtime.GOOS == "windows" {
			start = filepath.ToSlash(start) // or the backslashes would be taken for escapes
		}
		parser := shellwords.NewParser()
		parser.SetExcludeSeparators(';', '&', '|', '<', '>', '(', ')', '`')
		if words, err := parser.Parse(start); err == nil && len(words) == 1 {
			return words[0], text[end:], true
		}
	}
	return "", "", false
}

func (c *Call) notOnePath() error {
	return session.Mistakef("%s takes one file name. Put it in double quotes if it has a space or an apostrophe", c.Command.Name)
}

// ExpandHome fills in a leading ~/ or $HOME/. It runs after splitting, so a home directory with a space in it stays whole.
func ExpandHome(path string) (string, error) {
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
