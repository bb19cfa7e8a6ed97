package learn

import (
	"context"
	"fmt"

	"scansh/repl/output/prose"
	"scansh/repl/shell"
)

// newPrinter returns a player for a document, which reads the same each time that it is made.
func (r *Classroom) newPrinter(s *shell.Shell, file string) *player {
	p := newPlayer(s, r.newWorkspace(), file)
	p.shell.Untimed = true
	return p
}

func showDocument(s *shell.Shell, text string) error {
	return s.Out.Show(prose.Screen{Text: text, Data: prose.Name(text)})
}

// printHandout prints all that presenting a lesson would show.
func (r *Classroom) printHandout(ctx context.Context, s *shell.Shell, name string) error {
	from, l, err := r.readLesson(s, name)
	if err != nil {
		return err
	}
	text, p := newNarration(s.Out), r.newPrinter(s, from.File)
	text.heading(l.Title)
	for _, beat := range l.Beats() {
		if err := p.recite(ctx, text, beat.Blocks); err != nil {
			return err
		}
	}
	return showDocument(s, text.String())
}

// printWorksheet prints a lesson's questions, each with what leads up to it and room to write.
func (r *Classroom) printWorksheet(ctx context.Context, s *shell.Shell, name string) error {
	from, l, err := r.readLesson(s, name)
	if err != nil {
		return err
	}
	text, p := newNarration(s.Out), r.newPrinter(s, from.File)
	text.heading(from.title())
	for i, step := range l.Steps {
		text.heading(fmt.Sprintf("Step %d of %d", i+1, len(l.Steps)))
		if err := p.recite(ctx, text, step.Opening); err != nil {
			return err
		}
		text.block(step.Question)
		text.roomToWrite()
		if err := p.runUnseen(ctx, step.Commands); err != nil {
			return err
		}
	}
	return showDocument(s, text.String())
}

func printScript(s *shell.Shell, name string) error {
	entry, _, err := builtInLesson(name)
	if err != nil {
		return err
	}
	return showDocument(s, entry.Source)
}
