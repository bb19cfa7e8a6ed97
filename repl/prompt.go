package repl

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strconv"

	"scansh/commands/argv"
	"scansh/repl/screen"
	"scansh/repl/term"
)

// A console is a shell with someone at its terminal.
type console struct {
	*Shell
	memory memory
	unsent []byte // the end of a paste, which waits on the next line

	askedServer bool // for its commands
}

// Interact runs the prompt until the user leaves.
func (s *Shell) Interact(ctx context.Context) error {
	terminal, err := term.Open(os.Stdin, os.Stdout, s.painter.Palette)
	if err != nil {
		return err
	}
	defer terminal.Close()
	c := &console{Shell: s}
	s.terminal = terminal
	c.fitScreen()
	if s.study == nil && s.talk == nil {
		terminal.Print(c.banner())
	}
	c.recall()
	for err == nil {
		err = c.turn(ctx)
	}
	return err
}

func (c *console) banner() string {
	if c.server != nil {
		return c.server.banner()
	}
	p := &c.painter
	return p.Wrap("", p.Strong.Paint("scansh")+" · an embedded Redis keyspace, which lasts until you quit") +
		p.Wrap("", "Type "+p.Command.Paint(":for 1..20 SET key:{i} x")+", then "+p.Command.Paint("SCAN 0 COUNT 5")+
			", then Enter for each page.") +
		p.Wrap("", p.Command.Paint(":lesson")+" teaches SCAN. "+p.Command.Paint("HELP")+" shows more. Tab completes. Ctrl-D quits.")
}

func (c *console) fitScreen() {
	width, _ := c.terminal.Size()
	c.setWidth(width)
}

// turn reads and runs one line or paste. It returns an error only to end the shell.
func (c *console) turn(ctx context.Context) error {
	if err := c.Flush(); err != nil {
		return err
	}
	input, err := c.terminal.ReadLine(c.prompt())
	if errors.Is(err, io.EOF) {
		return ErrQuit
	}
	if c.unsent = nil; err == nil {
		c.fitScreen()
		ctx, done := c.terminal.Interruptible(ctx)
		c.interrupt = ctx.Done()
		err = c.runInput(ctx, input)
		done()
		c.assistant().Forget()
		c.saveHistory()
	}
	switch {
	case errors.Is(err, ErrQuit):
		return err
	case errors.Is(err, context.Canceled):
		c.log("interrupted")
	case err != nil && !errors.Is(err, term.ErrInterrupted) && !errors.Is(err, ErrStopped):
		c.log(err.Error())
	}
	return nil
}

func (c *console) prompt() term.Prompt {
	assistant := c.assistant()
	if c.server != nil && !c.askedServer { // Not at the start, where a lesson may stand in its place.
		c.askedServer = true
		assistant.LearnFromServer()
	}
	return term.Prompt{
		Label:      c.label(),
		Start:      c.unsent,
		Default:    []byte(c.onEnter()),
		Paint:      assistant.Paint,
		Hint:       assistant.Hint,
		Complete:   assistant.Complete,
		Unfinished: hasOpenQuote,
	}
}

// onEnter returns the line that Enter alone stands for.
func (c *console) onEnter() string {
	if c.leadsOn() != nil { // It moves a lesson or a presentation on.
		return ""
	}
	if w, err := c.openWalk(); err == nil && w.IsBetweenNodes() {
		return ":next"
	}
	return screen.Spell(c.nextCall())
}

func (c *console) label() string {
	label := "scansh"
	if c.server != nil {
		label = c.server.label()
	}
	if db := c.backend.DB(); db != 0 {
		label += "[" + strconv.Itoa(db) + "]"
	}
	if c.backend.InTransaction() {
		label += "(TX)"
	}
	return label + "> "
}

func hasOpenQuote(text []byte) bool {
	var batch argv.Batch
	return isOpenQuote(newReader(bytes.NewReader(text)).Read(&batch))
}

func isOpenQuote(err error) bool {
	syntax, ok := errors.AsType[*argv.SyntaxError](err)
	return ok && syntax.Cause == argv.OpenQuote
}
