package shell

import (
	"context"
	"errors"
	"fmt"
	"io"

	"scansh/commands/argv"
	"scansh/repl/job/save"
	"scansh/repl/output"
	"scansh/repl/session"
)

// RunScript runs the lines that in holds. name is what error messages call it.
func (s *Shell) RunScript(ctx context.Context, name string, in io.Reader) error {
	s = s.With(s.Out.InFile(name))
	s.IsFlag = nil // The command line may have named the script, but these words are not from there.
	lines := newFeed(s.NewScriptReader(in), s.Echo || s.Guide != nil)
	defer lines.close()
	replies := 0
	defer func() { s.ReportReplies(replies, name) }()
	for {
		if !lines.isReady() { // Whoever writes the input may be waiting for an answer.
			if err := s.Out.Flush(); err != nil {
				return err
			}
		}
		line, err := lines.peek(ctx)
		switch {
		case err != nil:
			return s.endOfScript(err)
		case isPlain(line) && !s.Echo && s.Guide == nil: // RunLine would add nothing, so they go in bulk.
			err = s.Session().Run(ctx, session.Work{Next: lines.takePlain})
		case save.IsSignature(line.Words):
			err = s.runSignature(ctx, lines)
		case line.Kind == argv.Reply:
			lines.take()
			replies++
		case line.Kind == argv.Bad:
			err = s.skipBadLine(lines.take())
		default:
			err = s.RunLine(ctx, lines.take())
		}
		if err != nil {
			return err
		}
	}
}

func (s *Shell) endOfScript(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	if errors.Is(err, context.Canceled) {
		return err
	}
	if syntax, ok := errors.AsType[*argv.SyntaxError](err); ok {
		return s.stopAt(syntax)
	}
	return fmt.Errorf("%s: %w", s.Out.File, output.WithoutPath(err))
}
