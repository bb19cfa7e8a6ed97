//go:build unix

package term

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"scansh/commands/redistest"
	"scansh/highlight"
	"scansh/repl/shell/assist"
	"scansh/repl/tests/termtest"
)

// The tests run their own binary as a small shell, which prints each line that it reads.
func TestMain(m *testing.M) {
	if os.Getenv("TERM_TEST_SHELL") == "" {
		m.Run()
		return
	}
	if len(os.Args) > 1 {
		askOnce(os.Args[1])
		return
	}
	t, err := Open(os.Stdin, os.Stdout, highlight.Colors())
	if err != nil {
		panic(err)
	}
	defer t.Close()
	for {
		input, err := t.ReadLine(Prompt{Label: "> ", Hint: testHint, Complete: testCompletion, Shortcuts: shortcuts})
		if errors.Is(err, io.EOF) {
			return
		}
		if input.Shortcut != "" {
			fmt.Println("pressed", input.Shortcut)
			continue
		}
		testCommand(t, string(input.Text), err)
	}
}

var shortcuts = []Key{KeyPageUp, KeyPageDown, KeyRight, KeyDown}

func testCommand(t *Terminal, line string, err error) {
	ctx, done := t.Interruptible(context.Background())
	defer done()
	switch {
	case err != nil:
		fmt.Println(err)
	case line == "block":
		fmt.Println("blocked")
		<-ctx.Done()
		fmt.Println("stopped")
	case line == "view":
		fmt.Println("closed", t.FullScreen(showEvents))
	case line == "ask":
		for t.events.isEmpty() { // until there is something typed ahead
			t.Size()
		}
		fmt.Println("answer", t.Confirm("sure?"))
	case len(line) > 60:
		fmt.Println("got", len(line), crc32.ChecksumIEEE([]byte(line)))
	default:
		t.Remember(line)
		fmt.Printf("got %q\n", line)
	}
}

func testHint(line []byte) string {
	switch string(line) {
	case "panic":
		panic("in a callback")
	case "hint":
		return strings.Repeat(" more", 40)
	}
	return ""
}

func testCompletion(_ []byte, pos int) assist.Completion {
	wide := strings.Repeat("w", 200)
	return assist.Completion{End: pos, Candidates: []assist.Candidate{{Text: "one ", Label: "one"}, {Text: "two ", Label: wide}}}
}

func start(t *testing.T, o termtest.Options) *termtest.Session {
	t.Helper()
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	o.Env = append(o.Env, "TERM_TEST_SHELL="+self, "GORACE=atexit_sleep_ms=0")
	if o.Program == "" {
		o.Program = self
	}
	return termtest.Start(t, o)
}

func TestEditingKeys(t *testing.T) {
	s := start(t, termtest.Options{})
	for _, c := range []struct{ name, keys, want string }{
		{"Ctrl-Space does not run the line", "a\x00b", "ab"},
		{"Delete on an empty line does not quit", "\x1b[3~c", "c"},
		{"Home and End as tmux sends them", "b\x1b[1~a\x1b[4~c", "abc"},
		{"Ctrl-W in the first word", "first second\x1bb\x17", "second"},
		{"Ctrl-W and Ctrl-Y", "a user:1\x17b \x19", "a b user:1"},
		{"Alt-Backspace", "a user:1\x1b\x7f", "a user:"},
		{"Ctrl-D inside a line", "xyz\x02\x04", "xy"},
		{"Ctrl-T on one character", "q\x14\x7fr", "r"},
		{"an unknown sequence", "s\x1b[15;2~t", "st"},
		{"Up", "\x1b[A\x1b[A!", "r!"},
		{"Ctrl-R", "\x12USER\x12\x05?", "a b user:1?"},
		{"editing a match leaves history alone", "\x12second\x01\x04\x04\x03\x12second\x05.", "second."},
		{"Tab cycles", "\t\t\t\x1b[Z", "one"},
		{"a byte that is not UTF-8", "\x1b[200~\xff\t\x1b[201~", "\xff\t"},
	} {
		s.Type("\x0c" + c.keys + "\r")
		s.Until(c.name, func() bool { return strings.HasSuffix(s.Screen(), fmt.Sprintf("got %q\n>", c.want)) })
	}
}

