//go:build linux && amd64 && !race

package systems

import (
	"path/filepath"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

func TestArm64(t *testing.T) {
	arm := &system{platform: []string{"GOOS=linux", "GOARCH=arm64"}, emulator: need(t, "qemu-aarch64-static")}
	arm.scansh = arm.build(t, "scansh", "scansh")
	arm.testCommon(t)
}

// testCommon runs what must hold on every system.
func (s *system) testCommon(t *testing.T) {
	t.Run("recorded replies", s.testRecordedReplies)
	t.Run("scripts", s.testScripts)
	t.Run("saving", s.testSaving)
	t.Run("typing and history", s.testTypingAndHistory)
	t.Run("lesson", s.testLesson)
	t.Run("view", s.testView)
	t.Run("check", s.testCheck)
	t.Run("server", s.testServer)
}

// Hashing, cursors and arithmetic give what a real Redis gave.
func (s *system) testRecordedReplies(t *testing.T) {
	output := s.goTool(t, "test", "-count=1", "-v", "-exec", s.emulator, "-run", "^TestRecorded",
		"scansh/commands", "scansh/commands/conformance")
	expectIn(t, output, "--- PASS: TestRecordedScans", "--- PASS: TestRecordedReplies")
}

func (s *system) testScripts(t *testing.T) {
	tutorial := readFile(t, "..", "tutorial.redis")
	for name, script := range map[string]string{
		"tutorial":      tutorial,
		"as in Notepad": "\ufeff" + strings.ReplaceAll(tutorial, "\n", "\r\n"),
		"a large walk":  "DEBUG POPULATE 20000\nSCAN 0 COUNT 900\n:all\n:report\n",
		"an error":      "SET 日本 x\nINCR 日本\nKEYS *\n",
	} {
		want := native(t).run(t, t.TempDir(), script)
		if got := s.run(t, t.TempDir(), script); got != want || got.stdout == "" {
			t.Errorf("%s:\n got %.500v\nwant %.500v", name, got, want)
		}
	}
}

func (s *system) testSaving(t *testing.T) {
	dir := t.TempDir()
	s.run(t, dir, "SET café \"\\x00\\r\\n\\x1a\"\n:save data.redis\nSET b 2\n:save data.redis\n")
	if got := native(t).run(t, dir, "", "--load", "data.redis", "MGET", "café", "b"); got.stdout != "\x00\r\n\x1a\n2\n" {
		t.Errorf("the saved file gives %+v", got)
	}
}

// Wine's console moves the cursor by its own count, so typing is judged by the replies, in a file.
func (s *system) testTypingAndHistory(t *testing.T) {
	home := t.TempDir()
	replies := s.typeIn(t, home, "SET café 1\rSET 日本 2\rGET 日\t\rGET af"+termtest.Left+termtest.Left+"c\x05é\rKEYS c*\r")
	if want := "\"OK\"\n\"OK\"\n\"2\"\n\"1\"\n[\"café\"]\n"; replies != want {
		t.Errorf("got %q, want %q", replies, want)
	}
	expectIn(t, readFile(t, home, "scansh", "history"), "\nSET café 1\nSET 日本 2\n")

	replies = s.typeIn(t, home, termtest.CtrlR+"set caf\r"+termtest.Up+termtest.Up+"\r")
	if want := "\"OK\"\n[\"café\"]\n"; replies != want {
		t.Errorf("from the history: got %q, want %q", replies, want)
	}
}

// typeIn returns the replies to keys that are typed at `scansh --json > file`.
func (s *system) typeIn(t *testing.T, home, keys string) string {
	t.Helper()
	var file strings.Builder
	prompt := s.start(t, termtest.Options{Home: home, Args: []string{"--json"}, Stdout: &file})
	prompt.Type(keys + termtest.CtrlD)
	if status := prompt.Wait(); !status.Success() {
		t.Errorf("%v; the screen:\n%s", status, prompt.Screen())
	}
	return file.String()
}

// awaitOutput waits for a word, wherever on the screen it was put.
func awaitOutput(s *termtest.Session, word string) {
	s.Until(word, func() bool { return strings.Contains(s.Output(), word) })
}

func (s *system) testLesson(t *testing.T) {
	solutions := strings.Repeat(":solution\n", 3)
	want := native(t).run(t, t.TempDir(), solutions, "--lesson", "1")
	if got := s.run(t, t.TempDir(), solutions, "--lesson", "1"); got != want || got.stdout == "" {
		t.Errorf("lesson 1:\n got %v\nwant %v", got, want)
	}

	home := t.TempDir()
	writeFile(t, filepath.Join(home, "own.redis"), "# Lesson: Own\r\n\r\n# Try: Scan.\r\n# Check: walk is finished\r\nSCAN 0\r\n")
	prompt := s.start(t, termtest.Options{Home: home, Args: []string{"--lesson", "own.redis"}})
	prompt.Type("SCAN 0\r" + termtest.CtrlD)
	prompt.Wait()
	expectIn(t, readFile(t, home, "scansh", "lessons.json"), `"done": true`)
}

func (s *system) testView(t *testing.T) {
	var file strings.Builder
	prompt := s.start(t, termtest.Options{Home: t.TempDir(), Stdout: &file})
	prompt.Type(":view\r")
	awaitOutput(prompt, "○") // the mark of a key that is still to come
	prompt.Type(termtest.PageDown + "qECHO back\r" + termtest.CtrlD)
	prompt.Wait()
	if file.String() != "back\n" {
		t.Errorf("after the view came %q; the screen:\n%s", file.String(), prompt.Screen())
	}
}

func (s *system) testServer(t *testing.T) {
	port := redistest.FreePorts(t, 1)[0]
	redistest.Start(t, "--port", port, "--requirepass", "sésame")
	address := []string{"-h", "127.0.0.1", "-p", port}
	login := []string{"-h", "127.0.0.1", "-p", port, "-a", "sésame"}

	prompt := s.start(t, termtest.Options{Home: t.TempDir(), Args: append(address, "--askpass")})
	prompt.Type("sésame\rSET café 1\r" + termtest.CtrlD)
	prompt.Wait()
	if got := s.run(t, t.TempDir(), "", append(login, "--scan")...); got.stdout != "café\n" {
		t.Errorf("--scan gave %+v; the prompt's screen:\n%s", got, prompt.Screen())
	}

	for _, c := range []struct{ answer, left string }{{"n", "1\n"}, {"y", "0\n"}} {
		job := termtest.Start(t, s.inTerminal(termtest.Options{
			Home: t.TempDir(), Args: append(login, ":each", "caf*", "UNLINK", "{key}"),
		}))
		awaitOutput(job, "[y/N]")
		if s.isWindows() { // Wine takes over the terminal only when a program first reads it.
			job.Until("raw mode", job.SettingsChanged)
		}
		job.Type(c.answer + "\r")
		job.Wait()
		if got := s.run(t, t.TempDir(), "", append(login, "DBSIZE")...); got.stdout != c.left {
			t.Errorf("after the answer %s, DBSIZE gave %+v", c.answer, got)
		}
	}
}
