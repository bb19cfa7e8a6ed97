package learn

import (
	"strconv"

	"scansh/engine"
	"scansh/repl/learn/lesson"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// This file tells a front about the lessons, so that it need not read their screens.

// A State is where the learner is in the open lesson.
type State struct {
	Number      int // of a built-in lesson, or -1 for a file
	Title       string
	Step, Steps int          // Step counts from 1, and stays at the last one in the ending
	Passed      bool         // the step is done, and Enter goes on
	Finished    bool         // the ending is on the screen
	Scope       engine.Scope // the table that the step is about
	Question    *Question    // nil unless one waits for the learner
}

// A Question is what a step asks.
type Question struct {
	Text        string // with its choices, and with commands in backquotes
	Form        lesson.Form
	Choices     []lesson.Choice
	AwaitsCheck bool // it is done when a loop passes
}

// StateOf returns the state of a shell's open lesson, or nil if it has none.
func StateOf(s *shell.Shell) *State {
	st, ok := s.Guide.(*study)
	if !ok {
		return nil
	}
	state := &State{
		Number: st.from.number, Title: st.Title, Step: min(st.step+1, len(st.Steps)), Steps: len(st.Steps),
		Passed: st.passed, Finished: st.step == len(st.Steps), Scope: ScopeOf(st.workspace),
	}
	if st.isAsking() {
		step := st.current()
		state.Question = &Question{step.Question.Text, step.Form(), step.Choices(), step.IsDoneOutside()}
	}
	return state
}

// Presented returns the number of the built-in lesson that a shell is presenting, if it is.
func Presented(s *shell.Shell) (number int, ok bool) {
	if p, ok := s.Guide.(*presentation); ok {
		return p.number, p.number != notBuiltIn
	}
	return 0, false
}

// ScopeOf returns the table that a lesson is about: that of its latest walk, or else the database.
func ScopeOf(w *session.Workspace) engine.Scope {
	if latest := w.Walks.Latest(); latest != nil && latest.Scope.DB == w.Backend.DB() {
		return latest.Scope
	}
	return engine.Scope{DB: w.Backend.DB()}
}

// A Listed is a built-in lesson, and how far the learner is in it.
type Listed struct {
	Number     int    `json:"number"`
	Title      string `json:"title"`
	Done       bool   `json:"done"`
	Solutions  int    `json:"solutions"`   // steps that needed :solution
	FirstTries int    `json:"first_tries"` // steps that took one try

	Standing lesson.Standing `json:"-"`
}

// List returns the built-in lessons.
func (r *Classroom) List(s *shell.Shell) ([]Listed, error) {
	var list []Listed
	r.warnOnce(s.Out, r.Progress.Load())
	for i := range lesson.Catalog() {
		from, l, err := r.readLesson(s, strconv.Itoa(i))
		if err != nil {
			return nil, err
		}
		standing := r.Progress.Standing(from.id, l)
		list = append(list, Listed{i, l.Title, r.Progress.Done(from.id), standing.Solutions(), standing.FirstTries(), standing})
	}
	return list, nil
}
