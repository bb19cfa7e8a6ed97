package check

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func readDoc(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The docs check the Python starter. This loop has the same bug, and needs no Python.
func TestTheDocsShowWhatACheckPrints(t *testing.T) {
	_, text := run(t, looping(List, 100, func(l *loop) { l.alsoStop(func(p page) bool { return len(p.names) == 0 }) }))
	shown := regexp.MustCompile(`(?m)^([✓✗].*|    \d.*|\d+ of \d+ passed)`)
	for _, path := range []string{"docs/check.md"} {
		lines := shown.FindAllString(readDoc(t, path), -1)
		for _, line := range lines {
			if !strings.Contains(text, line) {
				t.Errorf("%s shows %q, but a check prints\n%s", path, line, text)
			}
		}
		if len(lines) == 0 {
			t.Errorf("%s shows no check", path)
		}
	}
}

func TestTheDocsListEveryScenarioAndCause(t *testing.T) {
	doc := readDoc(t, "docs/check.md")
	for _, s := range scenarios {
		if !strings.Contains(doc, "| "+s.name+" |") {
			t.Errorf("it lacks the scenario %q", s.name)
		}
	}
	for _, cause := range regexp.MustCompile(`Cause = "(\w+)"`).FindAllStringSubmatch(readDoc(t, "repl/learn/check/verdict.go"), -1) {
		if !strings.Contains(doc, "`"+cause[1]+"`") {
			t.Errorf("it lacks the cause %s", cause[1])
		}
	}
}
