package term

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"scansh/highlight"

	"github.com/mattn/go-shellwords"
)

// HasPager reports whether there is any point in collecting text for Page.
func (t *Terminal) HasPager() bool { return !t.plain && os.Getenv("PAGER") != "" }

// Page shows text, through $PAGER if it is taller than the screen. If the pager fails, the text is
// printed after all and the error says why.
func (t *Terminal) Page(text []byte) error {
	var err error
	if !t.fits(text) {
		if err = t.runPager(os.Getenv("PAGER"), text); err == nil {
			return nil
		}
		err = fmt.Errorf("PAGER: %w", err)
	}
	_, writeErr := t.out.Write(text)
	return errors.Join(err, writeErr)
}

// fits reports whether text leaves a row of the screen for the prompt.
func (t *Terminal) fits(text []byte) bool {
	width, height := t.Size()
	if len(text) < height {
		return true
	}
	for line := range bytes.Lines(text) {
		columns := highlight.Width(string(line))
		if height -= max(1, (columns+width-1)/width); height < 1 {
			return false
		}
	}
	return true
}

func (t *Terminal) runPager(commandLine string, text []byte) error {
	parser := shellwords.NewParser()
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

	t.input.source.pause()
	defer t.input.source.resume()
	t.setRaw(false)
	defer t.setRaw(true)
	err = pager.Run()
	if pager.ProcessState != nil && !pager.ProcessState.Exited() { // Ctrl-C ended it
		return nil
	}
	return err
}
