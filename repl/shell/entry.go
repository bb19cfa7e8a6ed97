package shell

import (
	"bytes"
	"context"
	"errors"

	"scansh/commands/argv"
)

// An Input is a typed line, or a paste of one or more lines.
type Input struct {
	Text    []byte
	Pasted  bool // Text is not on the screen, and its last line may lack a line end
	Hurried bool // it came with no pause after the last, as the lines of a paste do where pastes are not marked
}

// Enter runs an input by the rules for a script, and prints to the output of s. It leaves the end of a
// paste in Unsent if that is still being written.
func (p *Prompt) Enter(ctx context.Context, s *Shell, input Input) error {
	p.inTranscript = p.inTranscript && input.Hurried
	switch {
	case input.Pasted, p.inTranscript:
	case p.guideTakesEnter() && len(bytes.TrimSpace(input.Text)) == 0:
		return s.Guide.Next(ctx, s)
	case s.Guide != nil:
		input.Text = s.Guide.Interpret(s, input.Text)
	}
	if !input.Pasted {
		input.Text = append(input.Text, '\n')
	}
	reader := s.newScriptReader(bytes.NewReader(input.Text))
	reader.SkipBad, reader.InTranscript = input.Pasted, p.inTranscript
	e := &entry{Prompt: p, shell: s, pasted: input.Pasted, unread: input.Text, firstUnread: 1}
	return e.finish(s.runStatements(ctx, "the paste", reader, e))
}

// An entry is the source of the statements in one Input.
type entry struct {
	*Prompt
	shell       *Shell
	pasted      bool
	unread      []byte // the text after the last statement that was taken
	firstUnread int    // the number of its first line
}

// errUnfinished ends a paste at a statement that has no line end.
var errUnfinished = errors.New("the last line is unfinished")

func (e *entry) run(ctx context.Context, line *argv.Line) error {
	if err := e.take(line); err != nil || line.Kind == argv.Blank {
		return err
	}
	// Only a known command is kept for later runs: anything else may be a password in the wrong place.
	if _, hadSecret := e.Commands.Masker().Line(line); !hadSecret && len(line.Words) > 0 {
		e.Front.Remember(line, e.Assistant().Knows(line.Words[0]))
	}
	e.echo(line.Text)
	if err := e.shell.Session().Refresh(); err != nil {
		return err
	}
	paging := !e.pasted && line.Repeat == 1 // A run of replies would open the pager again and again.
	return e.shell.With(e.shell.Out.WithPager(paging)).RunLine(ctx, line)
}

func (e *entry) skip(line *argv.Line) error {
	if err := e.take(line); err != nil || line.Kind == argv.Reply {
		return err
	}
	e.refuse(line.Text, line.Fault())
	e.warn("That line was skipped.")
	return nil
}

// take moves past a statement, unless it is unfinished. A reply never is, since it must not be sent.
func (e *entry) take(line *argv.Line) error {
	last := line.Number + bytes.Count(line.Text, []byte("\n"))
	rest, isWhole := skipLines(e.unread, last-e.firstUnread+1)
	if !isWhole && line.Kind != argv.Reply {
		return errUnfinished
	}
	e.unread, e.firstUnread = rest, last+1
	e.inTranscript = line.InTranscript && !e.pasted
	return nil
}

// skipLines returns the text after n line ends, and whether it has so many.
func skipLines(text []byte, n int) (rest []byte, found bool) {
	for range n {
		_, text, found = bytes.Cut(text, []byte("\n"))
	}
	return text, found
}

// finish deals with what ended the statements.
func (e *entry) finish(err error) error {
	syntax, isSyntax := errors.AsType[*argv.SyntaxError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errUnfinished), isSyntax && e.pasted && mayYetBeFixed(e.unread, syntax):
		e.Unsent = e.unread
		return nil
	case isSyntax:
		e.refuse(e.unread, syntax)
		e.unread, _ = skipLines(e.unread, 1)
		err = nil
	}
	if e.pasted && len(bytes.TrimSpace(e.unread)) > 0 && !errors.Is(err, ErrQuit) {
		e.warn("The rest of the paste was not run.")
	}
	return err
}

// mayYetBeFixed reports whether the end of a paste, which has a syntax error, is still being written.
func mayYetBeFixed(text []byte, syntax *argv.SyntaxError) bool {
	return syntax.Cause == argv.OpenQuote || syntax.Cause != argv.AmbiguousReply && !bytes.Contains(text, []byte("\n"))
}

// refuse reports the syntax error in the statement that text starts with.
func (e *entry) refuse(text []byte, syntax *argv.SyntaxError) {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	e.echo(first)
	if !e.Commands.Masker().MayHoldSecret(first) {
		e.Front.Remember(&argv.Line{Text: first}, false)
	}
	_ = e.shell.Session().Fail(nil, "ERR "+syntax.Error()) // The caller decides what else runs.
	e.shell.Out.Prose(e.Assistant().PointAt(text, syntax))
}

// echo shows a pasted line as if it had been typed.
func (e *entry) echo(text []byte) {
	if e.pasted {
		_ = e.shell.Out.Flush() // The next command meets a failed write.
		e.Front.Echo(text)
	}
}

func (e *entry) warn(text string) {
	p := &e.shell.Out.Painter
	e.shell.Out.Print(p.Wrap("", p.Warning.Paint(text)))
}
