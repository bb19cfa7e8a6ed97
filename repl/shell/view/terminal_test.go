//go:build unix

package view_test

import (
	"strings"
	"syscall"
	"testing"

	"scansh/repl/tests/termtest"
)

const escape = "\x1b"

func start(t *testing.T, options termtest.Options) *termtest.Session {
	t.Helper()
	s := termtest.Start(t, options)
	s.Type(":view\r")
	s.Expect("24 keys in 32 buckets", "q quit")
	return s
}

// lineWidth returns the columns from the first wall under the buckets to the last.
func lineWidth(s *termtest.Session) int {
	for line := range strings.Lines(s.Screen()) {
		if numbers, isNumbers := strings.CutPrefix(line, "  ▏0 "); isNumbers {
			return len([]rune(strings.TrimSpace("x  "+numbers))) - 1
		}
	}
	return 0
}

func TestTheShrinkInATerminal(t *testing.T) {
	for name, size := range map[string]struct{ width, height, line int }{"80x24": {80, 24, 64}, "200x50": {200, 50, 192}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, termtest.Options{Width: size.width, Height: size.height})
			s.Type("os")
			s.Expect("4 buckets, was 32", "✗ 2 missed", "behind the cursor", "q quit")
			if got := lineWidth(s); got != size.line {
				t.Errorf("the table takes %d columns, want %d:\n%s", got, size.line, s.Screen())
			}
			s.Type(" ")
			s.Expect("No key was missed", "2 keys never returned")
			s.Type(termtest.PageUp)
			s.Expect("Took back the last call")
			s.Type(":DEL user:3\r")
			s.Expect("3 keys in 4 buckets", "(integer) 1")
			s.Type(":all\r:report\r")
			s.Expect("2 matching keys never returned")
			s.Type("qDBSIZE\r")
			s.Expect("> :view\nscansh> DBSIZE\n(integer) 0")
		})
	}
}

func TestTheWindowChangesItsSize(t *testing.T) {
	t.Parallel()
	s := start(t, termtest.Options{})
	s.Type("os")
	s.Resize(200, 50) // in the middle of the animation
	s.Expect("behind the cursor")
	s.Until("a wider table", func() bool { return lineWidth(s) == 192 })
	s.Resize(30, 8)
	s.Expect("too small")
	s.Resize(80, 24)
	s.Expect("✗ 2 missed", "q quit")
	s.Until("a narrower table", func() bool { return lineWidth(s) == 64 })
}

func TestEachWayBackToThePrompt(t *testing.T) {
	t.Parallel()
	s := termtest.Start(t, termtest.Options{})
	for _, keys := range []string{"q", escape, termtest.CtrlC, termtest.CtrlD, ":q\r", ":QUIT\r", "sq", " q"} {
		s.Type(":view\r")
		s.Expect("q quit")
		s.Type(keys)
		s.ExpectLine("scansh> ")
	}
	s.Type(termtest.CtrlD)
	if status := s.Wait(); !status.Success() || !s.Restored() {
		t.Errorf("%v, restored: %v", status, s.Restored())
	}
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		s := start(t, termtest.Options{})
		s.Type("s")
		if err := s.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		s.Wait()
		if !s.Restored() {
			t.Errorf("%v left the terminal as the view had it", signal)
		}
	}
}

func TestCtrlCStopsALongCommandAndNotTheView(t *testing.T) {
	t.Parallel()
	s := start(t, termtest.Options{})
	s.Type(":for 1..9000000000 SET a {i}\r")
	s.Expect("Ctrl-C stops")
	s.Type(termtest.CtrlC)
	s.Expect("Stopped, and nothing was changed", "24 keys in 32 buckets")
}

func TestADumbTerminalGetsAStillPicture(t *testing.T) {
	t.Parallel()
	s := termtest.Start(t, termtest.Options{Env: []string{"TERM=dumb"}})
	s.Type("SET a 1\r:view\r")
	s.Expect("1 key in 4 buckets", "○ 1 to come")
}
