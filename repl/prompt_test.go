//go:build unix

package repl_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

const label = "scansh> "

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

func startPrompt(t testing.TB, o termtest.Options) *termtest.Session {
	t.Helper()
	s := termtest.Start(t, o)
	s.ExpectLine(label)
	return s
}

func newPrompt(t *testing.T, env ...string) *termtest.Session {
	t.Helper()
	t.Parallel()
	return startPrompt(t, termtest.Options{Env: env})
}

func expectNo(t *testing.T, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("%q is in:\n%s", unwanted, text)
	}
}

func historyIn(t *testing.T, home string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(home, ".local", "state", "scansh", "history"))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestBannerSaysWhatToType(t *testing.T) {
	s := newPrompt(t)
	if rows := strings.Count(s.Screen(), "\n"); rows > 3 {
		t.Errorf("the banner has %d lines", rows)
	}
	s.Expect("Type :for 1..20 SET key:{i} x, then SCAN 0 COUNT 5, then Enter")
	s.Type(":for 1..20 SET key:{i} x\rSCAN 0 COUNT 5\r\r\r\r")
	s.Expect("\nFINISHED · 20 keys")
}

func TestColoursAndHint(t *testing.T) {
	s := newPrompt(t)
	s.Type("HSCAN k 0 MATCH a*")
	s.Expect("HSCAN k 0 MATCH a* [COUNT count] [NOVALUES]")
	s.ExpectLine(label + "HSCAN k 0 MATCH a*")
	seen := map[string]string{}
	for _, text := range []string{"scansh", "HSCAN", "k ", "0", "MATCH", "*", "[COUNT"} {
		if other, taken := seen[s.StyleOf(text)]; taken {
			t.Errorf("%q looks like %q", text, other)
		}
		seen[s.StyleOf(text)] = text
	}
	s.Type("\r")
	s.Expect("HSCAN k 0 MATCH a*\n")
}

func TestTab(t *testing.T) {
	s := newPrompt(t)
	s.Type("MSET \"my key\" 1 \"my kid\" 2\rHSET myhash field v\rgetd\tm\t")
	s.Expect(label + "GETDEL \"my k\n\"my key\"  \"my kid\"")
	s.Type("i\t\r")
	s.Expect("GETDEL \"my kid\"\n\"2\"")
	s.Type("HGET m\t\t\r")
	s.Expect("HGET myhash field\n\"v\"")
	s.Type(":save a.redis\r:lo\ta\t")
	s.ExpectLine(label + ":load a.redis")
	s.Type(termtest.CtrlU + "DEBUG POPULATE 5000\rGET key\t")
	s.Expect("partial list")
}

func TestHelpAndAdvice(t *testing.T) {
	s := newPrompt(t)
	s.Type("SCNA 0\rGET 'a'b\rhelp sscan\rHELP @scan\rHELP SCNA\r")
	s.Expect("did you mean SCAN?", "  GET 'a'b\n        ^\n", "SSCAN key cursor", "Example:\n", "\nZSCAN  Fetch", "Did you mean SCAN?")
	s.Type("CLEAR\rHELP\r")
	s.Until("all of the overview", func() bool {
		return strings.HasPrefix(s.Screen(), label+"HELP\n") && strings.Contains(s.Screen(), "HELP more")
	})
	s.Type("PING\x0c")
	s.Until("a clear screen", func() bool { return s.Screen() == label+"PING [message]" })
}

func TestLabel(t *testing.T) {
	s := newPrompt(t)
	s.Type("SELECT 3\rMULTI\r")
	s.ExpectLine("scansh[3](TX)> ")
	s.Type("EXEC\r")
	s.ExpectLine("scansh[3]> ")
}

func TestOpenQuoteContinues(t *testing.T) {
	s := newPrompt(t)
	s.Type("SET k \"a\r")
	s.ExpectLine("   ...> ")
	s.Type("b\"\rGET k\r")
	s.Expect("\n\"a\\nb\"\n")
}

