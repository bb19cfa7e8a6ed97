package check

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"scansh/highlight"
	"scansh/repl/output/prose"
)

// A Printer shows a check to a person, within 24 lines: a mark for each scenario, and then one mistake.
type Printer struct {
	Out io.Writer
	prose.Painter
	left string // the first column, padded, while it waits for the second
}

const (
	indent      = "    "
	columnWidth = 38
)

// Verdict prints one scenario's mark, two to a line if they fit.
func (p *Printer) Verdict(v Verdict) {
	label := v.Name
	if v.Result == Skipped {
		label += " (skipped)"
	}
	if !v.Required {
		label += " (not counted)"
	}
	cell := p.mark(v.Result) + " " + label
	if p.left == "" && p.width() >= 2*columnWidth {
		p.left = cell + strings.Repeat(" ", max(columnWidth-len("x "+label), 1))
		return
	}
	fmt.Fprintln(p.Out, p.left+cell)
	p.left = ""
}

func (p *Printer) width() int { return cmp.Or(p.Width, prose.DefaultWidth) }

func (p *Printer) mark(result Result) string {
	switch result {
	case Failed:
		return p.Bad.Paint("✗")
	case Warning:
		return p.Warning.Paint("!")
	case Skipped:
		return p.Faint.Paint("-")
	default:
		return p.Good.Paint("✓")
	}
}

// Summary prints the score. It then explains the first failure, since one bug often fails many
// scenarios. Warnings wait until nothing fails.
func (p *Printer) Summary(r *Report) error {
	if p.left != "" {
		fmt.Fprintln(p.Out, strings.TrimRight(p.left, " "))
		p.left = ""
	}
	text := p.score(r) + "\n"
	for _, v := range r.Scenarios {
		if v.Result == Failed {
			text += "\n" + p.explain(v)
			break
		}
		if v.Result == Warning && r.Passed {
			v.ErrorOutput = "" // A traceback would make a pass look like a failure.
			text += "\n" + p.explain(v)
		}
	}
	if r.LessonFile != "" { // The command is not wrapped, so that it can be copied whole.
		text += "Step through it: scansh --present " + quotePath(r.LessonFile) + "\n"
	}
	_, err := io.WriteString(p.Out, text)
	return err
}

func (p *Printer) score(r *Report) string {
	required, tally := 0, map[Result]int{}
	for _, v := range r.Scenarios {
		if v.Required {
			required++
		}
		if v.Required || v.Result == Warning {
			tally[v.Result]++
		}
	}
	style := p.Good
	if !r.Passed {
		style = p.Bad
	}
	score := style.Paint(fmt.Sprintf("%d of %d passed", tally[Passed], required))
	if tally[Skipped] > 0 {
		score += fmt.Sprintf(" · %d skipped", tally[Skipped])
	}
	if tally[Warning] > 0 {
		score += " · " + prose.Count(tally[Warning], "warning")
	}
	return score
}

// explain says what the program did, and ends on what to do.
func (p *Printer) explain(v Verdict) string {
	text := p.Wrap(p.mark(v.Result)+" ", v.Name+": "+v.Did)
	for _, line := range abridge(v.ErrorOutput) {
		room := max(p.width()-len(indent+"| ")-1, 1)
		text += indent + p.Faint.Paint("│") + " " + highlight.Clip(highlight.Text([]byte(line)), room) + "\n"
	}
	unbroken := strings.Replace(v.explanation(), ":lesson ", ":lesson_", 1)
	return text + strings.Replace(p.Wrap(indent, unbroken), ":lesson_", ":lesson ", 1)
}

// abridge returns a few lines of a program's error output. The indented ones go first: in most
// languages they are the stack, and the others have the message.
func abridge(output string) []string {
	const most, fromEachEnd = 5, 2
	lines := strings.FieldsFunc(strings.ReplaceAll(output, "\t", indent), func(char rune) bool { return char == '\n' || char == '\r' })
	unindented := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line[0] == ' ' })
	if len(lines) > most && len(unindented) > 0 {
		lines = unindented
	}
	if len(lines) > most {
		return slices.Replace(lines, fromEachEnd, len(lines)-fromEachEnd, "…")
	}
	return lines
}

// quotePath uses the quotes that every system's shell knows.
func quotePath(path string) string {
	if strings.ContainsAny(path, " &'()") {
		return `"` + path + `"`
	}
	return path
}
