package web

import (
	"context"
	"errors"
	"io"
	"strings"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/learn"
	"scansh/repl/learn/check"
	"scansh/repl/learn/lesson"
	"scansh/repl/shell"
)

// A LoopStarter runs a user's JavaScript once against a server. It is a check.Program, given the code.
type LoopStarter func(ctx context.Context, code string, server *check.Server) (failure string, err error)

// checkLoop judges a loop, prints what --check would, and draws the first failure.
func (p *Page) checkLoop(ctx context.Context, exerciseName, code string) error {
	exercise, err := check.ParseExercise(exerciseName)
	if err != nil {
		return err
	}
	program := func(ctx context.Context, server *check.Server) (string, error) {
		return p.host.StartLoop(ctx, code, server)
	}
	p.screen.add(Block{"heading", []Span{{Text: "Your loop · " + exerciseName}}})
	printer := check.Printer{Out: &p.screen, Painter: p.Out.Painter}
	checker := check.New(exercise, program)
	if err := checker.SetOptions(check.Options{Skip: []string{check.NotUTF8}}); err != nil { // The page's client gives names as text.
		return err
	}
	report, err := checker.Run(ctx, func(v check.Verdict) {
		printer.Verdict(v)
		p.host.Show(p.flush())
	})
	if err != nil {
		return err
	}
	if report.Passed {
		_ = (&lesson.Progress{Store: &p.progress}).SavePass(exerciseName) // Only a lesson reads it, and that reports a store that fails.
		p.update.Passed = p.awaitsCheck()
	}
	if err := printer.Summary(report); err != nil {
		return err
	}
	if !report.HasLesson() {
		p.drawTable()
		return p.repeatPrediction(ctx)
	}
	p.Out.Note("The picture plays the first failure back.")
	return errors.Join(p.playBack(ctx, strings.NewReader(report.Lesson())), p.repeatPrediction(ctx))
}

// repeatPrediction shows an open one again, since the verdicts have pushed it off the screen.
func (p *Page) repeatPrediction(ctx context.Context) error {
	if q := p.question(); q == nil || q.Form == lesson.Commands {
		return nil
	}
	return p.RunWords(ctx, argv.Words(":lesson", "next"), 1)
}

func (p *Page) awaitsCheck() bool {
	q := p.question()
	return q != nil && q.AwaitsCheck
}

// question returns the one that waits for the learner, or nil.
func (p *Page) question() *learn.Question {
	if state := p.Lesson(); state != nil {
		return state.Question
	}
	return nil
}

// takePass has the lesson look at the loop that has passed.
func (p *Page) takePass(ctx context.Context, s *shell.Shell) error {
	err := s.RunWords(ctx, argv.Words(":lesson", "next"), 1)
	if !p.awaitsCheck() {
		p.trail.add([]byte("# The sender's loop passed here. A link holds no loop, so this stands in for it:"))
		p.trail.add([]byte(":solution"))
	}
	return err
}

// playBack draws a frame after each command of a lesson, with the words that led up to it.
func (p *Page) playBack(ctx context.Context, file io.Reader) error {
	r := p.newShell(new(transcript))
	script, err := lesson.Read("your loop", file, r.Commands.NewReader)
	if err != nil {
		return err
	}
	var words []string
	draw := func() {
		scene := sceneOf(r.Home)
		scene.Caption, words = words, nil
		p.addFrame(frameOf(scene, "film", "Your loop's first failure"))
	}
	hasEnded := false // The loop has. What the lesson runs after its question is not the loop's doing.
	for _, block := range script.Blocks {
		hasEnded = hasEnded || block.Mark == lesson.Predict
		switch {
		case block.Command != nil && hasEnded:
		case block.Command != nil:
			if err := r.RunLine(ctx, block.Command); err != nil {
				return err
			}
			if r.Home.Walks.Latest() != nil && len(p.update.Frames) < mostFrames {
				draw()
			}
		case block.Mark == lesson.Narration && r.Home.Walks.Latest() == nil:
			words = []string{highlight.Text([]byte(block.Text))} // Only the first call is worth introducing.
		case block.Mark == lesson.Narration, block.Mark == lesson.Why:
			words = append(words, highlight.Text([]byte(block.Text)))
		}
	}
	draw()
	return nil
}