func TestPaste(t *testing.T) {
	s := newPrompt(t)
	s.Paste("MSET\ta 1 b 2 c 3 d 4 e 5\r\n# note\r\nSCAN 0 COUNT 1\r\n\r\n\r\nredis> SET v \"x\r\ny\"\r\n\r\nGET")
	s.ExpectLine(label + "GET")
	s.Type(" v\r")
	s.Expect(label+"MSET a 1", label+"# note", "\n\"x\\ny\"\n")
	expectNo(t, s.Screen(), "call 2")

	for _, bad := range []string{"SELECT 99", `SET a "b"c`} {
		s.Type("\x0c")
		s.Paste("SET before 1\n" + bad + "\nSET after 1\nSET after 2")
		s.Expect(label+bad, "The rest of the paste was not run.")
		s.Type("EXISTS before after\r")
		s.Expect(label + "EXISTS before after\n(integer) 1")
		s.Type("CLEAR\r")
		s.Until("a clear screen", func() bool { return s.Screen() == "scansh>" })
	}

	s.Paste("PING\nSET open \"one\ntwo\n")
	s.ExpectLine("   ...> ")
	s.Type("\"\rSTRLEN open\r")
	s.Expect("PONG", "(integer) 8")
}

func TestPasteAMegabyte(t *testing.T) {
	s := newPrompt(t)
	s.Paste("SET big " + strings.Repeat("x", 1<<20))
	s.Type("\rSTRLEN big\r")
	s.Expect("(integer) 1048576")
}

func TestCtrlCKeepsTheData(t *testing.T) {
	s := newPrompt(t)
	s.Type("SET k v\rDEL k" + termtest.CtrlC)
	s.Expect("DEL k^C")
	s.Type(":for 1..999999999999 INCR n\r")
	s.Expect("INCR n")
	s.ExpectLine("")
	s.Type(termtest.CtrlC)
	s.Expect("interrupted")
	s.ExpectLine(label)
	if err := s.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	s.Expect(label + "^C")
	s.Type("GET k\r")
	s.Expect("\n\"v\"\n")
}

func TestPager(t *testing.T) {
	redistest.Need(t, "sh")
	s := newPrompt(t, `PAGER=sh -c 'echo paged $(wc -l) lines; read -r key </dev/tty; echo "pager read $key"'`)
	s.Type("DEBUG POPULATE 50 a-name-too-long-for-two-to-share-a-line\rSCAN 0 COUNT 99\r")
	s.Expect("paged 50 lines")
	s.Type("q\r")
	s.Expect("pager read q\ncursor 0 → 0")
	s.Type("DBSIZE\r")
	s.Expect("DBSIZE\n(integer) 50")
}

func TestBrokenPagerLosesNothing(t *testing.T) {
	s := newPrompt(t, "PAGER=no-such-pager")
	s.Type("DEBUG POPULATE 50\rKEYS *\r")
	s.Expect("50) ", "PAGER: ")
}

func TestHistory(t *testing.T) {
	t.Parallel()
	o := termtest.Options{Home: t.TempDir()}
	s := startPrompt(t, o)
	s.Type("MSET a 1 b 2 c 3 d 4 e 5\rSCAN 0 COUNT 4\r\r")
	for _, line := range []string{
		"AUTH secret\r", "AUHT secret\r", "AUTH \"secret\r" + termtest.CtrlC, "AUTH \"secret\"x\r", "HELLO 3 AUTH me secret\r",
		"ACL SETUSER me >secret\r", "ACL SETUSER me <secret\r", ":for AUTH secret\r",
		"CONFIG SET requirepass secret\r", "MIGRATE host 1 k 0 1 AUTH secret\r",
	} {
		s.Type("\x0c" + line)
		s.Type("\x0c" + termtest.Up)
		s.Until("the call that Enter made", func() bool { return strings.HasPrefix(s.BeforeCursor(), label+"SCAN ") })
		s.Type(termtest.CtrlU)
		s.ExpectLine(label)
	}
	s.Paste("AUTH secret\n")
	s.Type("hunter2\r" + termtest.Up)
	s.ExpectLine(label + "hunter2") // a slip can be mended, but is not saved
	s.Type(termtest.CtrlU + termtest.CtrlD)
	s.Wait()
	expectNo(t, s.Output(), "secret")
	lines := strings.Split(strings.TrimSpace(historyIn(t, o.Home)), "\n")
	if len(lines) != 4 || !strings.HasSuffix(lines[3], " COUNT 4") || lines[3] == lines[2] {
		t.Errorf("the history is %q", lines)
	}

	s = startPrompt(t, o)
	s.Type(termtest.CtrlR + "mset\r")
	s.Expect(label + "MSET a 1 b 2 c 3 d 4 e 5\nOK")
}

