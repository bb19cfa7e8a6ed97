// Package connected_test runs the real binary against real servers.
package connected_test

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"scansh/repl/tests/termtest"
)

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

// A result is how a run ended.
type result struct {
	stdout, stderr string
	status         int
}

func scansh(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), termtest.Binary(t), args...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	return cmd
}

func run(t *testing.T, script string, args ...string) result {
	t.Helper()
	return finish(t, scansh(t, args...), script)
}

func finish(t *testing.T, cmd *exec.Cmd, script string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(script), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// want checks the status, and that each text is in one stream or the other.
func (r result) want(t *testing.T, status int, texts ...string) result {
	t.Helper()
	missing := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(r.stdout+r.stderr, text) })
	if r.status != status || len(missing) > 0 {
		t.Errorf("status %d, want %d; missing %q\nstdout: %s\nstderr: %s", r.status, status, missing, r.stdout[max(0, len(r.stdout)-1500):], r.stderr)
	}
	return r
}

// A conversation is a run whose pipes stay open, so that a test can act in the middle of it.
type conversation struct {
	t              *testing.T
	cmd            *exec.Cmd
	in             io.WriteCloser
	out            *bufio.Reader
	stdout, stderr strings.Builder
}

func converse(t *testing.T, args ...string) *conversation {
	t.Helper()
	c := &conversation{t: t, cmd: scansh(t, args...)}
	c.cmd.Stderr = &c.stderr
	in, inErr := c.cmd.StdinPipe()
	out, outErr := c.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.cmd.Start()); err != nil {
		t.Fatal(err)
	}
	c.in, c.out = in, bufio.NewReader(io.TeeReader(out, &c.stdout))
	return c
}

// say sends lines, and waits for a line of output with the awaited text in it.
func (c *conversation) say(script, awaited string) {
	c.t.Helper()
	_, _ = io.WriteString(c.in, script)
	for {
		line, err := c.out.ReadString('\n')
		if err != nil {
			c.t.Fatalf("no %q in %+v", awaited, c.end(""))
		}
		if strings.Contains(line, awaited) {
			return
		}
	}
}

// end sends the last lines, and waits for the run to finish.
func (c *conversation) end(script string) result {
	_, _ = io.WriteString(c.in, script)
	_ = c.in.Close()
	_, _ = io.Copy(io.Discard, c.out)
	_ = c.cmd.Wait()
	return result{c.stdout.String(), c.stderr.String(), c.cmd.ProcessState.ExitCode()}
}
