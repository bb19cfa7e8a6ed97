package doctest

import (
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The table of packages in docs/architecture.md is the rule for which may import which.
func TestImportsPointUpTheTableOfPackages(t *testing.T) {
	doc, err := os.ReadFile(filepath.Join("..", "..", "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|").FindAllSubmatch(doc, -1) {
		listed = append(listed, string(row[1]))
	}
	reached := map[string]bool{}
	var visit func(name string, place int)
	visit = func(name string, place int) {
		for _, imported := range importsOf(t, name) {
			switch at := slices.Index(listed, imported); {
			case at < 0:
				t.Errorf("%s imports %s, which the table lacks", name, imported)
			case at >= place:
				t.Errorf("%s imports %s, which is below it in the table", name, imported)
			case !reached[imported]:
				reached[imported] = true
				visit(imported, at)
			}
		}
	}
	visit(".", len(listed))
	reached[page] = true
	visit(page, slices.Index(listed, page))
	for _, name := range listed {
		if !reached[name] {
			t.Errorf("the table lists %s, which the program does not use", name)
		}
	}
}

// page is the program that runs in a browser.
const page = "repl/web/wasm"

// importsOf returns the project's own packages that one of them imports, leaving out its tests.
func importsOf(t *testing.T, name string) (own []string) {
	target := build.Default
	if name == page {
		target.GOOS, target.GOARCH = "js", "wasm"
	}
	found, err := target.ImportDir(filepath.Join("..", "..", name), 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range found.Imports {
		if name, isOwn := strings.CutPrefix(path, "scansh/"); isOwn {
			own = append(own, name)
		}
	}
	return own
}

// The core is all that a browser needs. Libraries may import what they like, since that is never called.
func TestTheCoreHasNoTerminalProcessOrSocket(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "scansh/repl/web")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	listing, err := list.Output()
	if err != nil || !strings.Contains(string(listing), "scansh/repl/output/picture ") {
		t.Fatalf("go list: %v", err)
	}
	forbidden := regexp.MustCompile(` (net|os/exec|os/signal|syscall|golang.org/x/term|github.com/chzyer/readline)\s`)
	for line := range strings.Lines(string(listing)) {
		if name, _, _ := strings.Cut(line, " "); strings.HasPrefix(name, "scansh/") && forbidden.MatchString(line) {
			t.Errorf("%s imports%s", name, forbidden.FindString(line))
		}
	}
}