func TestTwoShellsShareTheHistory(t *testing.T) {
	t.Parallel()
	const each = 100
	o := termtest.Options{Home: t.TempDir()}
	shells := []*termtest.Session{startPrompt(t, o), startPrompt(t, o)}
	for i := range each {
		for n, s := range shells {
			s.Type(fmt.Sprintf("SET %d %d\r", n, i))
		}
	}
	for _, s := range shells {
		s.Type("quit\r")
		s.Wait()
	}
	if got := strings.Count(historyIn(t, o.Home), "\nSET "); got != 2*each {
		t.Errorf("%d lines of %d were saved", got, 2*each)
	}
}

func TestHistoryThatCannotBeWritten(t *testing.T) {
	s := newPrompt(t, "HOME="+os.DevNull) // no mode bits would stop root
	s.Type("SET a 1\rGET a\r" + termtest.Up + termtest.Up)
	s.ExpectLine(label + "SET a 1")
	if got := strings.Count(s.Screen(), "history will not be saved"); got != 1 {
		t.Errorf("%d warnings in:\n%s", got, s.Screen())
	}
}

func TestValuesCannotDriveTheTerminal(t *testing.T) {
	s := newPrompt(t)
	const evil = `"\x1b[2J\x1b]0;title\a\xc2\x9b2J\r"`
	s.Type("MSET " + evil + " " + evil + " x 1\rGET " + evil + "\rSCAN 0\rHGET " + evil + " f\r" + evil + "\rGET \t")
	s.Expect("GET\n\"\\x1b[2J")
	for _, raw := range []string{"\x1b[2J", "\x1b]", "\a", "\u009b"} {
		expectNo(t, s.Output(), raw)
	}
}

func TestLeavingRestoresTheTerminal(t *testing.T) {
	for name, leave := range map[string]func(*termtest.Session){
		"quit":    func(s *termtest.Session) { s.Type("SCNA\rquit\r") },
		"Ctrl-D":  func(s *termtest.Session) { s.Type(termtest.CtrlD) },
		"SIGTERM": func(s *termtest.Session) { _ = s.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newPrompt(t)
			leave(s)
			if status := s.Wait(); status.Success() == (name == "SIGTERM") || !s.Restored() {
				t.Errorf("%v, restored: %v", status, s.Restored())
			}
		})
	}
}

func TestDumbTerminal(t *testing.T) {
	s := newPrompt(t, "TERM=dumb")
	s.Type("SET k \"a\r")
	s.ExpectLine("   ...> ")
	s.Type("b\"\rMSET a 1 b 2 c 3 d 4 e 5\rSCAN 0 COUNT 1\r\r")
	s.Expect("call 2")
	expectNo(t, s.Output(), "\x1b")
}

func TestNoColor(t *testing.T) {
	s := newPrompt(t, "NO_COLOR=1")
	s.Type("SCNA\rGET")
	s.Expect("did you mean SCAN?", "GET ‹key›")
	for _, style := range []string{"\x1b[1m", "\x1b[2m", "\x1b[3"} {
		expectNo(t, s.Output(), style)
	}
}

func TestTwentyColumns(t *testing.T) {
	t.Parallel()
	s := startPrompt(t, termtest.Options{Width: 20})
	s.Type("\x0cSET a-long-key-name value\rGET a-\t\rHELP\r\x0cSCAN ")
	s.Until("a clipped hint", func() bool { return s.Screen() == label+"SCAN curso…" })
	if !strings.Contains(s.Output(), `"value"`) {
		t.Error("the key was not completed")
	}
}

// BenchmarkPaste times the real binary, and the emulated screen with it.
func BenchmarkPaste(b *testing.B) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		for _, c := range [][2]string{
			{"one-line", "SET k " + strings.Repeat("x", size) + "\n"},
			{"many-lines", strings.Repeat("SET k "+strings.Repeat("x", 43)+"\n", size/50)},
		} {
			b.Run(fmt.Sprint(c[0], "/", size), func(b *testing.B) {
				s, n := startPrompt(b, termtest.Options{}), 0
				b.SetBytes(int64(size))
				for b.Loop() {
					n++
					s.Paste(c[1] + "INCR n\n")
					s.Expect(fmt.Sprintf("(integer) %d\n", n))
				}
			})
		}
	}
}
