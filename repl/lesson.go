package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"scansh/repl/lesson"
	"scansh/repl/screen"
)

func lessonCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":lesson", syntax: "[number|file|NEXT|RESTART|QUIT|STEP number|SCRIPT number|HANDOUT (number|file)]", max: 2, unsplit: true,
			run:     (*Shell).lessonCommand,
			summary: "List the lessons, start one, move about in it, or print it.",
			example: ":lesson 1\n:lesson step 2\n:lesson restart\n:lesson quit\n:lesson handout 1",
		},
		{
			name: ":answer", syntax: "text...", min: 1, max: unlimited, unsplit: true, run: (*Shell).answer,
			summary: "Give your prediction in a lesson.",
			example: ":lesson 2\n:answer b",
		},
		{
			name: ":hint", run: (*Shell).hint,
			summary: "Get a nudge on a lesson's step.",
			example: ":lesson 1\n:hint",
		},
		{
			name: ":solution", run: (*Shell).solution,
			summary: "Show and run the answer to a lesson's step.",
			example: ":lesson 1\n:solution",
		},
	}
}

func (s *Shell) lessonCommand(ctx context.Context, r request) error {
	if err := s.outsideScripted(r); err != nil {
		return err
	}
	words := strings.Fields(strings.ToLower(r.phrase()))
	if len(words) == 0 {
		return s.listLessons()
	}
	switch keyword, rest := words[0], strings.Join(words[1:], " "); {
	case keyword == "script":
		return s.printLesson(rest)
	case keyword == "handout" && rest != "":
		return s.startNamed(ctx, r.afterKeyword(), s.printHandout)
	case keyword == "handout":
		return mistake("name a lesson by its number or its file, as in :lesson handout 1")
	case keyword == "step":
		return s.goToStep(ctx, rest)
	case rest != "":
	case keyword == "quit":
		return s.quitLesson()
	case keyword == "restart":
		return s.inLesson(func(st *study) error { return st.open(ctx, min(st.step, len(st.Steps)-1), "") })
	case keyword == "next":
		return s.inLesson(func(st *study) error { return st.next(ctx) })
	}
	return s.startNamed(ctx, r, s.StartLesson)
}

func (s *Shell) inLesson(do func(*study) error) error {
	if s.talk != nil {
		return mistake("a presentation takes no answers. Enter goes on, and :present quit ends it")
	}
	if s.study == nil {
		return mistake("no lesson is open. :lesson lists them, and :lesson 1 starts the first")
	}
	return do(s.study)
}

// StartLesson opens a built-in lesson by its number, or else a file, where the learner left it.
func (s *Shell) StartLesson(ctx context.Context, name string) error {
	script, id, number, err := readScript(name)
	if err != nil {
		return err
	}
	parsed, err := lesson.Parse(script)
	if err != nil {
		return mistake(err.Error())
	}
	st := &study{Lesson: parsed, shell: s, id: id, number: number}
	if number == 0 {
		if err := st.verify(ctx); err != nil {
			return err
		}
	}
	s.warnOnce(s.progress.Load())
	step, remark := s.progress.Resume(id, parsed), ""
	switch {
	case step > 0:
		remark = "You stopped here. `:lesson step 1` starts from the top."
	case s.own == nil && s.engine == nil:
		remark = "A lesson has its own keys: the server is not touched until `:lesson quit`."
	case s.own == nil:
		remark = "A lesson has its own keys, so try anything. `:lesson quit` leaves it."
	}
	return st.open(ctx, step, remark)
}

