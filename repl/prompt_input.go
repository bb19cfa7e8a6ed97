package repl

import (
	"bytes"
	"context"
	"errors"
	"io"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/history"
	"scansh/repl/term"
)

// runInput runs a typed line, or the whole lines of a paste, by the rules for a script.
func (c *console) runInput(ctx context.Context, input term.Input) error {
	if goOn := c.leadsOn(); goOn != nil && !input.Pasted && len(bytes.TrimSpace(input.Text)) == 0 {
		return goOn(ctx)
	}
	if c.study != nil && !input.Pasted && c.study.takesAsAnswer(string(input.Text)) {
		input.Text = append([]byte(":answer "), input.Text...)
	}
	whole := input.Text
	if input.Pasted {
		whole = whole[:bytes.LastIndexByte(whole, '\n')+1]
	}
	rest, err := c.runStatements(ctx, whole, input.Pasted)
	unread := input.Text[len(whole)-len(rest):]
	if err == nil || input.Pasted && isOpenQuote(err) {
		c.unsent = unread
		return nil
	}
	if syntax, ok := errors.AsType[*argv.SyntaxError](err); ok {
		c.refuse(rest, syntax, input.Pasted)
		unread, err = skipLines(unread, 1), nil
	}
	if input.Pasted && len(bytes.TrimSpace(unread)) > 0 && !errors.Is(err, ErrQuit) {
		c.out.WriteString(c.painter.Wrap("", c.painter.Warning.Paint("The rest of the paste was not run.")))
	}
	return err
}

// runStatements returns the text after the last statement that it began to run.
func (c *console) runStatements(ctx context.Context, text []byte, pasted bool) (rest []byte, err error) {
	var batch argv.Batch
	for reader := newReader(bytes.NewReader(text)); ; {
		if err := reader.Read(&batch); errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return text, err
		}
		for i := range batch.Lines {
			line := &batch.Lines[i]
			text = skipLines(text, 1+bytes.Count(line.Text, []byte("\n")))
			if err := c.runStatement(ctx, line, pasted); err != nil {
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

func (c *console) runStatement(ctx context.Context, line *argv.Line, pasted bool) error {
	if line.Kind == argv.Blank {
		return nil
	}
	if pasted {
		if err := c.Flush(); err != nil {
			return err
		}
		c.terminal.Echo(term.Prompt{Label: c.label(), Paint: c.assistant().Paint}, line.Text)
	}
	if c.remember(line); !pasted {
		c.saveHistory() // now, in case the command never ends; a paste is saved in one go
	}
	if c.server != nil {
		if err := c.server.resume(); err != nil {
			return err
		}
	}
	from := c.source
	from.paging = !pasted && c.terminal.HasPager() && hasOneReply(line)
	defer c.switchSource(from)()
	return c.runLine(ctx, line)
}

// hasOneReply keeps a run of replies from opening the pager again and again.
func hasOneReply(line *argv.Line) bool {
	return line.Repeat == 1 && len(line.Words) > 0 && !commands.Is(line.Words[0], ":ALL") &&
		(!commands.Is(line.Words[0], ":NEXT") || len(line.Words) == 1)
}

// refuse reports the syntax error in the statement that text starts with.
func (c *console) refuse(text []byte, syntax *argv.SyntaxError, pasted bool) {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if pasted {
		_ = c.Flush() // the next turn meets the same error
		c.terminal.Echo(term.Prompt{Label: c.label(), Paint: c.assistant().Paint}, first)
	}
	if !history.MayHoldSecret(first) {
		c.terminal.Remember(string(first))
	}
	_ = c.fail(nil, "ERR "+syntax.Error()) // nothing more is run in any case
	if c.isPretty() {
		c.out.WriteString(c.assistant().PointAt(text, syntax))
	}
}
