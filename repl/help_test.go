package repl

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"scansh/highlight"
	"scansh/repl/output"
	"scansh/repl/shell"
	"scansh/repl/shell/assist"
)

func runAsJSON(t *testing.T, script string) []byte {
	t.Helper()
	var out, errs bytes.Buffer
	s := New(Config{Options: output.Options{Stdout: &out, Stderr: &errs, Printer: highlight.Printer{Format: highlight.JSON, Terminator: "\n"}}})
	if err := s.RunScript(t.Context(), "script", strings.NewReader(script)); err != nil && !errors.Is(err, shell.ErrQuit) {
		t.Errorf("%q: %v", script, err)
	}
	if err := s.Out.Flush(); err != nil || s.Failed() {
		t.Errorf("%q: %v %s", script, err, errs.Bytes())
	}
	return out.Bytes()
}

func TestEveryExampleInHelpRuns(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var groups []string
	if err := json.Unmarshal(runAsJSON(t, "HELP"), &groups); err != nil || len(groups) == 0 {
		t.Fatalf("groups %q, %v", groups, err)
	}
	for _, group := range groups {
		var entries []assist.Entry
		if err := json.Unmarshal(runAsJSON(t, ":help "+group), &entries); err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if !strings.Contains(entry.Example, entry.Name) {
				t.Errorf("the example for %s does not use it", entry.Name)
			}
			t.Chdir(t.TempDir())
			runAsJSON(t, entry.Example)
		}
	}
}
