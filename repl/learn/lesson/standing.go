package lesson

import (
	"bytes"
	"slices"
)

// What became of a step. The progress file holds these letters.
const (
	Untried  = '-'
	FirstTry = 'f'
	Passed   = 'p' // after a wrong try, or by a release that did not count them
	Shown    = 's' // by :solution
)

// A Standing is how far a learner is in one lesson.
type Standing struct {
	At    int    // the step that they came to last, counting from 0; len(Steps) at the ending
	Steps []byte // what became of each
}

// Resume returns the step to take the lesson up at, counting from 0.
func (s Standing) Resume() int {
	if s.At < len(s.Steps) {
		return s.At
	}
	return max(0, bytes.IndexByte(s.Steps, Untried))
}

// Skipped returns the numbers of the steps that were neither passed nor shown.
func (s Standing) Skipped() []int {
	var numbers []int
	for i, outcome := range s.Steps {
		if outcome == Untried {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// Solutions counts the steps that needed :solution.
func (s Standing) Solutions() int { return bytes.Count(s.Steps, []byte{Shown}) }

// FirstTries counts the steps that took one try.
func (s Standing) FirstTries() int { return bytes.Count(s.Steps, []byte{FirstTry}) }

// A place is a standing as the progress file holds it.
type place struct {
	Done   bool   `json:"done"`
	Passed int    `json:"passed"`          // the steps before the one to resume at
	Digest uint32 `json:"digest"`          // of the text that those steps were counted in
	Steps  string `json:"steps,omitempty"` // the first release did not write this
}

// addedSteps has, by id, the numbers of the steps that built-in lessons have gained since the first release.
var addedSteps = map[string][]int{
	"count":         {3},
	"guarantees":    {1, 4},
	"reverse-order": {2, 6, 7, 9},
}

// standing fits a place to a lesson. A file that was edited starts over; a built-in lesson does not.
func (at place) standing(id string, l *Lesson) Standing {
	s := Standing{At: max(0, at.Passed), Steps: bytes.Repeat([]byte{Untried}, len(l.Steps))}
	isBuiltIn := slices.ContainsFunc(Catalog(), func(e Entry) bool { return e.ID == id })
	switch {
	case at.Digest != l.digest && !isBuiltIn:
		s.At = 0
	case at.Steps != "":
		copy(s.Steps, at.Steps)
	default:
		if at.Digest != l.digest && s.At > 0 {
			s.At = renumber(s.At, addedSteps[id])
		}
		copy(s.Steps, bytes.Repeat([]byte{Passed}, min(s.At, len(l.Steps))))
	}
	s.At = min(s.At, len(l.Steps))
	return s
}

// renumber returns where a step of the first release now stands, counting from 0.
func renumber(step int, added []int) int {
	for _, number := range added {
		if number-1 <= step {
			step++
		}
	}
	return step
}
