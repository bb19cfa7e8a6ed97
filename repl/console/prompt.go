// Package console is the shell with someone at its terminal. It reads what they type or paste, keeps
// the history, and gives each line to the shell.
package console

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/console/term"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A console is a shell and the terminal that it reads from.
type console struct {
	shell    *shell.Shell
	terminal *term.Terminal
	history  recorder
	unsent   []byte // the end of a paste, which waits on the next line

	askedForCommands bool // the backend has been asked which commands it has
}

// Run runs the prompt until the user leaves.
func Run(ctx context.Context, s *shell.Shell) error {
	terminal, err := term.Open(os.Stdin, os.Stdout, s.Out.Painter.Palette)
	if err != nil {
		return err
	}
	defer terminal.Close()
	c := &console{shell: s, terminal: terminal, history: recorder{terminal: terminal, out: s.Out}}
	c.fitScreen()
	if s.Guide == nil {
		terminal.Print(c.banner())
	}
	c.history.load()
	for err == nil {
		err = c.turn(ctx)
	}
	return err
}

// turn reads and runs one line or paste. It returns an error only to end the shell.
func (c *console) turn(ctx context.Context) error {
	if err := c.shell.Out.Flush(); err != nil {
		return err
	}
	input, err := c.terminal.ReadLine(c.prompt())
	if errors.Is(err, io.EOF) {
		return shell.ErrQuit
	}
	c.unsent = nil
	if err == nil {
		err = c.run(ctx, input)
	}
	switch {
	case errors.Is(err, shell.ErrQuit):
		return err
	case err == nil, errors.Is(err, term.ErrInterrupted), errors.Is(err, session.ErrStopped):
	default:
		c.shell.Out.Log(err.Error())
	}
	return nil
}

// run runs one input, which Ctrl-C may stop.
func (c *console) run(ctx context.Context, input term.Input) error {
	c.fitScreen()
	ctx, done := c.terminal.Interruptible(ctx)
	s := c.shell.With(c.shell.Out.AtPrompt(c.terminal, ctx.Done()))
	var err error
	if input.Shortcut != "" {
		err = s.RunWords(ctx, argv.Words(strings.Fields(c.clicks()[input.Shortcut])...), 1)
	} else {
		err = c.runInput(ctx, s, input)
	}
	done()
	s.Assistant().Forget()
	c.history.save()
	return err
}

func (c *console) fitScreen() {
	width, _ := c.terminal.Size()
	c.shell.Out.SetWidth(width)
}

func (c *console) banner() string {
	p, about := &c.shell.Out.Painter, c.shell.Home.Backend.About()
	if !about.Lasting {
		return p.Wrap("", p.Strong.Paint("scansh")+" · an embedded Redis keyspace, which lasts until you quit") +
			p.Wrap("", "Type "+p.Command.Paint(":for 1..20 SET key:{i} x")+", then "+p.Command.Paint("SCAN 0 COUNT 5")+
				", then Enter for each page.") +
			p.Wrap("", p.Command.Paint(":lesson")+" teaches SCAN. "+p.Command.Paint("HELP")+" shows more. Tab completes. Ctrl-D quits.")
	}
	kind := "server"
	switch {
	case about.OneNode:
		kind = "cluster node"
	case about.Cluster:
		kind = "cluster"
	}
	software := highlight.Text([]byte(cmp.Or(about.Software, "version unknown")))
	advice := ""
	if about.Advice != "" {
		advice = p.Wrap(p.Note.Paint("note:")+" ", highlight.Text([]byte(about.Advice)))
	}
	return p.Wrap("", p.Strong.Paint("scansh")+" · connected to "+p.Warning.Paint("a REAL "+kind)+", "+software) + advice +
		p.Wrap("", "Type "+p.Command.Paint("SCAN 0")+", then Enter for each page. "+p.Command.Paint("HELP")+" shows more. Ctrl-D quits.")
}

func (c *console) prompt() term.Prompt {
	assistant := c.shell.Assistant()
	if !c.askedForCommands && c.shell.Workspace().Backend.About().OwnCommands {
		c.askedForCommands = true
		assistant.LearnFromServer()
	}
	return term.Prompt{
		Label:      c.label(),
		Start:      c.unsent,
		Default:    []byte(c.onEnter()),
		Shortcuts:  slices.Collect(maps.Keys(c.clicks())),
		Paint:      c.paint,
		Hint:       c.hint,
		Complete:   assistant.Complete,
		Unfinished: c.hasOpenQuote,
	}
}

// onEnter returns the line that Enter alone stands for.
func (c *console) onEnter() string {
	w, err := c.shell.Workspace().OpenWalk()
	switch {
	case err != nil, c.guideTakesEnter():
		return ""
	case w.IsBetweenNodes():
		return output.NextCommand
	}
	return argv.Spell(w.NextCall())
}

func (c *console) label() string {
	b := c.shell.Workspace().Backend
	about := b.About()
	label := cmp.Or(highlight.Text([]byte(about.Addr)), "scansh")
	if about.Role != "" {
		label = about.Role + " " + label
	}
	if about.Cluster && !about.OneNode {
		label = "cluster " + label
	}
	if c.shell.Workspace().ReadOnly {
		label += "(read-only)"
	}
	if b.DB() != 0 {
		label += "[" + strconv.Itoa(b.DB()) + "]"
	}
	if b.InTransaction() {
		label += "(TX)"
	}
	return label + "> "
}

func (c *console) hasOpenQuote(text []byte) bool {
	var batch argv.Batch
	return !c.isAnswer(text) && isOpenQuote(c.shell.Commands.NewReader(bytes.NewReader(text)).Read(&batch))
}

func isOpenQuote(err error) bool {
	syntax, ok := errors.AsType[*argv.SyntaxError](err)
	return ok && syntax.Cause == argv.OpenQuote
}
