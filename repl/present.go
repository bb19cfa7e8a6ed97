package repl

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
	"scansh/highlight"
	"scansh/repl/lesson"
	"scansh/repl/screen"
)

func presentCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":present", syntax: "(number|file|NEXT|QUIT)", min: 1, max: 1, unsplit: true, run: (*Shell).present,
			summary: "Show a script or a lesson, one command for each Enter.",
			example: ":present 1\n:present next\n:present quit",
		},
		{
			name: ":back", syntax: "[count]", max: 1, run: (*Shell).back,
			summary: "Take back a presentation's last Enter, or several.",
			example: ":present 1\n:present next\n:back",
		},
	}
}

// A talk is a script being presented.
type talk struct {
	shell *Shell
	*lesson.Script
	beats [][]lesson.Block
	shown int
	piped bool      // it began before any input was read, so blank lines are kept
	start *snapshot // nil on a real server
}

func (s *Shell) present(ctx context.Context, r request) error {
	if err := s.outsideScripted(r); err != nil {
		return err
	}
	switch strings.ToLower(r.phrase()) {
	case "next":
		return s.inTalk(func(t *talk) error { return t.next(ctx) })
	case "quit":
		return s.inTalk(func(*talk) error { return s.leave("The presentation is over.") })
	}
	return s.startNamed(ctx, r, s.Present)
}

func (s *Shell) inTalk(do func(*talk) error) error {
	if s.talk == nil {
		return mistake("nothing is being presented. Type :present and a file, or a lesson's number")
	}
	return do(s.talk)
}

// Present starts to present a built-in lesson by its number, or else a file. A lesson gets its own
// workspace. Any other script runs on the user's, as it would if it were loaded.
func (s *Shell) Present(_ context.Context, name string) error {
	script, _, number, err := readScript(name)
	if err != nil {
		return err
	}
	s.dismiss()
	t, place := &talk{shell: s, Script: script, beats: script.Beats(), piped: s.file == ""}, ""
	if script.IsLesson() {
		_ = s.borrow(func() error { return nil })
		place = ", on its own keys"
	}
	if s.talk, s.painter.Step = t, nextCommand; s.engine != nil {
		t.start = s.snapshot()
	} else {
		place = ", on the real server"
	}
	text := s.newNarration()
	if number > 0 {
		name = "lesson " + name
	}
	text.say("Presenting " + name + place + ". Type any command in between.")
	text.footer("`Enter` goes on, `:back` takes that back, and `:present quit` ends.")
	return s.show(screen.Screen{Text: text.String(), Data: "OK"})
}

// next shows the next beat. A program gets all its parts as one JSON array.
func (t *talk) next(ctx context.Context) error {
	s := t.shell
	if t.shown == len(t.beats) {
		return s.confirm("That was the end. :back steps back, and :present quit ends the presentation.")
	}
	if !s.config.Printer.Format.IsJSON() {
		return t.play(ctx)
	}
	printed, err := s.capture(func() error { return t.play(ctx) })
	parts := []json.RawMessage{}
	for line := range bytes.Lines(printed) {
		parts = append(parts, line)
	}
	return cmp.Or(err, s.show(screen.Screen{Data: parts}))
}

// play shows a beat's comments, and runs its command.
func (t *talk) play(ctx context.Context) error {
	s, beat := t.shell, t.beats[t.shown]
	t.shown++
	from := s.source
	from.echo, from.scripted, from.paging = true, true, false
	if from.file != "" {
		from.file = t.File
	}
	defer s.switchSource(from)()
	for i, block := range beat {
		if block.Command == nil {
			_ = t.narrate(block, i > 0) // proceed sees a failed write
			continue
		}
		switch err := s.runLine(ctx, block.Command); {
		case errors.Is(err, ErrQuit): // It ends the script, and should not take the screen away.
			t.beats = t.beats[:t.shown]
		case err != nil:
			if isVital(block.Command.Words) { // The lines after it would reach the wrong data.
				t.shown--
			}
			return err
		}
	}
	return nil
}

// runBlank takes a blank line of piped input for the presenter's Enter.
func (s *Shell) runBlank(ctx context.Context, line *argv.Line) error {
	if s.talk == nil || line.Kind != argv.Blank || !s.talk.piped || s.depth > 0 {
		return nil
	}
	return s.talk.next(ctx)
}

func (t *talk) narrate(block lesson.Block, followsAnother bool) error {
	text := t.shell.newNarration()
	if t.IsLesson() {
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
	return t.shell.show(answer)
}

func (s *Shell) back(ctx context.Context, r request) error {
	count, err := r.positive(0)
	if err == nil {
		err = s.outsideScripted(r)
	}
	if err != nil {
		return err
	}
	return s.inTalk(func(t *talk) error { return t.goTo(ctx, max(0, t.shown-count)) })
}

// goTo replays the script from its start, which also undoes whatever was typed in between.
func (t *talk) goTo(ctx context.Context, shown int) error {
	s, sentence := t.shell, "Stepped back, but what ran on the server stays done."
	if t.start != nil {
		before := s.workspace
		s.restore(t.start)
		s.mark, s.explained = nil, t.start.explained
		for _, line := range lesson.CommandsIn(slices.Concat(t.beats[:shown]...)) {
			// A command that fails has been seen to.
			if _, _ = s.perform(ctx, t.File, []argv.Line{line}, false); ctx.Err() != nil {
				s.workspace = before
				return ctx.Err()
			}
		}
		sentence = "Stepped back, and the data with it."
	}
	t.shown = shown
	if lines := lesson.CommandsIn(slices.Concat(t.beats[shown:]...)); len(lines) > 0 {
		command, _, _ := strings.Cut(string(asWritten(&lines[0])), "\n")
		sentence += fmt.Sprintf(" The next command is %.60s", highlight.Text([]byte(command)))
	}
	return s.confirm(sentence)
}
