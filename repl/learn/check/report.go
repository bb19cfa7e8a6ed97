package check

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/natefinch/atomic"

	"scansh/highlight"
	"scansh/repl/output/prose"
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

// A Printer shows a check to a person.
type Printer struct {
	Out io.Writer
	prose.Painter
	explained []string
	failed    bool
	extras    bool // the scenarios that do not count have begun
}

const indent = "    "

// Verdict prints one scenario. To keep the first failure on the screen, it explains each kind of mistake
// only once, and no warning after a failure.
func (p *Printer) Verdict(v Verdict) {
	if !v.Required && !p.extras {
		p.extras = true
		fmt.Fprintln(p.Out, p.Faint.Paint("The rest can only warn, and are not counted:"))
	}
	mark := p.Good.Paint("✓")
	switch v.Result {
	case Failed:
		mark, p.failed = p.Bad.Paint("✗"), true
	case Warning:
		mark = p.Warning.Paint("!")
	case Passed, Skipped:
	}
	headline := v.Name
	if v.Did != "" {
		headline += ": " + v.Did
	}
	fmt.Fprint(p.Out, p.Wrap(mark+" ", headline))
	kind := string(v.Cause) + strings.Map(dropDigit, v.ErrorOutput) // Ports and times differ from run to run.
	if v.Cause == "" || slices.Contains(p.explained, kind) || v.Result == Warning && p.failed {
		return
	}
	p.explained = append(p.explained, kind)
	unbroken := strings.Replace(v.explanation(), ":lesson ", ":lesson_", 1)
	fmt.Fprint(p.Out, strings.Replace(p.Wrap(indent, unbroken), ":lesson_", ":lesson ", 1))
	for _, line := range abridge(v.ErrorOutput) {
		fmt.Fprint(p.Out, p.Wrap(indent+p.Faint.Paint("│")+" ", highlight.Text([]byte(line))))
	}
}

func dropDigit(char rune) rune {
	if unicode.IsDigit(char) {
		return -1
	}
	return char
}

// abridge returns the first and last lines of a program's error output, none of them very long.
func abridge(output string) []string {
	const fromEachEnd, longestLine = 5, 300
	var lines []string
	for line := range strings.Lines(output) {
		line = strings.TrimRight(strings.ReplaceAll(line, "\t", indent), " \r\n")
		if line != "" {
			lines = append(lines, highlight.Clip(line, longestLine))
		}
	}
	if len(lines) > 2*fromEachEnd+1 {
		return slices.Replace(lines, fromEachEnd, len(lines)-fromEachEnd, "…")
	}
	return lines
}

// Summary prints the score, and how to step through the first failure.
func (p *Printer) Summary(r *Report) error {
	required, tally := 0, map[Result]int{}
	for _, v := range r.Scenarios {
		if v.Required {
			required++
		}
		if v.Required || v.Result == Warning {
			tally[v.Result]++
		}
	}
	score := p.Good
	if !r.Passed {
		score = p.Bad
	}
	parts := []string{score.Paint(fmt.Sprintf("%d of %d passed", tally[Passed], required))}
	if tally[Skipped] > 0 {
		parts = append(parts, fmt.Sprintf("%d not run", tally[Skipped]))
	}
	if tally[Warning] > 0 {
		parts = append(parts, prose.Count(tally[Warning], "warning"))
	}
	if r.LessonFile != "" { // The command has a line to itself, to be copied whole.
		parts = append(parts, "step through the first failure:\n"+indent+"scansh --present "+quotePath(r.LessonFile))
	}
	_, err := fmt.Fprintln(p.Out, strings.Join(parts, " · "))
	return err
}

// quotePath uses the quotes that every system's shell knows.
func quotePath(path string) string {
	if strings.ContainsAny(path, " &'()") {
		return `"` + path + `"`
	}
	return path
}
