package teach

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/lesson"
	"scansh/repl/output"
	"scansh/repl/screen"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func (r *Classroom) presentCommands() shell.Table {
	return shell.Table{
		{
			Name: ":present", Syntax: "(number|file|NEXT|QUIT)", Min: 1, Max: 1, Unsplit: true, Run: r.presentCommand,
			Summary: "Show a script or a lesson, one command for each Enter.",
			Example: ":present 1\n:present next\n:present quit",
		},
		{
			Name: ":back", Syntax: "[count]", Max: 1, Run: back,
			Summary: "Take back a presentation's last Enter, or several.",
			Example: ":present 1\n:present next\n:back",
		},
	}
}

func (r *Classroom) presentCommand(ctx context.Context, c *shell.Call) error {
	s := c.Shell
	switch strings.ToLower(c.Phrase()) {
	case "next":
		return inPresentation(s, func(p *presentation) error { return p.Next(ctx, s) })
	case "quit":
		return inPresentation(s, func(*presentation) error { return leave(s, "The presentation is over.") })
	}
	return startNamed(ctx, c, r.Present)
}

func back(ctx context.Context, c *shell.Call) error {
	count, err := c.Count(0)
	if err != nil {
		return err
	}
	return inPresentation(c.Shell, func(p *presentation) error { return p.goTo(ctx, c.Shell, max(0, p.shown-count)) })
}

// inPresentation does something with the open presentation, or says that there is none.
func inPresentation(s *shell.Shell, do func(*presentation) error) error {
	p, ok := s.Guide.(*presentation)
	if !ok {
		return session.Mistake("nothing is being presented. Type :present and a file, or a lesson's number")
	}
	return do(p)
}

// A presentation is a script that is shown one beat for each Enter.
type presentation struct {
	*lesson.Script
	beats [][]lesson.Block
	shown int
	piped bool // it began before any input was read, so a script's blank lines reach it

	workspace *session.Workspace
	start     *session.Snapshot // nil if the data cannot be copied
}

// Present starts to present a built-in lesson by its number, or else a file. A lesson gets its own
// workspace. Any other script runs on the user's, as it would if it were loaded.
func (r *Classroom) Present(_ context.Context, s *shell.Shell, name string) error {
	from, err := readSource(s, name)
	if err != nil {
		return err
	}
	p := &presentation{Script: from.Script, beats: from.Beats(), piped: s.Out.File == "", workspace: s.Home}
	place := ""
	switch {
	case p.IsLesson():
		p.workspace, place = r.newWorkspace(), ", on its own keys"
	case s.Home.Backend.About().Lasting:
		place = ", on the real server"
	}
	if p.workspace.Engine() != nil {
		p.start = p.workspace.Snapshot()
	}
	s.Guide = p
	if from.number > 0 {
		name = "lesson " + name
	}
	text := newNarration(s.Out)
	text.say("Presenting " + name + place + ". Type any command in between.")
	text.footer("`Enter` goes on, `:back` takes that back, and `:present quit` ends.")
	return s.Out.Show(screen.Screen{Text: text.String(), Data: "OK"})
}

// Workspace implements shell.Guide.
func (p *presentation) Workspace() *session.Workspace { return p.workspace }

// StepKey implements shell.Guide.
func (p *presentation) StepKey() string { return output.NextCommand }

// TakesEnter implements shell.Guide.
func (p *presentation) TakesEnter() bool { return true }

// Interpret implements shell.Guide.
func (p *presentation) Interpret(_ *shell.Shell, typed []byte) []byte { return typed }

// RunLine takes a blank line of piped input for the presenter's Enter.
func (p *presentation) RunLine(ctx context.Context, s *shell.Shell, line *argv.Line) error {
	if line.Kind == argv.Blank && p.piped && s.Depth == 0 {
		return p.Next(ctx, s)
	}
	return s.Execute(ctx, line)
}

// Next shows the next beat. A program gets all its parts as one JSON array.
func (p *presentation) Next(ctx context.Context, s *shell.Shell) error {
	if p.shown == len(p.beats) {
		return s.Out.Done("That was the end. :back steps back, and :present quit ends the presentation.")
	}
	if !s.Out.IsJSON() {
		return p.play(ctx, s)
	}
	var printed bytes.Buffer
	captured := s.Out.Into(&printed)
	err := p.play(ctx, s.With(captured))
	_ = captured.Flush() // A bytes.Buffer cannot fail.
	parts := []json.RawMessage{}
	for line := range bytes.Lines(printed.Bytes()) {
		parts = append(parts, line)
	}
	return cmp.Or(err, s.Out.Show(screen.Screen{Data: parts}))
}

// play shows a beat's comments, and runs its command.
func (p *presentation) play(ctx context.Context, s *shell.Shell) error {
	beat := p.beats[p.shown]
	p.shown++
	s = s.With(s.Out.WithPager(false))
	s.Echo, s.Scripted = true, true
	if s.Out.File != "" {
		s.Out.File = p.File
	}
	for i, block := range beat {
		if block.Command == nil {
			_ = p.narrate(s.Out, block, i > 0) // The next command meets a failed write.
			continue
		}
		err := s.RunLine(ctx, block.Command)
		switch {
		case errors.Is(err, shell.ErrQuit): // It ends the script, and should not take the screen away.
			p.beats = p.beats[:p.shown]
		case err != nil && session.MustSucceed(block.Command.Words): // The lines after it would reach the wrong data.
			p.shown--
			return err
		case err != nil:
			return err
		}
	}
	return nil
}

func (p *presentation) narrate(out *output.Output, block lesson.Block, followsAnother bool) error {
	text := newNarration(out)
	if p.IsLesson() {
		text.block(block)
	} else { // An ordinary script's comments keep their lines.
		for line := range strings.SplitSeq(block.Text, "\n") {
			text.WriteString(text.Wrap(text.Note.Paint("#")+" ", highlight.Text([]byte(line))))
		}
	}
	answer := screen.Screen{Text: text.String(), Data: map[string]screen.Name{"comment": screen.Name(block.Text)}}
	if followsAnother && block.Mark != lesson.Why {
		answer.Text = "\n" + answer.Text
	}
	return out.Show(answer)
}

// goTo returns to the point where so many beats had been shown.
func (p *presentation) goTo(ctx context.Context, s *shell.Shell, shown int) error {
	sentence := "Stepped back, but what ran on the server stays done."
	if p.start != nil {
		if err := p.replay(ctx, s, shown); err != nil {
			return err
		}
		sentence = "Stepped back, and the data with it."
	}
	p.shown = shown
	if lines := lesson.CommandsIn(slices.Concat(p.beats[shown:]...)); len(lines) > 0 {
		command, _, _ := strings.Cut(string(redact.Line(&lines[0])), "\n")
		sentence += fmt.Sprintf(" The next command is %.60s", highlight.Text([]byte(command)))
	}
	return s.Out.Done(sentence)
}

// replay runs the first beats again from the start, which also undoes whatever was typed in between.
func (p *presentation) replay(ctx context.Context, s *shell.Shell, beats int) error {
	w := p.start.Open()
	player := newPlayer(s, w, p.File)
	for _, line := range lesson.CommandsIn(slices.Concat(p.beats[:beats]...)) {
		_ = player.runUnseen(ctx, []argv.Line{line}) // The room saw any error the first time.
		if ctx.Err() != nil {
			return backend.Ended(ctx)
		}
	}
	*p.workspace = *w
	return nil
}
