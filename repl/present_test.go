package repl

import (
	"errors"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/highlight"
	"scansh/repl/session"
)

const counting = "# Check: one\nINCR n\n\n# two\nINCR n\nQUIT\nINCR n\n"

func TestPresentingStepsForwardAndBack(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	d.run("SET n 10\n:present " + writeScript(t, counting))
	for _, c := range [][2]string{
		{":present next", "# Check: one\nscansh> INCR n\n(integer) 11\n"},
		{"INCRBY n 100", "(integer) 111\n"},
		{":present next", "# two\nscansh> INCR n\n(integer) 112\n"},
		{":back\n:present next", "(integer) 12\n"},
		{":back 9\nGET n", "\"10\"\n"},
		{strings.Repeat(":present next\n", 4) + ":present quit\nGET n", "\"12\"\n"},
	} {
		if got := d.run(c[0]); !strings.HasSuffix(got, c[1]) {
			t.Errorf("%q printed %q, want %q", c[0], got, c[1])
		}
	}
}

func TestJumpingToAStepRunsWhatLeadsToIt(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	want := "── my script.redis · step 2 of 2\n# two\nscansh> INCR n\n(integer) 2\n"
	if got := d.run(":present " + writeScript(t, counting) + "\n:present step 2"); !strings.HasSuffix(got, want) {
		t.Error(got)
	}
}

func TestABlankPipedLineIsThePresentersEnter(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	if err := d.Present(t.Context(), "2"); err != nil {
		t.Fatal(err)
	}
	if got := d.run("\n"); !strings.Contains(got, "Predict:") || strings.Contains(got, "Answer:") {
		t.Errorf("it should stop at the question:\n%s", got)
	}
	if got := d.run("\n"); !strings.Contains(got, "Answer: c) none") || strings.Contains(got, "Hint:") {
		t.Errorf("it should give the answer and no hint:\n%s", got)
	}
}

func TestABeatIsOneJSONValue(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	d.run(":present " + writeScript(t, counting))
	if got, want := d.run(":present next"), `[{"comment":"Check: one"},{"echo":"INCR n"},1]`+"\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPresentationDoesNotPassAFailedSelect(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	d.run("SET a 1\n:present " + writeScript(t, "SELECT 99\nDEL a\n"))
	for range 2 {
		if err := d.Guide.Next(t.Context(), d.Shell); !errors.Is(err, session.ErrStopped) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSteppingBackOrJumpingOnAServerRunsNothing(t *testing.T) {
	server, d := redistest.Start(t), newLearner(t, highlight.Pretty)
	d.connect(server, highlight.Pretty)
	got := d.run(":present " + writeScript(t, counting) + "\n:present next\n:present next\n:back\n:present step 1")
	if !strings.Contains(got, "stays done") || server.Dial(t).Text("GET", "n") != "2" {
		t.Error(got)
	}
}
