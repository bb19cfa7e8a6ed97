package learn

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func (r *Classroom) presentCommands() shell.Table {
	return shell.Table{
		{
			Name: ":present", Syntax: "(number|file|NEXT|STEP number|QUIT)", Min: 1, Max: 2, Unsplit: true, MustSucceed: starts, Run: r.presentCommand,
			Summary: "Show a script or a lesson, one command for each Enter.",
			Example: ":present 1\n:present next\n:present step 3\n:present quit",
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
	phrase := strings.ToLower(c.Phrase())
	if words := strings.Fields(phrase); len(words) > 0 && words[0] == "step" {
		return inPresentation(s, func(p *presentation) error { return p.jump(ctx, s, strings.Join(words[1:], " ")) })
	}
	switch phrase {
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
	return inPresentation(c.Shell, func(p *presentation) error { return p.back(ctx, c.Shell, max(0, p.shown-count)) })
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
	*deck
	shown int
	piped bool // it began before any input was read, so a script's blank lines reach it

	workspace *session.Workspace
	easel     easel
	start     *session.Snapshot // nil if the data cannot be copied
}

// Present starts to present a built-in lesson by its number, or else a file. A lesson gets its own
// workspace. Any other script runs on the user's, as it would if it were loaded.
func (r *Classroom) Present(_ context.Context, s *shell.Shell, name string) error {
	d, err := r.readDeck(s, name)
	if err != nil {
		return err
	}
	p := &presentation{deck: d, piped: s.Out.File == "", workspace: s.Home}
	place := ""
	switch {
	case p.IsLesson():
		p.workspace, place = r.newWorkspace(), ", on its own keys"
	case s.Home.Backend.About().Remote:
		place = ", on the real server"
	}
	if p.workspace.Engine() != nil {
		p.start = p.workspace.Snapshot()
	}
	s.Guide = p
	if d.number != notBuiltIn {
		name = "lesson " + name
	}
	text := newNarration(s.Out)
	text.say("Presenting " + name + place + ". Type any command in between.")
	text.footer("`Enter` or a clicker goes on, `:back` takes that back, and `:present quit` ends.")
	return s.Out.Show(prose.Screen{Text: text.String(), Data: "OK"})
}

// Workspace implements shell.Guide.
func (p *presentation) Workspace() *session.Workspace { return p.workspace }

// StepKey implements shell.Guide.
func (p *presentation) StepKey() string { return p.stepKey }

// TakesEnter implements shell.Guide.
func (p *presentation) TakesEnter() bool { return true }

// Interpret implements shell.Guide.
func (p *presentation) Interpret(s *shell.Shell, typed []byte) []byte {
	return interpret(s, p.prediction(), typed)
}

// Clicker implements shell.Guide.
func (p *presentation) Clicker() (forward, back string) { return ":present next", ":back" }

// prediction returns the one that the room is looking at, or nil.
func (p *presentation) prediction() *lesson.Step {
	if p.shown == 0 {
		return nil
	}
	return p.beats[p.shown-1].Asks
}

// vote shows the reply to the room's answer. The right one goes on.
func (p *presentation) vote(ctx context.Context, s *shell.Shell, answer string) error {
	asked := p.prediction()
	if asked == nil {
		return session.Mistake("no prediction is on the screen. Enter goes on")
	}
	verdict, reply := asked.Judge(answer)
	text := newNarration(s.Out)
	if verdict == lesson.Right {
		text.verdict(true, "The room is right.")
		s.Out.Prose(text.String())
		return p.Next(ctx, s)
	}
	text.judgement(asked, verdict, reply)
	text.footer("Take another vote, or press `Enter` for the answer.")
	return showDocument(s, text.String())
}

// RunLine takes a blank line of piped input for the presenter's Enter.
func (p *presentation) RunLine(ctx context.Context, s *shell.Shell, line *argv.Line) error {
	if line.Kind == argv.Blank && p.piped && s.Depth == 0 {
		return p.Next(ctx, s)
	}
	if s.Scripted {
		return s.Execute(ctx, line)
	}
	line = interpretLine(s, p.prediction(), line)
	err := s.Execute(ctx, line)
	if p.IsLesson() && mayBeAttempt(s, line) {
		p.easel.showChange(s.Out, p.workspace)
	}
	return err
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
	return cmp.Or(err, s.Out.Show(prose.Screen{Data: parts}))
}

// play shows a beat's comments, and runs its command.
func (p *presentation) play(ctx context.Context, s *shell.Shell) error {
	beat := p.beats[p.shown]
	s = s.With(s.Out.WithPager(false))
	headed := p.head(s.Out)
	p.shown++
	p.easel.begin(beat)
	s.Echo, s.Scripted = true, true
	if s.Out.File != "" {
		s.Out.File = p.File
	}
	for i, block := range beat.Blocks {
		if block.Command == nil {
			_ = p.showComment(s.Out, block, i > 0 || headed && p.IsLesson()) // The next command meets a failed write.
			continue
		}
		runner := s
		if block.Unseen {
			runner = s.With(s.Out.Quiet())
			runner.Echo = false
		}
		err := runner.RunLine(ctx, block.Command)
		switch {
		case errors.Is(err, shell.ErrQuit): // It ends the script, and should not take the screen away.
			p.beats = p.beats[:p.shown]
		case err != nil && commands.MustSucceed(block.Command.Words): // The lines after it would reach the wrong data.
			p.shown--
			return err
		case err != nil:
			return err
		}
	}
	return nil
}

// head starts a topic on a clean screen, and a step under a heading. It reports whether it printed one.
func (p *presentation) head(out *output.Output) bool {
	beat := p.beats[p.shown]
	if beat.NewTopic && out.IsTyped() {
		out.Person().Clear()
	}
	if p.shown > 0 && p.beats[p.shown-1].Step == beat.Step {
		return false
	}
	if !beat.NewTopic {
		out.Prose("\n")
	}
	text := newNarration(out)
	text.heading(p.heading(p.shown))
	out.Prose(text.String())
	return out.ShowsProse()
}

func (p *presentation) showComment(out *output.Output, block lesson.Block, followsAnother bool) error {
	text := newNarration(out)
	p.easel.drawFor(text, p.workspace, block)
	p.narrate(text, block)
	answer := prose.Screen{Text: text.String(), Data: map[string]prose.Name{"comment": prose.Name(block.Text)}}
	if followsAnother && block.Mark != lesson.Why {
		answer.Text = "\n" + answer.Text
	}
	return out.Show(answer)
}
