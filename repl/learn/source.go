package learn

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A source is a script, and where it came from.
type source struct {
	*lesson.Script
	id     string // under which progress is saved
	number int    // of a built-in lesson, or notBuiltIn
}

const notBuiltIn = -1

// title returns what a heading calls the script.
func (from source) title() string {
	switch {
	case from.number != notBuiltIn:
		return fmt.Sprintf("Lesson %d: %s", from.number, from.Blocks[0].Text)
	case from.IsLesson():
		return from.Blocks[0].Text
	}
	return filepath.Base(from.File)
}

// stepHeading says which of so many steps, counted from 0, is on the screen.
func stepHeading(title string, step, steps int) string {
	if step == steps {
		return title + " · the end"
	}
	return fmt.Sprintf("%s · step %d of %d", title, step+1, steps)
}

// stepNumbered reads a step's number as it was typed, and returns the step counted from 0.
func stepNumbered(typed string, steps int, command string) (int, error) {
	number, err := strconv.Atoi(typed)
	if err != nil || number < 1 || number > steps {
		return 0, session.Mistakef("give a step from 1 to %d, as in %s step 1", steps, command)
	}
	return number - 1, nil
}

// readSource reads a built-in lesson by its number, or else a file.
func (r *Classroom) readSource(s *shell.Shell, name string) (source, error) {
	if _, err := strconv.Atoi(name); err != nil {
		return r.readFile(s, name)
	}
	entry, number, err := builtInLesson(name)
	if err != nil {
		return source{}, err
	}
	script, err := readScript(s, entry.File, strings.NewReader(entry.Source))
	return source{script, entry.ID, number}, err
}

// readScript reads a script, with only the narration that is meant for this front.
func readScript(s *shell.Shell, name string, in io.Reader) (*lesson.Script, error) {
	script, err := lesson.Read(name, in, s.Commands.NewReader)
	switch {
	case err != nil:
	case s.Out.Painter.InPage:
		script.LeaveOut(lesson.InATerminal)
	default:
		script.LeaveOut(lesson.InThePage)
	}
	return script, err
}

func (r *Classroom) readFile(s *shell.Shell, name string) (source, error) {
	var script *lesson.Script
	file, err := r.open(name)
	if err == nil {
		script, err = readScript(s, name, file)
		_ = file.Close()
	}
	if _, ok := errors.AsType[*lesson.Error](err); ok {
		return source{}, session.Mistake(err.Error())
	}
	if err != nil {
		return source{}, session.Mistakef("cannot read %s: %v. :lesson lists the built-in lessons", name, output.WithoutPath(err))
	}
	id := name
	if r.OpenFile == nil {
		id, err = filepath.Abs(name)
	}
	return source{Script: script, id: id, number: notBuiltIn}, err
}

func (r *Classroom) open(name string) (io.ReadCloser, error) {
	if r.OpenFile != nil {
		return r.OpenFile(name)
	}
	return os.Open(name)
}

// readLesson is readSource for a script that must be a lesson.
func (r *Classroom) readLesson(s *shell.Shell, name string) (source, *lesson.Lesson, error) {
	from, err := r.readSource(s, name)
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
	if err != nil || number < 0 || number >= len(catalog) {
		return lesson.Entry{}, 0, session.Mistakef("give a lesson's number, from 0 to %d. :lesson lists them", len(catalog)-1)
	}
	return catalog[number], number, nil
}
