package shell

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/repl/job/save"
)

// A whole save selects its own databases. Whoever loads one into a server from database 9 means it
// to go there, and would overwrite database 0 instead. The embedded engine has nothing lasting to
// lose, and there -n is the way to look at one database of a save.

// guardsDatabase reports whether a save that names a database may have to be refused now.
func (s *Shell) guardsDatabase() bool {
	b := s.Workspace().Backend
	return b.About().Remote && b.DB() != 0
}

// checkDatabase refuses a save that would not go into the selected database. It is given the save's
// first two statements.
func (s *Shell) checkDatabase(signature, next *argv.Line) error {
	var reason string
	selected := s.Workspace().Backend.DB()
	switch db, isBackup := save.BackupOf(next.Words); {
	case !s.guardsDatabase():
		return nil
	case isBackup && db != selected:
		reason = fmt.Sprintf("this is a backup of database %d, so it would not go into database %d. None of it was run. "+
			"To undo, load it from database %[1]d", db, selected)
	case save.NamesDatabase(next.Words):
		reason = fmt.Sprintf("this save names its own databases, so it would overwrite database 0 and not go into database %d. "+
			"None of it was run. To restore each database in its place, load it from database 0. "+
			"To copy one database into another, save that one with :save FILE '*'", selected)
	default:
		return nil
	}
	s.Out.Line = signature.Number
	return s.Session().Abort(reason)
}

// A markRunner runs the lines in which a save describes itself.
type markRunner struct {
	*Shell
	lines    *feed
	from     source
	returnTo *int // while a backup runs, the database that was selected before
}

// run runs the next line, which is a mark with these words.
func (m *markRunner) run(ctx context.Context, words [][]byte) error {
	if save.IsSignature(words) {
		return m.runSignature(ctx)
	}
	if err := m.from.run(ctx, m.lines.take()); err != nil {
		return err
	}
	selected := m.Workspace().Backend.DB()
	if db, isBackup := save.BackupOf(words); isBackup {
		m.returnTo = &selected
		place := cmp.Or(m.Workspace().Backend.About().Addr, "the embedded engine, and on no server")
		m.Out.Note(fmt.Sprintf("This backup puts its keys back over any newer values, in database %d on %s.", db, place))
		return nil
	}
	returnTo := m.returnTo
	m.returnTo = nil
	if returnTo == nil || *returnTo == selected {
		return nil
	}
	return m.With(m.Out.Quiet()).Session().RunCommand(ctx, argv.Words("SELECT", strconv.Itoa(*returnTo)))
}

// runSignature runs the line that starts a save, unless the next command shows one that is refused.
func (m *markRunner) runSignature(ctx context.Context) error {
	signature := *m.lines.take()
	if !m.guardsDatabase() {
		return m.from.run(ctx, &signature)
	}
	signature.Text, signature.Words = bytes.Clone(signature.Text), argv.Clone(signature.Words) // The feed reads on.
	next, err := m.lines.peek(ctx)
	for err == nil && isCommentOrBlank(*next) {
		m.lines.take()
		next, err = m.lines.peek(ctx)
	}
	if err == nil { // The caller meets any error from peek again.
		if err := m.checkDatabase(&signature, next); err != nil {
			return err
		}
	}
	return m.from.run(ctx, &signature)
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
	case len(lines) > 1:
		return s.checkDatabase(&lines[0], &lines[1])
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