// readScript reads a built-in lesson by its number, or else a file, whose number is 0.
func readScript(name string) (_ *lesson.Script, id string, number int, err error) {
	if _, err := strconv.Atoi(name); err == nil {
		entry, number, err := builtInLesson(name)
		if err != nil {
			return nil, "", 0, err
		}
		script, err := lesson.Read(entry.File, strings.NewReader(entry.Source), newReader)
		return script, entry.ID, number, err
	}
	var script *lesson.Script
	file, err := os.Open(name)
	if err == nil {
		script, err = lesson.Read(name, file, newReader)
		_ = file.Close()
	}
	if _, ok := errors.AsType[*lesson.Error](err); ok {
		return nil, "", 0, mistake(err.Error())
	} else if err != nil {
		return nil, "", 0, mistakef("cannot read %s: %v. :lesson lists the built-in lessons", name, withoutPath(err))
	}
	id, err = filepath.Abs(name)
	return script, id, 0, err
}

func builtInLesson(name string) (_ lesson.Entry, number int, _ error) {
	catalog := lesson.Catalog()
	number, err := strconv.Atoi(name)
	if err != nil || number < 1 || number > len(catalog) {
		return lesson.Entry{}, 0, mistakef("give a lesson's number, from 1 to %d. :lesson lists them", len(catalog))
	}
	return catalog[number-1], number, nil
}

func (s *Shell) listLessons() error {
	type listed struct {
		Number int    `json:"number"`
		Title  string `json:"title"`
		Done   bool   `json:"done"`
	}
	var list []listed
	text, suggested := s.newNarration(), 0
	s.warnOnce(s.progress.Load())
	for i, entry := range lesson.Catalog() {
		script, _, _, err := readScript(strconv.Itoa(i + 1))
		if err != nil {
			return err
		}
		l, err := lesson.Parse(script)
		if err != nil {
			return err
		}
		row := listed{i + 1, l.Title, s.progress.Done(entry.ID)}
		if list = append(list, row); !row.Done && suggested == 0 {
			suggested = row.Number
		}
		text.listing(row.Number, l, row.Done, s.progress.Resume(entry.ID, l))
	}
	switch {
	case s.study != nil && s.study.step < len(s.study.Steps):
		text.footer("You are in \"" + s.study.Title + "\". `:lesson next` shows your step, and `:lesson quit` leaves.")
	case suggested == 0:
		text.footer("You have done them all. `:lesson 1` starts the first again.")
	default:
		text.footer(fmt.Sprintf("Each takes five to eight minutes. Type `:lesson %d` to begin.", suggested))
	}
	return s.show(screen.Screen{Text: text.String(), Data: list})
}

func (s *Shell) printLesson(name string) error {
	entry, _, err := builtInLesson(name)
	if err != nil {
		return err
	}
	return s.show(screen.Screen{Text: entry.Source, Data: entry.Source})
}

// printHandout prints all that presenting a lesson would show.
func (s *Shell) printHandout(ctx context.Context, name string) error {
	script, _, _, err := readScript(name)
	if err != nil {
		return err
	}
	if _, err := lesson.Parse(script); err != nil {
		return mistake(err.Error())
	}
	defer s.rehearse()()
	text := s.newNarration()
	if err := s.recite(ctx, text, script.File, slices.Concat(script.Beats()...)); err != nil {
		return err
	}
	return s.show(screen.Screen{Text: text.String(), Data: screen.Name(text.String())})
}

func (s *Shell) goToStep(ctx context.Context, name string) error {
	return s.inLesson(func(st *study) error {
		number, err := strconv.Atoi(name)
		if err != nil || number < 1 || number > len(st.Steps) {
			return mistakef("give a step from 1 to %d, as in :lesson step 1", len(st.Steps))
		}
		s.warnOnce(s.progress.Save(st.id, st.Lesson, number-1))
		return st.open(ctx, number-1, "")
	})
}

func (s *Shell) quitLesson() error {
	return s.inLesson(func(*study) error { return s.leave("Left the lesson.") })
}

// warnOnce reports the first failure of the progress file.
func (s *Shell) warnOnce(err error) {
	if err != nil && !s.progressFails {
		s.progressFails = true
		s.log("lesson progress will not be saved: " + err.Error())
	}
}
