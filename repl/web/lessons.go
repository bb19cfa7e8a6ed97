package web

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/learn/lesson"
	"scansh/repl/shell"
)

// A Guide is the open lesson or presentation. It is empty if there is none.
type Guide struct {
	Address string   `json:"address"` // that opens it again after a reload
	Actions []Action `json:"actions,omitzero"`
	Forward string   `json:"forward,omitzero"` // the line for a clicker's button
	Back    string   `json:"back,omitzero"`
	HasLoop bool     `json:"hasLoop,omitzero"` // it is about the learner's own loop
}

// An Action is a button, and the line that it enters.
type Action struct {
	Label string `json:"label"`
	Line  string `json:"line"`
	Kind  string `json:"kind"` // "main", "choice" or "help"
}

// A Lesson is a row in the list of them.
type Lesson struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Done   bool   `json:"done"`
}

func (p *Page) listLessons() (list []Lesson, err error) {
	listed, err := p.Lessons()
	for _, l := range listed {
		list = append(list, Lesson{l.Number, l.Title, l.Done})
	}
	return list, err
}

// openLesson starts or presents a built-in lesson by its number, or else a file, on a clean screen.
// step is empty for wherever the learner stopped.
func (p *Page) openLesson(ctx context.Context, name, step string, present bool) {
	p.run(ctx, func(ctx context.Context, s *shell.Shell) error {
		p.Clear()
		r := *p.REPL
		r.Shell = s
		if present {
			return r.Present(ctx, name)
		}
		if err := r.StartLesson(ctx, name); err != nil || step == "" || step == strconv.Itoa(r.Lesson().Step) {
			return err
		}
		p.Clear()
		return s.RunWords(ctx, argv.Words(":lesson", "step", step), 1)
	})
}

func (p *Page) describeGuide() *Guide {
	guide := &Guide{Address: p.trail.now().opening().String()}
	if p.Guide == nil {
		return guide
	}
	if guide.Forward, guide.Back = p.Guide.Clicker(); guide.Forward != "" {
		guide.Actions = []Action{{"Next", guide.Forward, "main"}, {"Back", guide.Back, "help"}, {"End", ":present quit", "help"}}
		return guide
	}
	guide.Actions, guide.HasLoop = p.lessonActions(), isAboutLoops(p.Lesson().Number)
	return guide
}

func isAboutLoops(number int) bool {
	return number >= 0 && lesson.Catalog()[number].ID == "your-own-loop"
}

func (p *Page) lessonActions() (actions []Action) {
	state := p.Lesson()
	switch next := state.Number + 1; {
	case state.Passed:
		return []Action{{"Go on", "", "main"}}
	case state.Finished && next > 0 && next < len(lesson.Catalog()):
		return []Action{{"Next lesson", ":lesson " + strconv.Itoa(next), "main"}}
	case state.Question == nil:
		return []Action{{"Leave the lesson", ":lesson quit", "main"}}
	case state.Question.Form == lesson.YesOrNo:
		actions = []Action{{"Yes", "yes", "choice"}, {"No", "no", "choice"}}
	case p.prompt.OnEnter() != "":
		actions = []Action{{"Next call", "", "choice"}}
	}
	for _, choice := range state.Question.Choices {
		actions = append(actions, Action{choice.Letter + ") " + strings.ReplaceAll(choice.Text, "`", ""), choice.Letter, "choice"})
	}
	return append(actions, Action{"Hint", ":hint", "help"}, Action{"Solution", ":solution", "help"})
}

// lessonFiles are those that the user has opened, by name.
type lessonFiles map[string]string

func (f lessonFiles) open(name string) (io.ReadCloser, error) {
	content, found := f[name]
	if !found {
		return nil, errors.New("this page has only the files that you open under Lessons")
	}
	return io.NopCloser(strings.NewReader(content)), nil
}

// A storedProgress is the lesson.Store of one request. A worker cannot reach the browser's storage,
// so the request brings the content, and its update takes it back.
type storedProgress struct {
	content string
	changed bool
}

func (*storedProgress) Name() string { return "this page's storage in the browser" }

func (s *storedProgress) Read() ([]byte, error) {
	if s.content == "" {
		return nil, nil
	}
	return []byte(s.content), nil
}

func (s *storedProgress) Update(change func([]byte) ([]byte, error)) error {
	saved, _ := s.Read()
	content, err := change(saved)
	if err == nil {
		s.content, s.changed = string(content), true
	}
	return err
}
