package shell

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"scansh/commands/argv"
	"scansh/repl/job/save"
)

// A whole save selects its own databases. Whoever loads one into a server from database 9 means it
// to go there, and would overwrite database 0 instead. The embedded engine has nothing lasting to
// lose, and there -n is the way to look at one database of a save.

// refusesWholeSave reports whether a whole save may not be loaded now.
func (s *Shell) refusesWholeSave() bool {
	b := s.Workspace().Backend
	return b.About().Remote && b.DB() != 0
}

func (s *Shell) refuseWholeSave(signature *argv.Line) error {
	s.Out.Line = signature.Number
	return s.Session().Abort(fmt.Sprintf("this save names its own databases, so it would overwrite database 0 and not go into database %d. "+
		"None of it was run. To restore each database in its place, load it from database 0. "+
		"To copy one database into another, save that one with :save FILE '*'", s.Workspace().Backend.DB()))
}

// runSignature runs the line that starts a save, unless the next command shows one that is refused.
func (s *Shell) runSignature(ctx context.Context, lines *feed, from source) error {
	if !s.refusesWholeSave() {
		return from.run(ctx, lines.take())
	}
	held := []argv.Line{cloneLine(lines.take())}
	next, err := lines.peek(ctx)
	for err == nil && isCommentOrBlank(*next) {
		held = append(held, cloneLine(lines.take()))
		next, err = lines.peek(ctx)
	}
	if err == nil && save.NamesDatabase(next.Words) {
		return s.refuseWholeSave(&held[0])
	}
	for i := range held { // The caller meets any error from peek again.
		if err := from.run(ctx, &held[i]); err != nil {
			return err
		}
	}
	return nil
}

// cloneLine returns a line that stays valid while the feed reads on.
func cloneLine(line *argv.Line) argv.Line {
	clone := *line
	clone.Text, clone.Words = bytes.Clone(line.Text), nil
	for _, word := range line.Words {
		clone.Words = append(clone.Words, bytes.Clone(word))
	}
	return clone
}

// VetFile refuses ahead of time a file that RunFile would refuse at its first line. It leaves other
// faults to RunFile, and also a pipe, which can be read only once.
func (s *Shell) VetFile(ctx context.Context, path string) error {
	if info, err := os.Stat(path); !s.refusesWholeSave() || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	first, second := s.firstCommands(ctx, path)
	if save.IsSignature(first.Words) && save.NamesDatabase(second.Words) {
		return s.With(s.Out.InFile(path)).refuseWholeSave(&first)
	}
	return nil
}

// firstCommands returns a file's first two commands. One that it cannot read has no words.
func (s *Shell) firstCommands(ctx context.Context, path string) (first, second argv.Line) {
	const enough = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return first, second
	}
	defer func() { _ = file.Close() }()
	lines := newFeed(s.Commands.NewReader(io.LimitReader(file, enough)), false)
	defer lines.close()
	for _, line := range []*argv.Line{&first, &second} {
		if _, err := lines.peek(ctx); err == nil {
			*line = cloneLine(lines.take())
		}
	}
	return first, second
}
