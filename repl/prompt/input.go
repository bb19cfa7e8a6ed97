package prompt

import (
	"bytes"
	"context"
	"errors"
	"io"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/repl/shell"
	"scansh/repl/term"
)

// runInput runs a typed line, or the whole lines of a paste, by the rules for a script.
func (c *console) runInput(ctx context.Context, s *shell.Shell, input term.Input) error {
	whole := input.Text
	switch {
	case input.Pasted:
		whole = whole[:bytes.LastIndexByte(whole, '\n')+1]
	case c.guideTakesEnter() && len(bytes.TrimSpace(whole)) == 0:
		return s.Guide.Next(ctx, s)
	case s.Guide != nil:
		input.Text = s.Guide.Interpret(s, input.Text)
		whole = input.Text
	}
	rest, err := c.runStatements(ctx, s, whole, input.Pasted)
	unread := input.Text[len(whole)-len(rest):]
	if err == nil || input.Pasted && isOpenQuote(err) {
		c.unsent = unread
		return nil
	}
	if syntax, ok := errors.AsType[*argv.SyntaxError](err); ok {
		c.refuse(s, rest, syntax, input.Pasted)
		unread, err = skipLines(unread, 1), nil
	}
	if input.Pasted && len(bytes.TrimSpace(unread)) > 0 && !errors.Is(err, shell.ErrQuit) {
		p := &s.Out.Painter
		s.Out.Print(p.Wrap("", p.Warning.Paint("The rest of the paste was not run.")))
	}
	return err
}

// runStatements returns the text after the last statement that it began to run.
func (c *console) runStatements(ctx context.Context, s *shell.Shell, text []byte, pasted bool) (rest []byte, err error) {
	var batch argv.Batch
	reader := s.Commands.NewReader(bytes.NewReader(text))
	for {
		err := reader.Read(&batch)
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		if err != nil {
			return text, err
		}
		for i := range batch.Lines {
			line := &batch.Lines[i]
			text = skipLines(text, 1+bytes.Count(line.Text, []byte("\n")))
			if err := c.runStatement(ctx, s, line, pasted); err != nil {
				return text, err
			}
		}
	}
}

func skipLines(text []byte, n int) []byte {
	for range n {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

func (c *console) runStatement(ctx context.Context, s *shell.Shell, line *argv.Line, pasted bool) error {
	if line.Kind == argv.Blank {
		return nil
	}
	c.history.add(line, s.Assistant())
	if pasted {
		c.echo(line.Text)
	} else {
		c.history.save() // now, in case the command never ends; a paste is saved in one go
	}
	if err := s.Session().Refresh(); err != nil {
		return err
	}
	paging := !pasted && c.terminal.HasPager() && hasOneReply(line)
	return s.With(s.Out.WithPager(paging)).RunLine(ctx, line)
}

// echo shows a pasted line as if it had been typed.
func (c *console) echo(text []byte) {
	_ = c.shell.Out.Flush() // The next command meets a failed write.
	c.terminal.Echo(term.Prompt{Label: c.label(), Paint: c.shell.Assistant().Paint}, text)
}

// hasOneReply keeps a run of replies from opening the pager again and again.
func hasOneReply(line *argv.Line) bool {
	if line.Repeat != 1 || len(line.Words) == 0 {
		return false
	}
	name := line.Words[0]
	stepsOften := commands.Is(name, ":ALL") || commands.Is(name, ":NEXT") && len(line.Words) > 1
	return !stepsOften
}

// refuse reports the syntax error in the statement that text starts with.
func (c *console) refuse(s *shell.Shell, text []byte, syntax *argv.SyntaxError, pasted bool) {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if pasted {
		c.echo(first)
	}
	if !redact.MayHoldSecret(first) {
		c.terminal.Remember(string(first))
	}
	_ = s.Session().Fail(nil, "ERR "+syntax.Error()) // Nothing more is run in any case.
	s.Out.Prose(s.Assistant().PointAt(text, syntax))
}
