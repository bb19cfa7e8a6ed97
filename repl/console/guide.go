package console

import (
	"bytes"

	"scansh/highlight"
	"scansh/repl/console/term"
)

// This file holds what an open lesson or presentation changes at the prompt.

func (c *console) guideTakesEnter() bool { return c.shell.Guide != nil && c.shell.Guide.TakesEnter() }

// clicks returns the line that each key of a clicker stands for, if one is obeyed now.
func (c *console) clicks() map[term.Key]string {
	if c.shell.Guide == nil {
		return nil
	}
	forward, back := c.shell.Guide.Clicker()
	if forward == "" {
		return nil
	}
	return map[term.Key]string{
		term.KeyPageDown: forward, term.KeyRight: forward, term.KeyDown: forward,
		term.KeyPageUp: back, term.KeyLeft: back, term.KeyUp: back,
	}
}

// isAnswer reports whether text will be taken as plain words, and not as a command.
func (c *console) isAnswer(text []byte) bool {
	return c.shell.Guide != nil && !bytes.Equal(c.shell.Guide.Interpret(c.shell, text), text)
}

func (c *console) paint(text []byte) []highlight.Span {
	if c.isAnswer(text) {
		return nil
	}
	return c.shell.Assistant().Paint(text)
}

func (c *console) hint(text []byte) string {
	if c.isAnswer(text) {
		return ""
	}
	return c.shell.Assistant().Hint(text)
}
