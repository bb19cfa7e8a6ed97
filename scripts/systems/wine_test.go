//go:build linux && amd64 && !race

package systems

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"scansh/repl/tests/termtest"
)

func TestWindows(t *testing.T) {
	windows := startWine(t)
	windows.scansh = windows.build(t, "scansh", "scansh.exe")
	windows.testCommon(t)
	t.Run("paths", windows.testWindowsPaths)
	t.Run("pager", windows.testWindowsPager)
	t.Run("Ctrl-C", windows.testCtrlC)
}

// startWine makes a Windows of its own, which ends with the test.
func startWine(t *testing.T) *system {
	wine, server, compiler := need(t, "wine"), need(t, "wineserver"), need(t, "x86_64-w64-mingw32-gcc")
	prefix := t.TempDir()
	s := &system{
		platform: []string{"GOOS=windows", "GOARCH=amd64"},
		emulator: wine,
		// The overrides keep Wine from downloading .NET and a browser, adding menus, and waiting for a desktop.
		env: []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,explorer.exe="},
	}
	// No output is collected, since Wine's services would hold the pipe open.
	inPrefix := func(program string, args ...string) error {
		command := exec.Command(program, args...)
		command.Env = append(s.envIn(prefix), "HOME="+prefix)
		return command.Run()
	}
	t.Cleanup(func() {
		_ = inPrefix(server, "--kill")
		_ = inPrefix(server, "--wait")
	})
	// Otherwise the server would stop between two programs, and the next might meet it half gone.
	if err := inPrefix(server, "--persistent=600"); err != nil {
		t.Fatal(err)
	}
	if err := inPrefix(wine, "wineboot", "--init"); err != nil {
		t.Fatal(err)
	}
	library := filepath.Join(prefix, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	mustRun(t, exec.Command(compiler, "-shared", "-o", library, filepath.Join("testdata", "process_prng.c")))
	return s
}

// windowsPath returns an absolute path as a program under Wine sees it.
func windowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func (s *system) testWindowsPaths(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "new", "tab.redis"), "INCR n\r\n")
	writeFile(t, filepath.Join(dir, "Mes données", "a b.redis"), "INCR n\r\n")
	script := []string{
		`:load new\tab.redis`,
		`:load .\NEW\TAB.redis`,
		`:load new/tab.redis`,
		`:load "Mes données\a b.redis"`,
		`:load "` + windowsPath(dir) + `\new\tab.redis"`,
		`:save ~\kept.redis`,
		`:load ~/kept.redis`,
		`:save new\out.redis`,
	}
	got := s.run(t, dir, strings.Join(script, "\r\n"), "--load", `Mes données\a b.redis`)
	if got.status != 0 || !strings.HasPrefix(got.stdout, "2\n3\n4\n5\n6\n") {
		t.Errorf("%+v", got)
	}
	if _, err := os.Stat(filepath.Join(dir, "new", "out.redis")); err != nil {
		t.Error(err)
	}
	if replies := s.typeIn(t, dir, ":load new\\t\t\r:load Mes\ta\t\r"); replies != "1\n2\n" {
		t.Errorf("completed paths gave %q", replies)
	}
}

func (s *system) testWindowsPager(t *testing.T) {
	home := t.TempDir()
	writeFile(t, filepath.Join(home, "pager.bat"), "@echo pager-ran\r\n")
	prompt := s.start(t, termtest.Options{Home: home, Env: []string{`PAGER=C:\windows\system32\cmd.exe /c pager.bat`}})
	prompt.Type("DEBUG POPULATE 50\rKEYS *\r")
	awaitOutput(prompt, "pager-ran")
	prompt.Type("DBSI\t\r" + termtest.CtrlD)
	prompt.Wait()
	expectIn(t, readFile(t, home, "scansh", "history"), "\nDBSIZE")
}

func (s *system) testCtrlC(t *testing.T) {
	home := t.TempDir()
	writeFile(t, filepath.Join(home, "long.redis"), ":save started.redis\n:for 1..999999999999 INCR n\n")
	prompt := s.start(t, termtest.Options{Home: home})
	prompt.Type(":load long.redis\r")
	// Wine turns Ctrl-C into a signal, which would overtake the keys before it.
	prompt.Until("the script to start", func() bool {
		_, err := os.Stat(filepath.Join(home, "started.redis"))
		return err == nil
	})
	prompt.Type(termtest.CtrlC)
	awaitOutput(prompt, "interrupted")
	prompt.Type(termtest.CtrlD)
	if status := prompt.Wait(); !status.Success() {
		t.Error(status)
	}
}
