package check

import (
	"cmp"
	"fmt"
	"strings"

	"scansh/highlight"
)

// questions has what a lesson asks about a mistake. The answer is always no.
var questions = map[Cause]string{
	AllAtOnce:       "Can the server answer anyone else while that command runs?",
	MadeUpCursor:    "Does SCAN promise anything for a cursor that it did not give?",
	EndlessLoop:     "Will a loop that does this ever end?",
	WrongFilter:     "Will the pages hold just the names that match?",
	UnescapedPrefix: "Will the pages hold just the names with that prefix?",
	EarlyStop:       "Is the walk finished?",
	CountedTwice:    "Does SCAN promise to return each key only once?",
}

// writeLesson returns a lesson file that replays a run as far as its mistake.
func writeLesson(t *trial, v Verdict) string {
	var file lessonFile
	file.comment("Lesson: Your loop, and " + v.Name)
	file.blank()
	file.comment(fmt.Sprintf("This replays your program's run of the %s exercise, on made-up data. The pattern is %s.", t.exercise, highlight.Text([]byte(t.data.pattern))))
	file.replay(t.data.transcript.through(v.Call), t.data)
	file.blank()
	file.comment("Your program " + v.Did + ".")
	file.blank()
	file.comment("Predict: " + cmp.Or(questions[v.Cause], "Has it done the job?"))
	file.comment("Answer: no | n")
	if v.Cause == EarlyStop && t.lastCall().refusal == "" {
		file.command(":all") // to show all that it missed
	}
	file.comment("Why: " + v.explanation())
	return file.String()
}

type lessonFile struct{ strings.Builder }

func (f *lessonFile) blank()              { f.WriteString("\n") }
func (f *lessonFile) command(line string) { f.WriteString(line + "\n") }

// comment takes one line however long it is, so that no word of the program's can pass for a mark.
func (f *lessonFile) comment(text string) { f.WriteString("# " + text + "\n") }

func (f *lessonFile) replay(steps transcript, data *database) {
	const longestShownRun = 3
	for i := 0; i < len(steps); i++ {
		s := steps[i]
		if s.removed != nil {
			s.note, s.command = "Your program removes these.", spell(data.removing(s.removed...))
		}
		if n := steps.emptyPages(i); n > longestShownRun {
			s.note, s.command = fmt.Sprintf("Calls %d to %d give empty pages.", s.call.number, s.call.number+n-1), ""
			i += n - 1
			if steps.goesOn(i + 1) { // :skip makes that call too.
				s.command = ":skip"
				i++
			}
		}
		if s.note != "" {
			f.blank()
			f.comment(s.note)
		}
		if s.command != "" {
			f.command(s.command)
		}
	}
}
