//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// A runner starts a line of words. end signals the process, and returns what it said and how it ended.
type runner func(t *testing.T, flags, words []string) (end func(syscall.Signal) (string, *os.ProcessState))

func signalTwice(process *os.Process, signal syscall.Signal) {
	_ = process.Signal(signal)
	_ = process.Signal(signal) // as timeout(1) does
}

func (p *process) end(signal syscall.Signal) (string, *os.ProcessState) {
	signalTwice(p.Process, signal)
	p.status()
	return p.stderr.String(), p.ProcessState
}

var runners = map[string]runner{
	"one-shot": func(t *testing.T, flags, words []string) func(syscall.Signal) (string, *os.ProcessState) {
		return start(t, append(flags, words...)...).end
	},
	"piped": func(t *testing.T, flags, words []string) func(syscall.Signal) (string, *os.ProcessState) {
		p := start(t, flags...)
		fmt.Fprintln(p.in, strings.Join(words, " "))
		return p.end
	},
	"prompt": func(t *testing.T, flags, words []string) func(syscall.Signal) (string, *os.ProcessState) {
		s := termtest.Start(t, termtest.Options{Args: flags})
		s.Expect("Ctrl-D")
		s.Type(strings.Join(words, " ") + "\rSET typed-ahead 1\r")
		return func(signal syscall.Signal) (string, *os.ProcessState) {
			signalTwice(s.Process, signal)
			state := s.Wait()
			if !s.Restored() {
				t.Error("the terminal was not restored")
			}
			return s.Output(), state
		}
	},
}

// terminateEachWay runs a test for each signal and each way to run a line. stop checks how the process ended.
func terminateEachWay(t *testing.T, test func(t *testing.T, begin func(flags []string, words ...string) (stop func() string))) {
	for name, run := range runners {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
			t.Run(name+" "+signal.String(), func(t *testing.T) {
				test(t, func(flags []string, words ...string) func() string {
					end := run(t, flags, words)
					return func() string {
						said, state := end(signal)
						if state.Sys().(syscall.WaitStatus).Signal() != signal {
							t.Errorf("ended with %v", state)
						}
						return said
					}
				})
			})
		}
	}
}

func waitUntil(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(8 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the job never began")
		}
	}
}

func TestTerminatedJobSaysHowFarItCame(t *testing.T) {
	terminateEachWay(t, func(t *testing.T, begin func([]string, ...string) func() string) {
		server := redistest.Start(t)
		judge := server.Dial(t)
		judge.Do("MSET", "a", "1", "b", "1", "c", "1")
		stop := begin([]string{"-s", server.Socket}, ":each", "--yes", "--rate", "1", "*", "UNLINK", "{key}")
		waitUntil(t, func() bool { return judge.Do("DBSIZE").Text() != "3" })
		if said := stop(); !strings.Contains(said, "interrupted") || !regexp.MustCompile(`after [12] `).MatchString(said) {
			t.Errorf("said %q", said)
		}
		if judge.Do("EXISTS", "typed-ahead").Text() != "0" {
			t.Error("a later line ran")
		}
	})
}

func TestTerminatedSaveLeavesOnlyTheOldFile(t *testing.T) {
	server := redistest.Start(t)
	// More than a page of keys, so that -i holds the save up.
	server.Dial(t).Do("EVAL", "for i = 1, 30000 do redis.call('SET', i, i) end", "0")
	terminateEachWay(t, func(t *testing.T, begin func([]string, ...string) func() string) {
		const old = "ECHO \"scansh save format 1\"\nSELECT 0\nSET old 1\n"
		dir := t.TempDir()
		path := filepath.Join(dir, "data.redis")
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		files := func() []string {
			names, _ := filepath.Glob(filepath.Join(dir, "*"))
			return names
		}
		stop := begin([]string{"-s", server.Socket, "-i", "60"}, ":save", "--replace", path)
		waitUntil(t, func() bool { return len(files()) > 1 })
		stop()
		if now, _ := os.ReadFile(path); string(now) != old || len(files()) != 1 {
			t.Errorf("left %v, with %.80q", files(), now)
		}
	})
}

func TestIgnoredHangupStaysIgnored(t *testing.T) {
	output, status := inBash(t, `trap '' HUP; coproc { exec $SCANSH; }
		for turn in 1 2 3; do echo PING >&${COPROC[1]}; read -r line <&${COPROC[0]}; echo $line; kill -HUP $COPROC_PID; done`)
	if output != "PONG\nPONG\nPONG\n" || status != 0 {
		t.Errorf("status %d, printed %q", status, output)
	}
}
