package learn

import (
	"context"
	"errors"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A player runs a script's own lines, in a shell of its own. It prints nothing, so that in every
// format the command that set it going has one answer.
type player struct {
	shell              *shell.Shell
	stdout, complaints strings.Builder
	easel              easel
}

// newPlayer returns a player for the lines of a file. It takes its commands and looks from s.
func newPlayer(s *shell.Shell, w *session.Workspace, file string) *player {
	p := new(player)
	out := s.Out.Transcript(&p.stdout, &p.complaints).WithStepKey(output.NextCommand).InFile(file)
	p.shell = shell.New(s.Commands, w, out)
	p.shell.Echo, p.shell.Scripted, p.shell.StopOnError, p.shell.Depth = true, true, true, s.Depth
	return p
}

// stepKeyIn returns what a lesson's footers offer for a walk's next call while Enter is taken.
func stepKeyIn(l *lesson.Lesson) string {
	if l.WantsTypedCursors() {
		return output.NoKey
	}
	return output.NextCommand
}

// offer sets what the player's footers offer for a walk's next call.
func (p *player) offer(key string) { p.shell.Out = p.shell.Out.WithStepKey(key) }

// runUnseen runs lines for their effect on the data.
func (p *player) runUnseen(ctx context.Context, lines []argv.Line) error {
	return p.run(ctx, p.shell.With(p.shell.Out.Quiet()), lines)
}

// runShown runs a line, and adds it to text with what it prints.
func (p *player) runShown(ctx context.Context, text *narration, line *argv.Line) error {
	p.stdout.Reset()
	err := p.run(ctx, p.shell, []argv.Line{*line})
	_ = p.shell.Out.Flush() // A strings.Builder cannot fail.
	text.WriteString(p.stdout.String())
	return err
}

func (p *player) run(ctx context.Context, s *shell.Shell, lines []argv.Line) error {
	p.complaints.Reset()
	for i := range lines {
		err := s.RunLine(ctx, &lines[i])
		switch {
		case errors.Is(err, context.Canceled):
			return backend.Ended(ctx)
		case errors.Is(err, session.ErrStopped):
			return session.Mistake(strings.TrimSpace(p.complaints.String()))
		case errors.Is(err, shell.ErrQuit):
			return session.Mistakef("%s:%d: a lesson cannot quit the shell", s.Out.File, lines[i].Number)
		case err != nil:
			return err
		}
	}
	return nil
}

// recite adds a lesson's blocks to text, each command with what it prints.
func (p *player) recite(ctx context.Context, text *narration, blocks []lesson.Block) error {
	for _, block := range blocks {
		var err error
		switch {
		case block.Command == nil:
			p.easel.drawFor(text, p.shell.Home, block)
			text.block(block)
		case block.Unseen:
			err = p.runUnseen(ctx, []argv.Line{*block.Command})
		default:
			err = p.runShown(ctx, text, block.Command)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
