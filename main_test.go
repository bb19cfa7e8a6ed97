package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// These tests need a real process: its pipes, its signals and its limits.

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

// A process is scansh with pipes on both ends.
type process struct {
	*exec.Cmd
	t      *testing.T
	in     io.WriteCloser
	out    io.ReadCloser
	lines  *bufio.Reader
	stderr strings.Builder
}

func start(t *testing.T, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), termtest.Binary(t), args...), t: t}
	p.Stderr = &p.stderr
	var inErr, outErr error
	p.in, inErr = p.StdinPipe()
	p.out, outErr = p.StdoutPipe()
	if err := errors.Join(inErr, outErr, p.Start()); err != nil {
		t.Fatal(err)
	}
	p.lines = bufio.NewReader(p.out)
	stuck := time.AfterFunc(time.Minute, func() { _ = p.Process.Kill() })
	t.Cleanup(func() { stuck.Stop() })
	return p
}

func (p *process) ask(line string) string {
	p.t.Helper()
	fmt.Fprint(p.in, line)
	answer, err := p.lines.ReadString('\n')
	if err != nil {
		p.t.Fatalf("no answer to %q: %v", line, err)
	}
	return strings.TrimSpace(answer)
}

func (p *process) status() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

// inBash runs a command line in which $SCANSH is the program.
func inBash(t *testing.T, line string) (output string, status int) {
	if runtime.GOOS != "linux" {
		redistest.Missing(t, "Linux")
	}
	command := exec.Command(redistest.Need(t, "bash"), "-c", line)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "SCANSH="+termtest.Binary(t))
	printed, _ := command.CombinedOutput()
	return string(printed), command.ProcessState.ExitCode()
}

func TestConversationNeverWaitsOnABuffer(t *testing.T) {
	p := start(t, "--json")
	for _, turn := range [][2]string{
		{"x\n", `{"error":true`},
		{"SET k v\n", `"OK"`},
		{"INCR k\r\n", `{"error":true`},
		{"# a comment\n\nGET k\nGE", `"v"`},
		{"T k\n", `"v"`},
		{"*2\r\n$3\r\nGET\r\n$1\r\nk\r\n", `"v"`},
		{"SCAN 0\n", `["0",["k"]]`},
		{":next\n", `{"error":true`},
		{":report\n", `{"finished":true`},
	} {
		if got := p.ask(turn[0]); !strings.HasPrefix(got, turn[1]) {
			t.Errorf("%q got %s, want %s", turn[0], got, turn[1])
		}
	}
	if err := p.in.Close(); err != nil || p.status() != 1 {
		t.Errorf("status %d, %v; want 1", p.ProcessState.ExitCode(), err)
	}
}

func TestInterruptEndsAScriptWith130(t *testing.T) {
	if runtime.GOOS == "windows" {
		redistest.Missing(t, "signals")
	}
	for _, script := range []string{"PING\n", "PING\n:for 1..999999999999 PING\n"} {
		p := start(t)
		fmt.Fprint(p.in, script[:len("PING\n")])
		p.ask("")
		fmt.Fprint(p.in, script[len("PING\n"):])
		if err := p.Process.Signal(os.Interrupt); err != nil || p.status() != 130 {
			t.Errorf("%q: status %d, %v", script, p.ProcessState.ExitCode(), err)
		}
	}
}

func TestClosedPipeEndsTheRunQuietly(t *testing.T) {
	if output, _ := inBash(t, `echo '999999999999 PING' | $SCANSH | head -1`); output != "PONG\n" {
		t.Errorf("printed %q", output)
	}
}

func TestFullDiskIsAnError(t *testing.T) {
	for _, script := range []string{"PING", "999999999999 PING"} {
		output, status := inBash(t, `echo '`+script+`' | $SCANSH > /dev/full`)
		if status != 1 || !strings.Contains(output, "no space left") {
			t.Errorf("%s: status %d, printed %q", script, status, output)
		}
	}
}

func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	for input, want := range map[string]string{
		`echo SETRANGE k 536870912 x`:                             "maximum allowed size",
		`printf 'SADD s a\nSRANDMEMBER s -9223372036854775807\n'`: "ERR",
		`printf '*99999999999\r\n'`:                               "stdin:1:",
		`head -c 600M /dev/zero`:                                  "512 MiB",
	} {
		output, status := inBash(t, input+` | (ulimit -v 2097152; $SCANSH)`)
		if status != 1 || !strings.Contains(output, want) {
			t.Errorf("%s: status %d, printed %.300q", input, status, output)
		}
	}
}

func TestFailedSaveLeavesTheOldFileWhole(t *testing.T) {
	output, _ := inBash(t, `
		printf 'SET old 1\n:save data.redis\n' | $SCANSH > /dev/null
		printf 'DEBUG POPULATE 10000\n:save --replace data.redis\n' | (ulimit -f 8; $SCANSH 2>&1) | grep -m1 -o 'file too large'
		ls; $SCANSH --load data.redis --scan`)
	if want := "file too large\ndata.redis\nold\n"; output != want {
		t.Errorf("printed %q, want %q", output, want)
	}
}

func TestKilledSaveLeavesAWholeFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "data.redis")
	p := start(t, "--json")
	p.ask("SET old 1\n")
	p.ask(":save '" + path + "'\n")
	p.ask("DEBUG POPULATE 300000\n")
	fmt.Fprint(p.in, ":save '"+path+"'\n")
	for range 5000 {
		if files, _ := os.ReadDir(dir); len(files) > 1 {
			break
		}
		time.Sleep(time.Millisecond)
	}
	_ = p.Process.Kill()
	p.status()
	if keys := start(t, "--load", path, "DBSIZE").ask(""); keys != "1" && keys != "300001" {
		t.Errorf("the file holds %s keys: neither the old data nor the new", keys)
	}
}
