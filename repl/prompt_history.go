package repl

import (
	"strconv"

	"scansh/commands/argv"
	"scansh/history"
	"scansh/repl/screen"
)

// memory is the prompt's link to the history file.
type memory struct {
	file    *history.File // nil if it cannot be used
	unsaved []string
	last    string
}

// recall loads the lines of earlier runs.
func (c *console) recall() {
	file, lines, err := history.Open()
	if err != nil {
		c.giveUpHistory(err)
		return
	}
	c.memory.file = file
	for _, line := range lines {
		c.terminal.Remember(line)
		c.memory.last = line
	}
}

// remember keeps a line for Up and Ctrl-R, unless it holds a password. Only a known command goes on
// to the file: anything else may be a password that was typed in the wrong place.
func (c *console) remember(line *argv.Line) {
	if _, hadSecret := history.Mask(line.Words); hadSecret || len(line.Words) == 0 {
		return
	}
	text := string(line.Text)
	if !history.Storable(text) {
		if text = screen.Spell(line.Words); line.Repeat > 1 {
			text = strconv.Itoa(line.Repeat) + " " + text
		}
	}
	c.terminal.Remember(text)
	if text != c.memory.last && c.assistant().Knows(line.Words[0]) {
		c.memory.unsaved, c.memory.last = append(c.memory.unsaved, text), text
	}
}

func (c *console) saveHistory() {
	if c.memory.file != nil {
		if err := c.memory.file.Append(c.memory.unsaved...); err != nil {
			c.giveUpHistory(err)
		}
	}
	c.memory.unsaved = nil
}

func (c *console) giveUpHistory(err error) {
	c.memory.file = nil
	c.log("history will not be saved: " + err.Error())
}
