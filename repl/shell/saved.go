package shell

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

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

func (s *Shell) refuseWholeSave(line int) error {
	s.Out.Line = line
	return s.Session().Abort(fmt.Sprintf("this save names its own databases, so it would overwrite database 0 and not go into database %d. "+
		"None of it was run. To restore each database in its place, load it from database 0. "+
		"To copy one database into another, save that one with :save FILE '*'", s.Workspace().Backend.DB()))
}

// runSignature runs the line that starts a save, unless the next command shows one that is refused.
func (s *Shell) runSignature(ctx context.Context, lines *feed, from source) error {
	signature := *lines.take()
	if !s.refusesWholeSave() {
		return from.run(ctx, &signature)
	}
	signature.Text, signature.Words = bytes.Clone(signature.Text), argv.Clone(signature.Words) // The feed reads on.
	next, err := lines.peek(ctx)
	for err == nil && isCommentOrBlank(*next) {
		lines.take()
		next, err = lines.peek(ctx)
	}
	if err == nil && save.NamesDatabase(next.Words) { // The caller meets any error from peek again.
		return s.refuseWholeSave(signature.Number)
	}
	return from.run(ctx, &signature)
}

// VetFile refuses ahead of time a file that RunFile would refuse at its first line. It leaves other
// faults to RunFile, and also a pipe, which can be read only once.
func (s *Shell) VetFile(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	return s.With(s.Out.InFile(path)).vet(file)
}

// vet is VetFile for the unread part of some input, which it leaves unread.
func (s *Shell) vet(in io.Reader) error {
	file := unreadPart(in)
	if file == nil {
		return nil
	}
	var batch argv.Batch
	_ = s.Commands.NewReader(io.NewSectionReader(file, 0, 64<<10)).Read(&batch)
	lines := slices.DeleteFunc(batch.Lines, isCommentOrBlank)
	switch {
	case len(lines) == 0 || !save.IsSignature(lines[0].Words):
	case save.PromisesEnd(lines[0].Words) && s.lacksEnd(file):
		s.Out.Line = lines[0].Number
		return s.Session().Abort(errCutShort.Error() + ". None of it was run")
	case len(lines) > 1 && s.refusesWholeSave() && save.NamesDatabase(lines[1].Words):
		return s.refuseWholeSave(lines[0].Number)
	}
	return nil
}

// unreadPart returns the rest of a regular file, or nil for any other input.
func unreadPart(in io.Reader) *io.SectionReader {
	file, ok := in.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(file, offset, info.Size()-offset)
}
