package console

import (
	"strconv"

	"scansh/commands/argv"
	"scansh/history"
	"scansh/repl/console/term"
	"scansh/repl/output"
)

// A recorder keeps typed lines for Up and Ctrl-R, and in the history file.
type recorder struct {
	terminal *term.Terminal
	out      *output.Output
	file     *history.File // nil if it cannot be used
	unsaved  []string
	last     string
}

// load recalls the lines of earlier runs.
func (r *recorder) load() {
	file, lines, err := history.Open()
	if err != nil {
		r.giveUp(err)
		return
	}
	r.file = file
	for _, line := range lines {
		r.terminal.Remember(line)
		r.last = line
	}
}

// add keeps a line for recall and, if it is lasting, for the file.
func (r *recorder) add(line *argv.Line, lasting bool) {
	text := storableText(line)
	r.terminal.Remember(text)
	if text != r.last && lasting {
		r.unsaved = append(r.unsaved, text)
		r.last = text
	}
}

// storableText returns a line as it was typed or, if the file cannot hold that, spelled anew.
func storableText(line *argv.Line) string {
	switch {
	case len(line.Words) == 0, history.Storable(string(line.Text)):
		return string(line.Text)
	case line.Repeat > 1:
		return strconv.Itoa(line.Repeat) + " " + argv.Spell(line.Words)
	}
	return argv.Spell(line.Words)
}

func (r *recorder) save() {
	if r.file != nil {
		if err := r.file.Append(r.unsaved...); err != nil {
			r.giveUp(err)
		}
	}
	r.unsaved = nil
}

func (r *recorder) giveUp(err error) {
	r.file = nil
	r.out.Log("history will not be saved: " + err.Error())
}
