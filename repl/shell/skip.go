package shell

import (
	"fmt"

	"scansh/commands/argv"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// ErrSyntax is session.ErrStopped for a script that has stopped at a syntax error.
var ErrSyntax = fmt.Errorf("%w of syntax", session.ErrStopped)

// MaySkipBadLine reports whether later lines may run without one that has a stray quote. Inside a
// transaction they may not, since EXEC would then run it in part.
func (s *Shell) MaySkipBadLine() bool {
	return (!s.StopOnError || s.Lenient) && !s.Workspace().Backend.InTransaction()
}

// skipBadLine reports a line of a script that has a stray quote, and returns an error if that stops it.
func (s *Shell) skipBadLine(line *argv.Line) error {
	if !s.MaySkipBadLine() {
		return s.stopAt(line.Fault())
	}
	s.Tally.Errors++
	s.Tally.Skipped++
	s.Out.Line = line.Number
	s.Out.Log(line.Fault().Error() + "; this line is skipped")
	return nil
}

func (s *Shell) stopAt(syntax *argv.SyntaxError) error {
	s.Out.Line = syntax.Line
	_ = s.Session().Abort(syntax.Error()) // ErrSyntax says the same and more.
	return ErrSyntax
}

// ReportReplies says how many lines of a script or a paste were taken for replies, if any were.
func (s *Shell) ReportReplies(lines int, source string) {
	if lines > 0 {
		s.Tally.Skipped += lines
		s.Out.InFile("").Log("skipped " + prose.Count(lines, "line") + " of replies to the prompts in " + source)
	}
}
