package check

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// A Report is the whole result of a check.
type Report struct {
	Exercise   Exercise  `json:"exercise"`
	Passed     bool      `json:"passed"`
	Scenarios  []Verdict `json:"scenarios"`
	LessonFile string    `json:"lesson_file,omitempty"`

	lesson string // replays the first failure
}

// HasLesson reports whether there is a failure to step through.
func (r *Report) HasLesson() bool { return r.lesson != "" }

// Lesson returns the text of the lesson that replays that failure.
func (r *Report) Lesson() string { return r.lesson }

// SaveLesson writes the first failure to a folder, in place of any earlier one.
func (r *Report) SaveLesson(dir string) error {
	path := filepath.Join(dir, "check.redis")
	if err := atomic.WriteFile(path, strings.NewReader(r.lesson)); err != nil {
		return err
	}
	r.LessonFile = path
	return nil
}

// explanation is what a mistake cost, and what to do about it.
func (v *Verdict) explanation() string {
	var sentences []string
	if v.Cost != "" {
		sentences = append(sentences, v.Cost+".")
	}
	if v.Lesson != 0 {
		sentences = append(sentences, fmt.Sprintf("%s: see :lesson %d", v.Advice, v.Lesson))
	} else if v.Advice != "" {
		sentences = append(sentences, v.Advice+".")
	}
	return strings.Join(sentences, " ")
}
