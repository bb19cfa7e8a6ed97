package repl

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// progress is a line on standard error that a long job keeps redrawing, if that is a terminal.
type progress struct {
	shell   *Shell
	due     time.Time
	columns int // that the line takes; 0 if it is not showing
}

// start begins a job. One that is soon over shows nothing.
func (p *progress) start() { p.due = time.Now().Add(500 * time.Millisecond) }

func (p *progress) isDue() bool { return !time.Now().Before(p.due) }

// draw first writes out the results so far, so that a slow scan does not sit on them.
func (p *progress) draw(text string) {
	p.due = time.Now().Add(100 * time.Millisecond)
	p.erase()
	_ = p.shell.out.Flush() // proceed will meet the same error
	if p.shell.config.ShowProgress {
		p.columns = utf8.RuneCountInString(text)
		fmt.Fprint(p.shell.config.Stderr, text)
	}
}

func (p *progress) erase() {
	if p.columns > 0 {
		fmt.Fprint(p.shell.config.Stderr, "\r"+strings.Repeat(" ", p.columns)+"\r")
		p.columns = 0
	}
}
