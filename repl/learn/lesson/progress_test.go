package lesson

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// twoSteps must not change: the samples in testdata hold its digest.
const twoSteps = "# Lesson: T\n# Predict: Q\n# Answer: 1\n# Predict: R\n# Answer: 2\n"

var bothPassed = Standing{2, []byte("pp")}

// newState returns the path of a progress file with some content, or of none.
func newState(t *testing.T, content string) string {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	path, err := progressPath()
	if err == nil && content != "" {
		err = os.WriteFile(path, []byte(content), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T) *Progress {
	t.Helper()
	var p Progress
	if err := p.Load(); err != nil {
		t.Fatal(err)
	}
	return &p
}

// Every later release must open this sample as it is.
func TestProgressInFormat1Opens(t *testing.T) {
	sample, err := os.ReadFile("testdata/progress-format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	newState(t, string(sample))
	p := load(t)
	if !p.Done(Catalog()[1].ID) || p.Done("begun") || p.Standing("begun", mustParse(t, twoSteps)).Resume() != 1 {
		t.Errorf("got %+v", p)
	}
	if p.Standing("begun", mustParse(t, twoSteps+"PING\n")).Resume() != 0 {
		t.Error("an edited lesson is resumed")
	}
}

// The first release wrote this sample. Each lesson in it has been reworded since, and some have gained steps.
func TestTheFirstReleasesProgressOpensWhole(t *testing.T) {
	sample, err := os.ReadFile("testdata/progress-first-release.json")
	if err != nil {
		t.Fatal(err)
	}
	newState(t, string(sample))
	for range 2 { // The second time, this release has written the file.
		p := load(t)
		for number, want := range map[int]struct {
			done     bool
			question string // that the learner had come to
		}{
			0: {false, "Only one name fits"}, 1: {true, "Make the first call"}, 2: {false, "Two calls get through"},
			3: {true, "How many keys does `SCAN 0 COUNT 4` return?"}, 7: {true, "Suppose that the table shrinks"},
			8: {false, "Cause the same shrink"}, 10: {false, "Finish the walk"},
		} {
			id, l := Catalog()[number].ID, builtIn(t, number)
			standing := p.Standing(id, l)
			if question := l.Steps[standing.Resume()].Question.Text; p.Done(id) != want.done || !strings.HasPrefix(question, want.question) {
				t.Errorf("lesson %d: done is %v, and it resumes at %q", number, p.Done(id), question)
			}
			if skipped := standing.Skipped(); len(skipped) > 0 && skipped[0] <= standing.At {
				t.Errorf("lesson %d has lost steps %v", number, skipped)
			}
		}
		if err := p.Save("another", mustParse(t, twoSteps), bothPassed); err != nil {
			t.Fatal(err)
		}
	}
}

// Saved progress counts steps by their place, so a lesson that gains or loses one needs a migration.
func TestBuiltInLessonsKeepTheirNumberOfSteps(t *testing.T) {
	for number, want := range []int{6, 6, 5, 5, 5, 6, 6, 8, 9, 4, 5, 5, 5} {
		if got := len(builtIn(t, number).Steps); got != want {
			t.Errorf("lesson %d has %d steps, not %d", number, got, want)
		}
	}
}

func TestShellsKeepEachOthersProgress(t *testing.T) {
	path, l := newState(t, ""), mustParse(t, twoSteps)
	var shells sync.WaitGroup
	for i := range 8 {
		shells.Go(func() {
			if err := new(Progress).Save(fmt.Sprint(i), l, bothPassed); err != nil {
				t.Error(err)
			}
		})
	}
	shells.Wait()
	if err := new(Progress).Save("0", l, Standing{1, []byte("p-")}); err != nil {
		t.Fatal(err)
	}
	for i := range 8 {
		if !load(t).Done(fmt.Sprint(i)) {
			t.Errorf("lesson %d is not done", i)
		}
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestAFileThatIsNotUnderstoodIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{`{"format":2,"lessons":[]}`: "later version", `{"format":1,`: "damaged", `{}`: "damaged"} {
		path, p := newState(t, content), new(Progress)
		if err := p.Save("a", mustParse(t, twoSteps), bothPassed); err == nil || !strings.Contains(err.Error(), want) || !p.Done("a") {
			t.Errorf("%s gave %v", content, err)
		}
		if after, _ := os.ReadFile(path); string(after) != content {
			t.Errorf("%s became %s", content, after)
		}
	}
}
