package term

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"scansh/highlight"
)

// HasPager reports whether there is any point in collecting text for Page.
func (t *Terminal) HasPager() bool {
	return os.Getenv("PAGER") != "" && !t.redirected && !t.isIn(plain)
}

// Page shows text, through $PAGER if it is taller than the screen. If the pager fails, the text is
// printed after all and the error says why.
func (t *Terminal) Page(text []byte) error {
	if t.fits(text) {
		_, err := t.out.Write(text)
		return err
	}
	if err := t.runPager(os.Getenv("PAGER"), text); err != nil {
		t.write(string(text))
		return fmt.Errorf("PAGER: %w", err)
	}
	return nil
}

// fits reports whether text leaves a row of the screen for the prompt.
func (t *Terminal) fits(text []byte) bool {
	width, height := t.Size()
	if len(text) < height {
		return true
	}
	for line := range bytes.Lines(text) {
		columns := highlight.Width(string(line))
		height -= max(1, (columns+width-1)/width)
		if height < 1 {
			return false
		}
	}
	return true
}

func (t *Terminal) runPager(commandLine string, text []byte) error {
	parser := shellwords.NewParser()
	if runtime.GOOS == "windows" { // There a backslash is part of a path, and escapes nothing.
		commandLine = strings.ReplaceAll(commandLine, `\`, `\\`)
	}
	words, err := parser.Parse(commandLine)
	if err != nil {
		return err
	}
	if len(words) == 0 || parser.Position >= 0 { // it stopped at | ; & < or >
		return fmt.Errorf("%q is not one program with its arguments", commandLine)
	}
	pager := exec.Command(words[0], words[1:]...)
	pager.Stdin, pager.Stdout, pager.Stderr = bytes.NewReader(text), t.out, os.Stderr
	// Unless the user has a LESS of their own: show colours, and leave the page on the screen.
	pager.Env = append([]string{"LESS=FRX"}, os.Environ()...)

	previous := t.setMode(released)
	defer t.setMode(previous)
	err = pager.Run()
	if pager.ProcessState != nil && wasInterrupted(pager.ProcessState) {
		return nil
	}
	return err
}
