package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"scansh/commands/argv"
	"scansh/repl/job/save"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// A source is where statements come from: a script, or someone at a prompt.
type source interface {
	// run runs a statement that is not run in bulk.
	run(ctx context.Context, line *argv.Line) error
	// skip takes a pasted reply, or reports a line with a stray quote.
	skip(line *argv.Line) error
}

// runStatements is the one loop over statements, for a script, a paste and a typed line. It returns a
// *argv.SyntaxError unreported.
func (s *Shell) runStatements(ctx context.Context, name string, reader lineReader, from source) error {
	lines := newFeed(reader, s.seesEachLine())
	defer lines.close()
	marks := markRunner{Shell: s, lines: lines, from: from}
	replies := 0
	defer func() { s.reportReplies(replies, name) }()
	for {
		if !lines.isReady() { // Whoever writes the input may be waiting for an answer.
			if err := s.Out.Flush(); err != nil {
				return err
			}
		}
		line, err := lines.peek(ctx)
		switch {
		case err != nil:
			return explainEnd(err, name)
		case isPlain(line) && !s.seesEachLine():
			err = s.Session().Run(ctx, session.Work{Next: lines.takePlain})
		case save.IsMark(line.Words):
			err = marks.run(ctx, line.Words)
		case line.Kind == argv.Reply:
			replies++
			err = from.skip(lines.take())
		case line.Kind != argv.Bad:
			err = from.run(ctx, lines.take())
		case s.maySkipBadLine():
			s.Tally.Skipped++
			err = from.skip(lines.take())
		default:
			return line.Fault()
		}
		if err != nil {
			return err
		}
	}
}

// seesEachLine reports whether something must be done for each line, so that none can run in bulk.
func (s *Shell) seesEachLine() bool { return s.Echo || s.Guide != nil || s.Out.IsTyped() }

func explainEnd(err error, name string) error {
	_, isSyntax := errors.AsType[*argv.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case isSyntax, errors.Is(err, context.Canceled):
		return err
	}
	return fmt.Errorf("%s: %w", name, output.WithoutPath(err))
}

// maySkipBadLine reports whether later lines may run without one that has a stray quote. Inside a
// transaction they may not, since EXEC would then run it in part.
func (s *Shell) maySkipBadLine() bool {
	return (!s.StopOnError || s.Lenient) && !s.Workspace().Backend.InTransaction()
}

func (s *Shell) reportReplies(lines int, name string) {
	if lines > 0 {
		s.Tally.Skipped += lines
		s.Out.InFile("").Log("skipped " + prose.Count(lines, "line") + " of replies to the prompts in " + name)
	}
}

// ErrSyntax is session.ErrStopped for a script that has stopped at a syntax error.
var ErrSyntax = fmt.Errorf("%w of syntax", session.ErrStopped)

// RunScript runs the lines that in holds. name is what error messages call it.
func (s *Shell) RunScript(ctx context.Context, name string, in io.Reader) error {
	s = s.With(s.Out.InFile(name))
	s.IsFlag = nil // The command line may have named the script, but these words are not from there.
	if err := s.vet(in); err != nil {
		return err
	}
	reader := &saveReader{reader: s.newScriptReader(&rdbDetector{in: in})}
	if s.Workspace().Backend.About().Distant {
		stop := reader.reader.ReadFarAhead()
		defer stop()
	}
	err := s.runStatements(ctx, name, reader, script{s})
	switch {
	case errors.Is(err, errCutShort):
		return s.Session().Abort(errCutShort.Error() + ". Its whole lines have run, so keys may be missing or partly written")
	case errors.Is(err, errRDB):
		s.Out.Line = 1
		return s.Session().Abort(errRDB.Error())
	}
	if syntax, ok := errors.AsType[*argv.SyntaxError](err); ok {
		s.Out.Line = syntax.Line
		_ = s.Session().Abort(syntax.Error()) // ErrSyntax says the same and more.
		return ErrSyntax
	}
	return err
}

// A script is the source of lines that nobody watches.
type script struct{ *Shell }

func (s script) run(ctx context.Context, line *argv.Line) error { return s.RunLine(ctx, line) }

func (s script) skip(line *argv.Line) error {
	if line.Kind == argv.Bad {
		s.Tally.Errors++
		s.Out.Line = line.Number
		s.Out.Log(line.Fault().Error() + "; this line is skipped")
	}
	return nil
}

// RunFile runs the script in a file. It stops if memory runs out.
func (s *Shell) RunFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return session.Mistakef("cannot read %s: %v", path, output.WithoutPath(err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return session.Mistakef("cannot read %s: %v", path, output.WithoutPath(err))
	}
	w, before := s.Workspace(), s.Tally
	w.Files.Remove(info)
	loader := *s
	loader.StopOnOOM = true
	err = loader.RunScript(ctx, path, file)
	if errors.Is(err, ErrQuit) { // It ends only its own file: whoever loaded that wants the data.
		return nil
	}
	allRan := err == nil && s.Tally.Errors == before.Errors && s.Tally.Skipped == before.Skipped && !w.Backend.InTransaction()
	if allRan && s.Workspace() == w {
		w.Files.Add(info)
	}
	return err
}
