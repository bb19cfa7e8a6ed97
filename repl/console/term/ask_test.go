//go:build unix

package term

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// askOnce is a run without a prompt. It prints whether it could ask, and the answer.
func askOnce(limit string) {
	if !CanAsk() {
		fmt.Println("cannot ask")
		return
	}
	duration, _ := time.ParseDuration(limit)
	yes, err := Ask(context.Background(), "a warning\nsure?", duration)
	fmt.Println("answer", yes, err)
}

func TestAskUsesOnlyTheTerminal(t *testing.T) {
	for name, c := range map[string]struct{ limit, keys, want string }{
		"yes":     {"1m", "Y\r", "true <nil>"},
		"Enter":   {"1m", "\r", "false <nil>"},
		"Ctrl-D":  {"1m", termtest.CtrlD, "false <nil>"},
		"Ctrl-C":  {"1m", termtest.CtrlC, "false context canceled"},
		"silence": {"10ms", "", "false no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout strings.Builder
			s := start(t, termtest.Options{Args: []string{c.limit}, Stdout: &stdout})
			s.Expect("a warning\nsure? [y/N]")
			if c.keys != "" {
				s.Type(c.keys)
			}
			s.Wait()
			if got := stdout.String(); got != "answer "+c.want+"\n" || !s.Restored() {
				t.Errorf("printed %q, restored: %v", got, s.Restored())
			}
		})
	}
}

func TestAskIgnoresWhatWasTypedAhead(t *testing.T) {
	redistest.Need(t, "sh")
	script := `echo ready; read -r _; "$TERM_TEST_SHELL" 1m`
	s := start(t, termtest.Options{Program: "sh", Args: []string{"-c", script}})
	s.Type("\ry\ry")
	s.Expect("sure? [y/N]")
	s.Type("\r")
	s.Expect("answer false <nil>")
}

func TestCanAsk(t *testing.T) {
	redistest.Need(t, "sh")
	for name, rest := range map[string]string{
		"in the background":         "& wait",
		"standard input redirected": "<" + os.DevNull,
		"standard error redirected": "2>" + os.DevNull,
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, termtest.Options{Program: "sh", Args: []string{"-mc", `"$TERM_TEST_SHELL" 1m ` + rest}})
			s.Expect("cannot ask")
		})
	}
}

func TestPromptAndQuestionsStayOnTheTerminal(t *testing.T) {
	for name, stderr := range map[string]io.Writer{"standard output redirected": nil, "both redirected": io.Discard} {
		t.Run(name, func(t *testing.T) {
			var stdout strings.Builder
			s := start(t, termtest.Options{Stdout: &stdout, Stderr: stderr})
			s.Type("ac" + termtest.Left + "b\rask\rz")
			s.Expect("> abc\n> ask\nsure? [y/N]")
			s.Type("y\r")
			s.ExpectLine("> z")
			s.Type(termtest.CtrlU + termtest.CtrlD)
			s.Wait()
			if got := stdout.String(); got != "got \"abc\"\nanswer true\n" {
				t.Errorf("standard output has %q", got)
			}
		})
	}
}
