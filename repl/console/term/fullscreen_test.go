//go:build unix

package term

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// showEvents draws the screen's size and the events so far, until q.
func showEvents(s *Screen) error {
	seen := "seen"
	for {
		width, height := s.Size()
		rows := make([]string, height)
		rows[0], rows[1], rows[height-1] = fmt.Sprintf("● %dx%d", width, height), seen, fmt.Sprintf("%*s", width, "#")
		s.Draw(rows)
		e, err := s.Next(context.Background())
		switch text := string(e.Text); {
		case err != nil, text == "q":
			return err
		case text == "!":
			panic("while drawing")
		case text == ":":
			input, _ := s.ReadLine(Prompt{Label: ":"})
			seen += " line=" + string(input.Text)
		case text == "t":
			ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
			_, err := s.Next(ctx)
			cancel()
			seen += " " + err.Error()
		case e.Key == KeyText:
			seen += " " + text
		case e.Key != KeyResize:
			seen += fmt.Sprintf(" %q", e.Key)
		}
	}
}

func TestFullScreenGetsKeysAndResizes(t *testing.T) {
	s := start(t, termtest.Options{Env: []string{"TERM=unheard-of", "LANG=C"}})
	s.Type("before\rview\raé" + termtest.Up)
	s.Expect("● 80x24\nseen a é \"up\"")
	s.Type(termtest.CtrlC + termtest.PageDown + "t")
	s.Expect(`"\x03" "page down" context deadline exceeded`)
	s.Resize(200, 50)
	s.Expect("● 200x50", "\n"+strings.Repeat(" ", 199)+"#")
	s.Type(":ac" + termtest.Left + "b")
	s.ExpectLine(":ab")
	s.Type("\r")
	s.Expect("● 200x50\nseen", "line=abc")
	s.Type("qafter\r")
	s.Expect("got \"before\"\n> view\nclosed <nil>\n> after\ngot \"after\"")
	s.Paste("still\nmarked")
	s.Expect(`got "still\nmarked"`)
	if output := s.Output(); strings.LastIndex(output, markPastes) < strings.LastIndex(output, unmarkPastes) {
		t.Error("pastes are no longer marked")
	}
}

func TestEveryWayOutOfAFullScreenRestoresTheTerminal(t *testing.T) {
	for name, end := range map[string]func(*termtest.Session){
		"q":       func(s *termtest.Session) { s.Type("q" + termtest.CtrlD) },
		"panic":   func(s *termtest.Session) { s.Type("!") },
		"SIGTERM": func(s *termtest.Session) { _ = s.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":  func(s *termtest.Session) { _ = s.Process.Signal(syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, termtest.Options{})
			s.Type("view\r")
			s.Expect("● 80x24")
			end(s)
			if status := s.Wait(); status.Success() != (name == "q") || !s.Restored() {
				t.Errorf("%v, restored: %v", status, s.Restored())
			}
		})
	}
}

func TestCtrlZInAFullScreen(t *testing.T) {
	redistest.Need(t, "sh")
	script := `"$TERM_TEST_SHELL"; echo "parent runs"; read -r _; fg >/dev/null`
	s := start(t, termtest.Options{Program: "sh", Args: []string{"-mc", script}})
	s.Type("view\ra")
	s.Expect("seen a")
	s.Type(termtest.CtrlZ)
	s.Expect("> view", "parent runs")
	if !s.Restored() {
		t.Error("the terminal was not restored")
	}
	s.Type("\r")
	s.Expect("● 80x24\nseen a")
	s.Type("bq" + termtest.CtrlD)
	s.Wait()
}

func TestNoFullScreenOnADumbTerminal(t *testing.T) {
	s := start(t, termtest.Options{Env: []string{"TERM=dumb"}})
	s.Type("view\r")
	s.Expect("closed a full screen needs")
}
