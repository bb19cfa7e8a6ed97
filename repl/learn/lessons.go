package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"scansh/highlight"
	"scansh/repl/learn/lesson"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func (r *Classroom) lessonCommands() shell.Table {
	return shell.Table{{
		Name: ":lesson", Syntax: "[number|file|NEXT|RESTART|QUIT|STEP number|SCRIPT number|(HANDOUT|WORKSHEET|SLIDES) (number|file)]", Max: shell.Unlimited, Unsplit: true,
		NeedsNoData: true,
		MustSucceed: starts,
		Run:         r.lessonCommand,
		Summary:     "List the lessons, start one, move about in it, or print it.",
		Example:     ":lesson 1\n:lesson step 2\n:lesson restart\n:lesson quit\n:lesson handout 1",
	}}
}

func (r *Classroom) lessonCommand(ctx context.Context, c *shell.Call) error {
	s := c.Shell
	words := strings.Fields(strings.ToLower(c.Phrase()))
	if len(words) == 0 {
		return r.listLessons(s)
	}
	keyword, rest := words[0], strings.Join(words[1:], " ")
	printer := map[string]func(context.Context, *shell.Shell, string) error{
		"handout": r.printHandout, "worksheet": r.printWorksheet, "slides": r.printSlides,
	}[keyword]
	switch {
	case keyword == "script":
		return printScript(s, rest)
	case printer != nil && len(words) > 2 && strings.Trim(rest, "0123456789, ") == "":
		return session.Mistakef("print one lesson at a time, as in :lesson %s %s", keyword, strings.Trim(words[1], ","))
	case len(c.Args) > 2:
		return c.Usage()
	case printer != nil && rest != "":
		c.DropFirstWord()
		return startNamed(ctx, c, printer)
	case printer != nil:
		return session.Mistakef("name a lesson by its number or its file, as in :lesson %s 1", keyword)
	case keyword == "step":
		return inLesson(s, func(st *study) error { return st.jump(ctx, s, rest) })
	case keyword == "quit" && rest == "":
		return inLesson(s, func(*study) error { return leave(s, "Left the lesson.") })
	case keyword == "restart" && rest == "":
		return inLesson(s, func(st *study) error { return st.open(ctx, s, min(st.step, len(st.Steps)-1), "") })
	case keyword == "next" && rest == "":
		return inLesson(s, func(st *study) error { return st.Next(ctx, s) })
	}
	return startNamed(ctx, c, r.StartLesson)
}

// inLesson does something with the open lesson, or says that there is none.
func inLesson(s *shell.Shell, do func(*study) error) error {
	switch guide := s.Guide.(type) {
	case *study:
		return do(guide)
	case *presentation:
		return session.Mistake("this is a presentation. Enter goes on, :present step 2 jumps, and :present quit ends it")
	}
	return session.Mistake("no lesson is open. :lesson lists them, and :lesson 0 starts the first")
}

// StartLesson opens a built-in lesson by its number, or else a file, where the learner left it.
func (r *Classroom) StartLesson(ctx context.Context, s *shell.Shell, name string) error {
	from, parsed, err := r.readLesson(s, name)
	if err != nil {
		return err
	}
	if from.number == notBuiltIn {
		if err := r.verify(ctx, s, parsed); err != nil {
			return err
		}
	}
	r.warnOnce(s.Out, r.Progress.Load())
	standing := r.Progress.Standing(from.id, parsed)
	step, remark := standing.Resume(), ""
	switch current := s.Workspace(); {
	case step > 0:
		remark = "You stopped here. `:lesson step 1` starts from the top."
	case current.Backend.About().Remote:
		remark = "A lesson has its own keys: the server is not touched until `:lesson quit`."
	case !current.Practice:
		remark = "A lesson has its own keys, so you can do no harm. `:lesson quit` leaves it."
	}
	st := &study{Lesson: parsed, room: r, from: from, standing: standing, script: replay{Lesson: parsed, room: r}, missed: map[int]bool{}}
	return st.open(ctx, s, step, remark)
}

// verify plays a whole lesson unseen, so that its author hears of a mistake before the class does.
func (r *Classroom) verify(ctx context.Context, s *shell.Shell, l *lesson.Lesson) error {
	w := r.newWorkspace()
	p := newPlayer(s, w, l.File)
	for i := range l.Steps {
		step := &l.Steps[i]
		if err := p.runUnseen(ctx, lesson.CommandsIn(step.Opening)); err != nil {
			return err
		}
		evidence := new(lesson.Evidence)
		w.Observer, w.Scanned = evidence, 0
		if err := p.runUnseen(ctx, step.Commands); err != nil {
			return err
		}
		if step.IsPrediction() || step.IsDoneOutside() {
			continue
		}
		if short := assess(step, w, evidence, &step.Commands[len(step.Commands)-1]); short != nil {
			return session.Mistakef("%s:%d: the step's own solution fails this check, which found: %s", l.File, short.Line, highlight.Clip(fmt.Sprint(short.Found), 200))
		}
	}
	return p.runUnseen(ctx, lesson.CommandsIn(l.Ending))
}

func (r *Classroom) listLessons(s *shell.Shell) error {
	list, err := r.List(s)
	if err != nil {
		return err
	}
	text := newNarration(s.Out)
	for _, row := range list {
		text.listing(row)
	}
	suggested := slices.IndexFunc(list, func(row Listed) bool { return !row.Done })
	st, inOne := s.Guide.(*study)
	switch {
	case inOne && st.step < len(st.Steps):
		text.footer("You are in \"" + st.Title + "\". `:lesson next` shows your step, and `:lesson quit` leaves.")
	case suggested < 0:
		text.footer("You have done them all. `:lesson 0` starts the first again.")
	default:
		text.footer(fmt.Sprintf("Each takes five to eight minutes. Type `:lesson %d` to begin.", list[suggested].Number))
	}
	return s.Out.Show(prose.Screen{Text: text.String(), Data: list})
}
