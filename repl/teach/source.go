package teach

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"scansh/repl/lesson"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A source is a script, and where it came from.
type source struct {
	*lesson.Script
	id     string // under which progress is saved
	number int    // of a built-in lesson; 0 for a file
}

// readSource reads a built-in lesson by its number, or else a file.
func readSource(s *shell.Shell, name string) (source, error) {
	if _, err := strconv.Atoi(name); err != nil {
		return readFile(s, name)
	}
	entry, number, err := builtInLesson(name)
	if err != nil {
		return source{}, err
	}
	script, err := lesson.Read(entry.File, strings.NewReader(entry.Source), s.Commands.NewReader)
	return source{script, entry.ID, number}, err
}

func readFile(s *shell.Shell, name string) (source, error) {
	var script *lesson.Script
	file, err := os.Open(name)
	if err == nil {
		script, err = lesson.Read(name, file, s.Commands.NewReader)
		_ = file.Close()
	}
	if _, ok := errors.AsType[*lesson.Error](err); ok {
		return source{}, session.Mistake(err.Error())
	}
	if err != nil {
		return source{}, session.Mistakef("cannot read %s: %v. :lesson lists the built-in lessons", name, output.WithoutPath(err))
	}
	id, err := filepath.Abs(name)
	return source{Script: script, id: id}, err
}

// readLesson is readSource for a script that must be a lesson.
func readLesson(s *shell.Shell, name string) (source, *lesson.Lesson, error) {
	from, err := readSource(s, name)
	if err != nil {
		return from, nil, err
	}
	parsed, err := lesson.Parse(from.Script)
	if err != nil {
		return from, nil, session.Mistake(err.Error())
	}
	return from, parsed, nil
}

func builtInLesson(name string) (_ lesson.Entry, number int, _ error) {
	catalog := lesson.Catalog()
	number, err := strconv.Atoi(name)
	if err != nil || number < 1 || number > len(catalog) {
		return lesson.Entry{}, 0, session.Mistakef("give a lesson's number, from 1 to %d. :lesson lists them", len(catalog))
	}
	return catalog[number-1], number, nil
}
