//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// These tests need a real terminal, and some a shell with job control around the program.

// underBash starts an interactive bash, in which $SCANSH is the program.
func underBash(t *testing.T) *termtest.Session {
	t.Parallel()
	s := termtest.Start(t, termtest.Options{
		Program: redistest.Need(t, "bash"),
		Args:    []string{"--norc", "--noprofile", "--noediting", "-b"},
		Env:     []string{"PS1=$ ", "HISTFILE=", "SCANSH=" + termtest.Binary(t)},
	})
	s.ExpectLine("$ ")
	return s
}

func TestKillEndsASuspendedShell(t *testing.T) {
	for name, line := range map[string]string{"at the prompt": "", "during a command": ":for 1..999999999999 INCR n\r"} {
		t.Run(name, func(t *testing.T) {
			s := underBash(t)
			s.Type("$SCANSH\r")
			s.ExpectLine("scansh> ")
			s.Type(line + termtest.CtrlZ)
			s.Expect("Stopped")
			s.Type("kill %1\r")
			s.Expect("Terminated")
			if !s.Restored() {
				t.Error("the terminal was not restored")
			}
		})
	}
}

func TestShellComesBackFromTheBackground(t *testing.T) {
	s := underBash(t)
	s.Type("$SCANSH &\r")
	s.Expect("Stopped")
	s.Type("fg\r")
	s.ExpectLine("scansh> ")
	s.Type("SET k v\r\x0c" + termtest.CtrlZ)
	s.ExpectLine("$ ")
	s.Type("bg; echo sent to the $((1+1))nd row; fg\r")
	s.Expect("2nd row")
	s.ExpectLine("scansh> ")
	s.Type("GET \t\r")
	s.Expect("GET k\n\"v\"")
}

func TestSignalDuringAskpassRestoresTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := termtest.Start(t, termtest.Options{Args: []string{"--askpass", "-s", filepath.Join(t.TempDir(), "none")}})
			s.Expect("Password:")
			if err := s.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if status := s.Wait(); status.Success() || !s.Restored() {
				t.Errorf("%v, restored: %v", status, s.Restored())
			}
		})
	}
}

func TestWhatFollowsAPasswordReachesThePrompt(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "--requirepass", "sésame")
	s := termtest.Start(t, termtest.Options{Args: []string{"--askpass", "-s", server.Socket}})
	s.Expect("Password:")
	s.Type("sésame\rPING\r")
	s.Expect("PONG")
	if strings.Contains(s.Output(), "same") {
		t.Errorf("the password was shown: %q", s.Output())
	}
}

func TestRedirectedPromptKeepsOnlyRepliesInTheFile(t *testing.T) {
	t.Parallel()
	var file strings.Builder
	s := termtest.Start(t, termtest.Options{Args: []string{"--json"}, Stdout: &file, Env: []string{"PAGER=no-such-pager"}})
	s.ExpectLine("scansh> ")
	s.Type("SET key v\rGET k\t\r")
	s.Paste("STRLEN key\n")
	s.Expect("scansh> SET key v\nscansh> GET key\nscansh> STRLEN key")
	s.Type("CLEAR\r" + termtest.CtrlD)
	s.Wait()
	if got := file.String(); got != "\"OK\"\n\"v\"\n1\n" {
		t.Errorf("the file has %q", got)
	}
}

func TestCheckAsksBeforeAProgramDeletesByItsOwnPattern(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]string{"n": "Not run.", "y": "did not connect"} {
		s := termtest.Start(t, termtest.Options{Args: []string{"--pattern", "session:*", "--check", "delete", termtest.Binary(t), "--version"}})
		s.Expect("session:*", "own server", "Go ahead?")
		s.Type(answer + "\r")
		s.Expect(want)
		if status := s.Wait().ExitCode(); status != 1 {
			t.Errorf("%s gave status %d", answer, status)
		}
	}
}
