package view

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/highlight"
	"scansh/repl/shell"
)

// This file runs what is typed after the : key.

// RunText runs each line of a text, up to one that fails.
func (v *View) RunText(ctx context.Context, text string) error {
	for typed := range strings.Lines(text) {
		line, err := v.parse(strings.TrimSpace(typed))
		if err == nil && line != nil {
			err = v.runLine(ctx, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// parse splits a line, and returns nil if it has no command. The key that opened the line counts as
// the colon of a shell command.
func (v *View) parse(text string) (*argv.Line, error) {
	name, _, _ := strings.Cut(text, " ")
	if name == "q" {
		return nil, shell.ErrQuit
	}
	if commands.Lookup([]byte(name)) == nil && v.origin.commands.Find([]byte(":"+name)) != nil {
		text = ":" + text
	}
	var batch argv.Batch
	err := v.origin.commands.NewReader(strings.NewReader(text + "\n")).Read(&batch)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(batch.Lines) == 0 || len(batch.Lines[0].Words) == 0 {
		return nil, nil
	}
	return &batch.Lines[0], nil
}

func (v *View) runLine(ctx context.Context, line *argv.Line) error {
	role := shell.Changes // as any Redis command may
	if command := v.origin.commands.Find(line.Words[0]); command != nil {
		role = command.InView
	}
	if role == shell.Looks {
		return v.look(ctx, line)
	}
	words, _ := redact.Mask(line.Words)
	title := highlight.Clip(argv.Spell(words), v.painter.Width/2)
	seed, pages := v.lanes[0].Engine().Seed(), v.lanes[0].pages
	printed, isFirst := "", true
	resized, err := v.apply(ctx, step{title, func(ctx context.Context, l *lane) error {
		if role == shell.Steps && l.isFinished() { // The other lane may have calls left.
			return nil
		}
		l.isCounted = false
		text, err := l.run(ctx, line, v.painter.Width)
		if isFirst {
			isFirst, printed = false, text
			if now := l.Engine().Seed(); now != seed { // so that :seed random gives every copy the same one
				line = &argv.Line{Kind: argv.Shell, Words: argv.Words(":seed", now.String()), Repeat: 1}
			}
		}
		return err
	}})
	switch {
	case err != nil, resized:
	case v.lanes[0].pages > pages, role == shell.Steps:
		v.caption = v.narrator().calls()
	default:
		v.caption = []string{v.painter.Command.Paint(title) + "\n" + printed}
	}
	return err
}

// look runs a line that changes nothing, in each lane.
func (v *View) look(ctx context.Context, line *argv.Line) error {
	var texts, caption []string
	for _, l := range v.shown() {
		text, err := l.run(ctx, line, v.painter.Width)
		if err != nil {
			return err
		}
		texts, caption = append(texts, text), append(caption, v.narrator().lead(l)+"\n"+text)
		if l.Discussed != nil {
			v.picked, l.Discussed = l.Discussed, nil
		}
	}
	if len(slices.Compact(texts)) == 1 {
		caption = texts[:1]
	}
	v.caption = caption
	return nil
}
