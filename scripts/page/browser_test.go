//go:build !race

// The race detector cannot see into a browser, so these tests need not run again under it.

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/learn/lesson"
	"scansh/repl/shell/builtin"
	"scansh/repl/tests/termtest"
)

// page is the one build that the tests share.
var page string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "scansh-page")
	if err == nil {
		page = filepath.Join(dir, "scansh.html")
		err = writePage(page)
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, "cannot build:", err)
	}
	_ = os.RemoveAll(dir)
	termtest.RemoveBinary()
	os.Exit(status)
}

func TestThePageCanBeMailed(t *testing.T) {
	info, err := os.Stat(page)
	if err != nil {
		t.Fatal(err)
	}
	if info.Size() > 5_000_000 {
		t.Errorf("it has %d bytes", info.Size())
	}
}

// drive runs one scenario of a file in the folder tests.
func drive(t *testing.T, file, scenario string, input ...string) {
	t.Helper()
	chromium, node := redistest.Need(t, "chromium"), redistest.Need(t, "node")
	if exec.Command(node, "-e", `["playwright-core", "axe-core", "ioredis"].forEach(name => require.resolve(name))`).Run() != nil {
		redistest.Missing(t, "playwright-core, axe-core and ioredis in NODE_PATH")
	}
	command := exec.CommandContext(t.Context(), node, append([]string{"tests/run.js", file, scenario}, input...)...)
	command.Env = append(os.Environ(), "PAGE="+page, "SCANSH="+termtest.Binary(t), "CHROMIUM="+chromium, "HOME="+t.TempDir(), "XDG_STATE_HOME=")
	if printed, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, printed)
	}
}

func TestScenarios(t *testing.T) {
	for file, scenarios := range map[string][]string{
		"prompt":  {"tutorial", "keys", "text", "picture"},
		"session": {"stop", "memory", "reload", "noStorage", "ownFile"},
		"links":   {"shared", "pasted", "broken"},
		"loops":   {"faulty", "correct", "crashing", "endless"},
		"access":  {"light", "dark", "phone", "keyboard"},
	} {
		for _, scenario := range scenarios {
			t.Run(file+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				drive(t, file, scenario)
			})
		}
	}
}

// A solution is what the lesson's author gives for a step.
type solution struct {
	Answer    string   `json:"answer,omitzero"`
	Commands  []string `json:"commands,omitzero"`
	NeedsLoop bool     `json:"needsLoop,omitzero"`
}

func TestEveryLesson(t *testing.T) {
	for number, entry := range lesson.Catalog() {
		t.Run(entry.ID, func(t *testing.T) {
			t.Parallel()
			solutions, err := json.Marshal(solutionsOf(t, entry))
			if err != nil {
				t.Fatal(err)
			}
			drive(t, "lessons", "solve", strconv.Itoa(number), string(solutions))
		})
	}
}

func solutionsOf(t *testing.T, entry lesson.Entry) (solutions []solution) {
	script, err := lesson.Read(entry.File, strings.NewReader(entry.Source), builtin.Commands().NewReader)
	if err != nil {
		t.Fatal(err)
	}
	l, err := lesson.Parse(script)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range l.Steps {
		s := solution{NeedsLoop: len(step.Commands) == 0}
		for _, line := range step.Commands {
			s.Commands = append(s.Commands, string(line.Text))
		}
		if step.IsPrediction() {
			s = solution{Answer: step.Answer()}
		}
		solutions = append(solutions, s)
	}
	return solutions
}
