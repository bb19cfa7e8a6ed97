package check

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"scansh/highlight"
	"scansh/repl"
)

// present saves a report's lesson, and returns all that presenting it shows. No line of it may fail.
func present(t *testing.T, report *Report) string {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	if err := report.SaveLesson(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var config repl.Config
	config.Stdout, config.Stderr, config.Printer.Format = &out, &out, highlight.Pretty
	shell := repl.New(config)
	enters := strings.NewReader(strings.Repeat("\n", strings.Count(report.lesson, "\n")))
	err := errors.Join(shell.Present(t.Context(), report.LessonFile), shell.RunScript(t.Context(), "stdin", enters), shell.Out.Flush())
	shown := out.String()
	if err := errors.Join(err, shell.StartLesson(t.Context(), report.LessonFile)); err != nil || shell.Failed() {
		t.Fatalf("%v\n%s\n%s", err, report.lesson, shown)
	}
	return shown
}

func TestTheSavedFailureReplaysThePagesThatTheProgramGot(t *testing.T) {
	for _, fault := range faults {
		exercise := fault.exercises[len(fault.name)%len(fault.exercises)]
		var pages []page
		report, _ := run(t, only(t, looping(exercise, 10, func(l *loop) {
			fault.change(l)
			handle := l.handle
			l.handle = func(p page) {
				pages = append(pages, p)
				handle(p)
			}
		}), fault.scenario))
		if report.Passed || fault.cause == NoScan {
			continue // It only warns, or there are no pages.
		}
		shown, v := present(t, report), report.Scenarios[0]
		wants := []string{"Your program " + v.Did, "Why: " + v.explanation()}
		for _, p := range pages[:min(v.Call, len(pages))] {
			if len(p.names) > 0 && v.Cause != MadeUpCursor {
				const lowBits = 1<<32 - 1
				wants = append(wants, fmt.Sprintf("cursor %d → %d ", unsigned(p.sent)&lowBits, unsigned(p.next)&lowBits))
			}
		}
		oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
		for _, want := range wants {
			if !strings.Contains(oneLine(shown), oneLine(want)) {
				t.Errorf("%s, in %s: the lesson lacks %q\n%s", fault.name, exercise, want, shown)
				break
			}
		}
	}
}

func TestALessonPassesOverARunOfEmptyPages(t *testing.T) {
	report, _ := run(t, only(t, looping(List, 10, func(l *loop) {
		l.alsoStop(func(p page) bool { return len(p.names) > 0 })
	}), "empty pages"))
	if shown := present(t, report); strings.Count(report.lesson, "\n") > 30 || !strings.Contains(shown, "1) "+user+"2\n") {
		t.Errorf("%s\n%s", report.lesson, shown)
	}
}
