package learn

import (
	"context"
	"fmt"
	"slices"

	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/shell"
)

// newPrinter returns a player for a document, which reads the same each time that it is made.
func (r *Classroom) newPrinter(s *shell.Shell, file string) *player {
	p := newPlayer(s, r.newWorkspace(), file)
	p.shell.Untimed = true
	return p
}

// newDocument returns a narration that has its own pictures, wherever it is shown.
func newDocument(out *output.Output) *narration {
	painter := out.Painter
	painter.InPage = false
	return &narration{Painter: &painter}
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
	text, p := newDocument(s.Out), r.newPrinter(s, from.File)
	p.offer(stepKeyIn(l))
	text.heading(l.Title)
	for _, beat := range l.Beats() {
		p.easel.begin(beat)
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
	text, p := newDocument(s.Out), r.newPrinter(s, from.File)
	p.offer(output.NoKey)
	text.heading(from.title())
	for i, step := range l.Steps {
		p.easel.repeats = true
		text.heading(fmt.Sprintf("Step %d of %d", i+1, len(l.Steps)))
		if err := p.recite(ctx, text, append(slices.Clone(step.Opening), onPaper(&step))); err != nil {
			return err
		}
		text.roomToWrite()
		if err := p.runUnseen(ctx, step.Commands); err != nil {
			return err
		}
		p.easel.look(p.shell.Home) // What an answer has changed is not drawn for its own sake.
	}
	return showDocument(s, text.String())
}

// onPaper returns a step's question for someone with no computer.
func onPaper(step *lesson.Step) lesson.Block {
	question := step.Question
	switch {
	case step.OnPaper != "":
		question.Mark, question.Text = lesson.Predict, step.OnPaper
	case !step.IsPrediction():
		question.Text += "\nWrite what you would type."
	}
	return question
}

func printScript(s *shell.Shell, name string) error {
	entry, _, err := builtInLesson(name)
	if err != nil {
		return err
	}
	return showDocument(s, entry.Source)
}