func TestShortcutsThatEditActOnlyOnAnEmptyLine(t *testing.T) {
	s := start(t, termtest.Options{})
	s.ExpectLine("> ")
	s.Type("stray" + termtest.PageDown + termtest.PageUp + termtest.Right + termtest.Down + "\x0e")
	s.Type("ac" + termtest.Left + termtest.Left + termtest.Right + "b\r")
	const want = "pressed page down\npressed page up\npressed right\npressed down\n> abc\ngot \"abc\"\n>"
	s.Until("four shortcuts and a line", func() bool { return s.Screen() == want })
}

func TestCancelledSearchWithNoHistory(t *testing.T) {
	s := start(t, termtest.Options{})
	s.Type("kept" + termtest.CtrlR + "zz")
	s.Expect("not in history: zz")
	s.Type(termtest.CtrlC + "\r")
	s.Expect(`got "kept"`)
}

func TestCursorOnWideAndWrappedText(t *testing.T) {
	s := start(t, termtest.Options{Width: 11})
	s.Type("日本語🙂語ab")
	s.ExpectLine("語ab")
	s.Type(strings.Repeat(termtest.Left, 4))
	s.ExpectLine("> 日本語")
	s.Type("\x06x")
	s.ExpectLine("")
	s.Type("\x0b")
	s.Until("a full row", func() bool { return s.Screen() == "> 日本語🙂x" && s.BeforeCursor() == "" })
	s.Type("\x7f")
	s.Until("one row", func() bool { return s.Screen() == "> 日本語🙂" && s.BeforeCursor() == "> 日本語🙂" })
}

func TestHintAndCandidatesAreClipped(t *testing.T) {
	s := start(t, termtest.Options{Width: 20})
	s.Type("hint")
	s.Until("a clipped hint", func() bool { return s.Screen() == "> hint more more m…" })
	s.Type("\t")
	s.Until("a clipped list", func() bool { return s.Screen() == "> hint\none\nwwwwwwwwwwwwwwwwww…" })
	s.Type("\r")
	s.Until("both gone", func() bool { return s.Screen() == "> hint\ngot \"hint\"\n>" })
}

func TestResize(t *testing.T) {
	s := start(t, termtest.Options{Width: 20})
	s.Type("hint")
	s.Expect("> hint more more m…")
	s.Resize(30, 24)
	s.Until("a longer hint", func() bool { return s.Screen() == "> hint more more more more m…" })
	s.Resize(0, 0)
	s.Type("\r")
	s.Until("a line read at width 0", func() bool { return strings.Contains(s.Output(), `got "hint"`) })
}

func TestLongLines(t *testing.T) {
	s := start(t, termtest.Options{})
	line := strings.Repeat("0123456789", 3000)
	s.Paste(line)
	s.Type("\x01<")
	s.ExpectLine("> <")
	s.Type("\r" + line + "\r")
	s.Until("both lines", func() bool {
		return strings.Contains(s.Output(), fmt.Sprint("got 30001 ", crc32.ChecksumIEEE([]byte("<"+line)))) &&
			strings.Contains(s.Output(), fmt.Sprint("got 30000 ", crc32.ChecksumIEEE([]byte(line))))
	})
}

func TestPasteComesWhole(t *testing.T) {
	s := start(t, termtest.Options{})
	s.Type("a")
	s.Paste("\tb\r\nc\rd\n")
	s.Expect(`got "a\tb\nc\nd\n"`)
	s.Paste("\x1b[2J\x03")
	s.ExpectLine("> <1b>[2J<03>")
}

func TestCtrlCStopsACommandAndDropsWhatWasTypedAhead(t *testing.T) {
	s := start(t, termtest.Options{})
	s.Type("block\r")
	s.Expect("blocked")
	s.Type("ahead\r" + termtest.CtrlC + "after\r")
	s.Expect("blocked\nstopped\n> after\ngot \"after\"")
}

