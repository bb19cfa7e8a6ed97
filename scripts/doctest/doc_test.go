// Package doctest runs the transcripts in the docs, and those that record each screen.
//
// A transcript is a fenced block marked console. If it starts with "scansh> ", its lines go to one
// shell that lasts until the next heading of level one or two. If it starts with "$ ", each line goes
// to bash, in a folder that holds the example scripts. Run with -update to rewrite the output.
package doctest

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"scansh/commands/redistest"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl"
	"scansh/repl/output"
	"scansh/repl/tests/termtest"
)

var update = flag.Bool("update", false, "rewrite the transcripts with what scansh prints")

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

var (
	part   = regexp.MustCompile("(?ms)^```console\n.*?^```$|^```.*?^```$|^##? ")
	styles = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

func TestTranscripts(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for _, pattern := range []string{"README.md", "docs/*.md", "repl/output/prose/testdata/*.md"} {
		paths, err := filepath.Glob(filepath.Join("..", "..", pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no %s: %v", pattern, err)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) { check(t, path) })
		}
	}
}

func check(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prompt, bash := newPrompt(t), newBash(t)
	rewritten := part.ReplaceAllStringFunc(string(text), func(block string) string {
		var got string
		switch body, _ := strings.CutPrefix(block, "```console\n"); {
		case block[0] == '#':
			prompt = newPrompt(t)
			return block
		case strings.HasPrefix(body, "scansh> "):
			got = replay(body, "scansh> ", prompt)
		case strings.HasPrefix(body, "$ "):
			got = replay(body, "$ ", bash)
		default:
			return block
		}
		if got != block && !*update {
			t.Errorf("the transcript is\n%s\nbut scansh prints\n%s", block, got)
		}
		return got
	})
	if *update {
		if err := os.WriteFile(path, []byte(rewritten), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func replay(transcript, lead string, run func(line string) string) string {
	got := "```console\n"
	for line := range strings.Lines(transcript) {
		if command, typed := strings.CutPrefix(line, lead); typed {
			got += line + run(command)
		}
	}
	return got + "```"
}

// newPrompt returns a function that runs a line with and without colour, and checks that both say
// the same and that a screen fits 80 by 24.
func newPrompt(t *testing.T) func(string) string {
	plain, coloured := newShell(t, highlight.Palette{}), newShell(t, highlight.Colors())
	return func(line string) string {
		got := plain(line)
		if stripped := styles.ReplaceAllString(coloured(line), ""); stripped != got {
			t.Errorf("%s in colour says\n%s\nand without it\n%s", line, stripped, got)
		}
		if name := strings.Fields(line)[0]; name[0] == ':' && name != ":all" && name != ":next" {
			for i, row := range strings.Split(got, "\n") {
				if runewidth.StringWidth(row) > 80 || i > 22 {
					t.Errorf("%s overflows the screen at\n%s", line, row)
				}
			}
		}
		return got
	}
}

func newShell(t *testing.T, palette highlight.Palette) func(string) string {
	var out strings.Builder
	shell := repl.New(repl.Config{
		Options: output.Options{
			Stdout: &out, Stderr: new(strings.Builder), Printer: highlight.Printer{Format: highlight.Pretty, Palette: palette},
		},
		Seed: dict.DefaultSeed,
	})
	return func(line string) string {
		out.Reset()
		if err := errors.Join(shell.RunScript(t.Context(), "transcript", strings.NewReader(line)), shell.Out.Flush()); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		return out.String()
	}
}

func newBash(t *testing.T) func(string) string {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "scripts"), os.DirFS("..")); err != nil {
		t.Fatal(err)
	}
	return func(line string) string {
		if strings.Contains(line, "jq ") {
			redistest.Need(t, "jq")
		}
		command := exec.Command(redistest.Need(t, "bash"), "-c", line)
		command.Dir = dir
		command.Env = append(os.Environ(), "NO_COLOR=1",
			"PATH="+filepath.Dir(termtest.Binary(t))+string(filepath.ListSeparator)+os.Getenv("PATH"))
		output, _ := command.CombinedOutput() // An example shows its status with echo, where that matters.
		return string(output)
	}
}
