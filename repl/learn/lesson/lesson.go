// Package lesson reads lessons, judges what a learner does, and remembers how far each one got.
//
// A lesson is an ordinary script. Its comments are the narration, and a comment that starts with a
// mark, such as "Predict:" or "Check:", has a part to play. docs/writing-lessons.md describes the format.
package lesson

import (
	"fmt"

	"scansh/commands/argv"
)

// A Lesson is a run of questions, each with what leads up to it.
type Lesson struct {
	*Script
	Title  string
	Steps  []Step
	Ending []Block
}

// A Step is one question.
type Step struct {
	Opening  []Block // narration, and commands that set the scene
	Question Block   // a Predict or a Try
	OnPaper  string  // what a worksheet asks instead, if anything
	Hints    []string
	Commands []argv.Line // a task's solution, or what shows a prediction to be right
	Why      string

	choices   []Choice
	answers   []string // to a prediction; the first is the one to show
	mistakes  []option // wrong predictions that have a reply of their own
	otherwise string   // the reply to any other
	checks    []check  // of a task
}

// IsPrediction reports whether the step asks for an answer, and not for commands.
func (s *Step) IsPrediction() bool { return s.Question.Mark == Predict }

// CommandBlocks returns the step's commands as blocks.
func (s *Step) CommandBlocks() []Block {
	blocks := make([]Block, len(s.Commands))
	for i := range s.Commands {
		blocks[i].Command = &s.Commands[i]
	}
	return blocks
}

// An Error is a mistake in a script.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

func (s *Script) errorAt(line int, format string, args ...any) error {
	return &Error{s.File, line, fmt.Sprintf(format, args...)}
}