func TestTypingAheadAnswersNoQuestion(t *testing.T) {
	s := start(t, termtest.Options{})
	s.Type("ask\ry")
	s.ExpectLine("sure? [y/N] ")
	s.Type("\r")
	s.Expect("answer false\n> y")
	s.Type(termtest.CtrlU + "ask\rz")
	s.ExpectLine("sure? [y/N] ")
	s.Type("Yes\r")
	s.Expect("answer true\n> z")
}

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	for name, end := range map[string]func(*termtest.Session){
		"Ctrl-D":  func(s *termtest.Session) { s.Type(termtest.CtrlD) },
		"panic":   func(s *termtest.Session) { s.Type("panic") },
		"SIGTERM": func(s *termtest.Session) { _ = s.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":  func(s *termtest.Session) { _ = s.Process.Signal(syscall.SIGHUP) },
		"SIGQUIT": func(s *termtest.Session) { _ = s.Process.Signal(syscall.SIGQUIT) },
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, termtest.Options{})
			s.ExpectLine("> ")
			if s.Restored() {
				t.Fatal("the terminal was never raw")
			}
			end(s)
			if status := s.Wait(); status.Success() != (name == "Ctrl-D") || !s.Restored() {
				t.Errorf("%v, restored: %v", status, s.Restored())
			}
		})
	}
}

func TestCtrlZ(t *testing.T) {
	redistest.Need(t, "sh")
	// With -m the shell has job control, and says what it sees while the job is stopped.
	script := `"$TERM_TEST_SHELL"; echo "parent runs"; read -r _; fg >/dev/null`
	s := start(t, termtest.Options{Program: "sh", Args: []string{"-mc", script}})
	s.Type("half")
	s.ExpectLine("> half")
	s.Type("\x1a")
	s.Expect("parent runs")
	if !s.Restored() {
		t.Error("the terminal stayed raw")
	}
	s.Type("\r")
	s.ExpectLine("> half")
	s.Type(" done\r")
	s.Expect(`got "half done"`)
	s.Type(termtest.CtrlD)
	s.Wait()
}

func TestDumbTerminal(t *testing.T) {
	s := start(t, termtest.Options{Env: []string{"TERM=dumb"}})
	s.Type("block\r")
	s.Expect("blocked")
	s.Type(termtest.CtrlC)
	s.Expect("stopped")
	s.Type("plain\r")
	s.Expect(`got "plain"`)
	s.Type(termtest.CtrlD)
	if !s.Wait().Success() || strings.Contains(s.Output(), "\x1b") {
		t.Errorf("output %q", s.Output())
	}
}

// A panic on one of readline's goroutines could not be caught, and would take the data with it.
func TestNoKeysPanicReadline(t *testing.T) {
	e, err := newEditor()
	if err != nil {
		t.Fatal(err)
	}
	keys := []Key{
		KeyHome, KeyEnd, KeyLeft, KeyRight, keyWordLeft, keyWordRight, KeyUp, KeyDown, KeyBackspace, keyKillToStart,
		"\x0b", keyKillNextWord, "\x19", "\x14", keyDelete, keyKillArgument, keyKillWord, keyCancel,
		keySearch, keySearch, KeyText, KeyText, KeyText, KeyText, KeyText, KeyText,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		l := lineEdit{Terminal: &Terminal{editor: e}}
		e.begin()
		for range 30 {
			pressed := Event{Key: keys[random.IntN(len(keys))], Text: []byte([]string{"a", "B", " ", "é", "ab a"}[random.IntN(5)])}
			if !l.handleSearch(pressed) {
				l.edit(pressed)
			}
			if e.pos < 0 || e.pos > len(e.line) {
				t.Fatalf("the cursor is at %d in %q", e.pos, string(e.line))
			}
		}
		line := string(e.line)
		e.end()
		e.remember(line)
	}
}
