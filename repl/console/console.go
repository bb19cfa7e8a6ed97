// Package console is the shell's front in a terminal. It reads what someone types or pastes, keeps the
// history, and shows the live view.
package console

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/console/term"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A console is a prompt and the terminal that it reads from.
type console struct {
	*term.Terminal
	prompt  shell.Prompt
	history recorder
	pasting bool
}

// Run runs the prompt until the user leaves.
func Run(ctx context.Context, s *shell.Shell) error {
	terminal, err := term.Open(os.Stdin, os.Stdout, s.Out.Painter.Palette)
	if err != nil {
		return err
	}
	defer terminal.Close()
	c := &console{Terminal: terminal, history: recorder{terminal: terminal, out: s.Out}}
	c.prompt = shell.Prompt{Shell: s, Front: c}
	c.fitScreen()
	if s.Guide == nil {
		terminal.Print(c.prompt.Banner())
	}
	c.history.load()
	for err == nil {
		err = c.turn(ctx)
	}
	return err
}

// turn reads and runs one line or paste. It returns an error only to end the shell.
func (c *console) turn(ctx context.Context) error {
	p := &c.prompt
	if err := p.Out.Flush(); err != nil {
		return err
	}
	p.Assistant().LearnFromServer()
	input, err := c.ReadLine(term.Prompt{
		Label: p.Label(), Start: p.Unsent, Default: []byte(p.OnEnter()), Shortcuts: slices.Collect(maps.Keys(c.clicks())),
		Paint: p.Paint, Hint: p.Hint, Complete: p.Assistant().Complete, Unfinished: p.IsUnfinished,
	})
	if errors.Is(err, io.EOF) {
		return shell.ErrQuit
	}
	p.Unsent = nil
	if err == nil {
		err = c.run(ctx, input)
	}
	switch {
	case errors.Is(err, shell.ErrQuit):
		return err
	case err == nil, errors.Is(err, term.ErrInterrupted), errors.Is(err, session.ErrStopped):
	default:
		p.Out.Log(err.Error())
	}
	return nil
}

// run runs one input, which Ctrl-C may stop.
func (c *console) run(ctx context.Context, input term.Input) error {
	c.fitScreen()
	c.pasting = input.Pasted
	defer c.history.save()
	defer c.prompt.Assistant().Forget()
	ctx, done := c.Interruptible(ctx)
	defer done()
	s := c.prompt.With(c.prompt.Out.AtPrompt(c, ctx.Done()))
	if input.Shortcut != "" {
		return s.RunWords(ctx, argv.Words(strings.Fields(c.clicks()[input.Shortcut])...), 1)
	}
	return c.prompt.Enter(ctx, s, shell.Input{Text: input.Text, Pasted: input.Pasted, Hurried: input.Hurried})
}

func (c *console) fitScreen() {
	width, _ := c.Size()
	c.prompt.Out.SetWidth(width)
}

// clicks returns the line that each key of a clicker stands for, if one is obeyed now.
func (c *console) clicks() map[term.Key]string {
	if c.prompt.Guide == nil {
		return nil
	}
	forward, back := c.prompt.Guide.Clicker()
	if forward == "" {
		return nil
	}
	return map[term.Key]string{
		term.KeyPageDown: forward, term.KeyRight: forward, term.KeyDown: forward,
		term.KeyPageUp: back, term.KeyLeft: back, term.KeyUp: back,
	}
}

// Echo implements shell.Front.
func (c *console) Echo(text []byte) {
	c.Terminal.Echo(term.Prompt{Label: c.prompt.Label(), Paint: c.prompt.Assistant().Paint}, text)
}

// Remember implements shell.Front.
func (c *console) Remember(line *argv.Line, lasting bool) {
	c.history.add(line, lasting)
	if !c.pasting { // The command may never end. A paste is saved in one go.
		c.history.save()
	}
}
