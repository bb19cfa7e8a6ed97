package learn

import (
	"context"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/learn/lesson"
	"scansh/repl/shell"
)

// This file moves a presentation to another place than its next beat.

// back returns to the point where so many beats had been shown.
func (p *presentation) back(ctx context.Context, s *shell.Shell, shown int) error {
	sentence := "Stepped back, but what ran on the server stays done."
	if p.start != nil {
		sentence = "Stepped back, and the data with it."
	}
	unseen := shown
	if p.start != nil && s.Out.IsTyped() && s.Out.IsPretty() { // The room gets its earlier screen again.
		unseen = p.topicBefore(shown)
	}
	if err := p.seek(ctx, s, unseen); err != nil {
		return err
	}
	for p.shown < min(shown, len(p.beats)) {
		if err := p.play(ctx, s); err != nil {
			return err
		}
	}
	if lines := p.commands(shown, len(p.beats)); len(lines) > 0 && !p.IsLesson() { // In a lesson it would give the answer away.
		masked, _ := s.Commands.Masker().Line(&lines[0])
		command, _, _ := strings.Cut(string(masked), "\n")
		sentence += " The next command is " + highlight.Clip(highlight.Text([]byte(command)), 60)
	}
	return s.Out.Done(sentence)
}

// jump shows the first beat of the step with the number that was typed.
func (p *presentation) jump(ctx context.Context, s *shell.Shell, typed string) error {
	step, err := stepNumbered(typed, p.steps, ":present")
	if err != nil {
		return err
	}
	first := slices.IndexFunc(p.beats, func(beat lesson.Beat) bool { return beat.Step == step })
	if first < 0 { // A QUIT has ended the script before it.
		first = len(p.beats)
	}
	if err := p.seek(ctx, s, first); err != nil {
		return err
	}
	if p.start == nil { // The step may count on commands that have not run, so the presenter decides.
		return s.Out.Done("Moved to step " + typed + ". Nothing was run or undone on the server. Enter runs the step.")
	}
	return p.Next(ctx, s)
}

// seek goes to where so many beats have been shown. If the data can be copied, it plays them again from
// the start, which undoes whatever was typed in between. It leaves a clean screen.
func (p *presentation) seek(ctx context.Context, s *shell.Shell, shown int) error {
	if p.start == nil {
		p.shown = shown
		return nil
	}
	if s.Out.IsTyped() {
		s.Out.Person().Clear()
	}
	w := p.start.Open()
	player := newPlayer(s, w, p.File)
	for _, line := range p.commands(0, shown) {
		_ = player.runUnseen(ctx, []argv.Line{line}) // The room sees any error when its beat is shown.
		if ctx.Err() != nil {
			return backend.Ended(ctx)
		}
	}
	*p.workspace, p.shown = *w, shown
	if p.IsLesson() {
		p.easel.look(p.workspace)
	}
	return nil
}

// topicBefore returns the beat that starts the topic on the screen when so many have been shown.
func (p *presentation) topicBefore(shown int) int {
	first := max(0, shown-1)
	for first > 0 && !p.beats[first].NewTopic {
		first--
	}
	return first
}

// commands returns those of the beats from first up to end.
func (p *presentation) commands(first, end int) []argv.Line {
	var lines []argv.Line
	for _, beat := range p.beats[first:end] {
		lines = append(lines, lesson.CommandsIn(beat.Blocks)...)
	}
	return lines
}
