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
	if !p.Done(Catalog()[0].ID) || p.Done("begun") || p.Resume("begun", mustParse(t, twoSteps)) != 1 {
		t.Errorf("got %+v", p)
	}
	if p.Resume("begun", mustParse(t, twoSteps+"PING\n")) != 0 {
		t.Error("an edited lesson is resumed")
	}
}

func TestShellsKeepEachOthersProgress(t *testing.T) {
	path, l := newState(t, ""), mustParse(t, twoSteps)
	var shells sync.WaitGroup
	for i := range 8 {
		shells.Go(func() {
			if err := new(Progress).Save(fmt.Sprint(i), l, 2); err != nil {
				t.Error(err)
			}
		})
	}
	shells.Wait()
	if err := new(Progress).Save("0", l, 1); err != nil {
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
		if err := p.Save("a", mustParse(t, twoSteps), 2); err == nil || !strings.Contains(err.Error(), want) || !p.Done("a") {
			t.Errorf("%s gave %v", content, err)
		}
		if after, _ := os.ReadFile(path); string(after) != content {
			t.Errorf("%s became %s", content, after)
		}
	}
}
