package console

import (
	"bytes"
	"context"
	"errors"
	"io"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/repl/console/term"
	"scansh/repl/shell"
)

// runInput runs a typed line, or the whole lines of a paste, by the rules for a script.
func (c *console) runInput(ctx context.Context, s *shell.Shell, input term.Input) error {
	switch {
	case input.Pasted:
	case c.guideTakesEnter() && len(bytes.TrimSpace(input.Text)) == 0:
		return s.Guide.Next(ctx, s)
	case s.Guide != nil:
		input.Text = s.Guide.Interpret(s, input.Text)
	}
	unread, err := c.runStatements(ctx, s, input.Text, input.Pasted)
	syntax, isSyntax := errors.AsType[*argv.SyntaxError](err)
	if err == nil || input.Pasted && isSyntax && mayYetBeMended(unread, syntax) {
		c.unsent = unread
		return nil
	}
	if isSyntax {
		c.refuse(s, unread, syntax, input.Pasted)
		unread, err = skipLines(unread, 1), nil
	}
	if input.Pasted && len(bytes.TrimSpace(unread)) > 0 && !errors.Is(err, shell.ErrQuit) {
		warn(s, "The rest of the paste was not run.")
	}
	return err
}

// mayYetBeMended reports whether the end of a paste, which has a syntax error, is still being written.
func mayYetBeMended(text []byte, syntax *argv.SyntaxError) bool {
	return syntax.Cause == argv.OpenQuote || syntax.Cause != argv.AmbiguousReply && !bytes.Contains(text, []byte("\n"))
}

func warn(s *shell.Shell, text string) {
	p := &s.Out.Painter
	s.Out.Print(p.Wrap("", p.Warning.Paint(text)))
}

// runStatements returns the text after the last statement that it began to run. It leaves a paste's
// last statement if that has no line end, but reads it, since it may close a quote or be a reply.
func (c *console) runStatements(ctx context.Context, s *shell.Shell, text []byte, pasted bool) (rest []byte, err error) {
	var batch argv.Batch
	reader, lineEnds := s.NewScriptReader(bytes.NewReader(text)), countLineEnds(text)
	reader.SkipBad = pasted
	replies := 0
	defer func() { s.ReportReplies(replies, "the paste") }()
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
			switch {
			case line.Kind == argv.Reply:
				replies++
			case pasted && line.Number+countLineEnds(line.Text) > lineEnds:
				return text, nil
			case line.Kind != argv.Bad:
				err = c.runStatement(ctx, s, line, pasted)
			case !s.MaySkipBadLine():
				return text, line.Fault()
			default:
				c.refuse(s, line.Text, line.Fault(), pasted)
				s.Tally.Skipped++
				warn(s, "That line was skipped.")
			}
			text = skipLines(text, 1+countLineEnds(line.Text))
			if err != nil {
				return text, err
			}
		}
	}
}

func countLineEnds(text []byte) int { return bytes.Count(text, []byte("\n")) }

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
	_ = s.Session().Fail(nil, "ERR "+syntax.Error()) // The caller decides what else runs.
	s.Out.Prose(s.Assistant().PointAt(text, syntax))
}
