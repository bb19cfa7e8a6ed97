package teach

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/repl/lesson"
	"scansh/repl/screen"
	"scansh/repl/session"
	"scansh/repl/shell"
)

func (r *Classroom) lessonCommands() shell.Table {
	return shell.Table{{
		Name: ":lesson", Syntax: "[number|file|NEXT|RESTART|QUIT|STEP number|SCRIPT number|HANDOUT (number|file)]", Max: 2, Unsplit: true,
		Run:     r.lessonCommand,
		Summary: "List the lessons, start one, move about in it, or print it.",
		Example: ":lesson 1\n:lesson step 2\n:lesson restart\n:lesson quit\n:lesson handout 1",
	}}
}

func (r *Classroom) lessonCommand(ctx context.Context, c *shell.Call) error {
	s := c.Shell
	words := strings.Fields(strings.ToLower(c.Phrase()))
	if len(words) == 0 {
		return r.listLessons(s)
	}
	keyword, rest := words[0], strings.Join(words[1:], " ")
	switch {
	case keyword == "script":
		return printScript(s, rest)
	case keyword == "handout" && rest != "":
		c.DropFirstWord()
		return startNamed(ctx, c, r.printHandout)
	case keyword == "handout":
		return session.Mistake("name a lesson by its number or its file, as in :lesson handout 1")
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
		return session.Mistake("a presentation takes no answers. Enter goes on, and :present quit ends it")
	}
	return session.Mistake("no lesson is open. :lesson lists them, and :lesson 1 starts the first")
}

// StartLesson opens a built-in lesson by its number, or else a file, where the learner left it.
func (r *Classroom) StartLesson(ctx context.Context, s *shell.Shell, name string) error {
	from, parsed, err := readLesson(s, name)
	if err != nil {
		return err
	}
	if from.number == 0 {
		if err := r.verify(ctx, s, parsed); err != nil {
			return err
		}
	}
	r.warnOnce(s.Out, r.progress.Load())
	step, remark := r.progress.Resume(from.id, parsed), ""
	switch current := s.Workspace(); {
	case step > 0:
		remark = "You stopped here. `:lesson step 1` starts from the top."
	case current.Backend.About().Lasting:
		remark = "A lesson has its own keys: the server is not touched until `:lesson quit`."
	case !current.Practice:
		remark = "A lesson has its own keys, so try anything. `:lesson quit` leaves it."
	}
	st := &study{Lesson: parsed, room: r, id: from.id, number: from.number}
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
		w.Observer = evidence
		if err := p.runUnseen(ctx, step.Commands); err != nil {
			return err
		}
		if step.IsPrediction() {
			continue
		}
		if short := assess(step, w, evidence, &step.Commands[len(step.Commands)-1]); short != nil {
			return session.Mistakef("%s:%d: the step's own solution fails this check, which found: %.200s", l.File, short.Line, short.Found)
		}
	}
	return p.runUnseen(ctx, lesson.CommandsIn(l.Ending))
}

func (r *Classroom) listLessons(s *shell.Shell) error {
	type listed struct {
		Number int    `json:"number"`
		Title  string `json:"title"`
		Done   bool   `json:"done"`
	}
	var list []listed
	text := newNarration(s.Out)
	r.warnOnce(s.Out, r.progress.Load())
	for i := range lesson.Catalog() {
		from, l, err := readLesson(s, strconv.Itoa(i+1))
		if err != nil {
			return err
		}
		row := listed{from.number, l.Title, r.progress.Done(from.id)}
		list = append(list, row)
		text.listing(row.Number, l, row.Done, r.progress.Resume(from.id, l))
	}
	suggested := slices.IndexFunc(list, func(row listed) bool { return !row.Done })
	st, inOne := s.Guide.(*study)
	switch {
	case inOne && st.step < len(st.Steps):
		text.footer("You are in \"" + st.Title + "\". `:lesson next` shows your step, and `:lesson quit` leaves.")
	case suggested < 0:
		text.footer("You have done them all. `:lesson 1` starts the first again.")
	default:
		text.footer(fmt.Sprintf("Each takes five to eight minutes. Type `:lesson %d` to begin.", list[suggested].Number))
	}
	return s.Out.Show(screen.Screen{Text: text.String(), Data: list})
}

func printScript(s *shell.Shell, name string) error {
	entry, _, err := builtInLesson(name)
	if err != nil {
		return err
	}
	return s.Out.Show(screen.Screen{Text: entry.Source, Data: entry.Source})
}

// printHandout prints all that presenting a lesson would show.
func (r *Classroom) printHandout(ctx context.Context, s *shell.Shell, name string) error {
	from, _, err := readLesson(s, name)
	if err != nil {
		return err
	}
	text := newNarration(s.Out)
	if err := newPlayer(s, r.newWorkspace(), from.File).recite(ctx, text, slices.Concat(from.Beats()...)); err != nil {
		return err
	}
	return s.Out.Show(screen.Screen{Text: text.String(), Data: screen.Name(text.String())})
}
