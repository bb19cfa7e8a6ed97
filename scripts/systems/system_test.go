//go:build linux && amd64 && !race

// Package systems runs the builds for other systems: Windows under Wine, and arm64 under qemu.
// Building and starting them takes a minute or two, so the tests run only when CI is set:
//
//	CI=true go test ./scripts/systems
package systems

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

// A system runs programs that were built for another platform.
type system struct {
	platform []string // GOOS and GOARCH, as environment variables
	emulator string
	env      []string // what the emulator needs
	scansh   string
}

// native is the machine that the tests run on, as the one to compare with.
func native(t *testing.T) *system { return &system{emulator: "env", scansh: termtest.Binary(t)} }

// need returns the path of an emulator or a compiler.
func need(t *testing.T, program string) string {
	t.Helper()
	if os.Getenv("CI") == "" {
		t.Skip("runs only when CI is set")
	}
	return redistest.Need(t, program)
}

// goTool runs the go command for the system's platform.
func (s *system) goTool(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.Command("go", args...)
	// Without CI, a test skips what it cannot have on that platform.
	settings := []string{"CGO_ENABLED=0", "GOFLAGS=-buildvcs=false", "CI="}
	command.Env = slices.Concat(os.Environ(), s.env, s.platform, settings)
	return mustRun(t, command)
}

// build returns the path of a program that it builds from a package or a file.
func (s *system) build(t *testing.T, source, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	s.goTool(t, "build", "-o", path, source)
	return path
}

func mustRun(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// A result is how a run of scansh ended.
type result struct {
	stdout, stderr string
	status         int
}

// run runs scansh in dir, which is also where it keeps its state.
func (s *system) run(t *testing.T, dir, stdin string, args ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, s.emulator, append([]string{s.scansh}, args...)...)
	command.Dir, command.Env = dir, s.envIn(dir)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// start runs scansh in a terminal, and waits until it is ready for keys.
func (s *system) start(t *testing.T, o termtest.Options) *termtest.Session {
	t.Helper()
	session := termtest.Start(t, s.inTerminal(o))
	session.Until("raw mode", session.SettingsChanged)
	return session
}

// inTerminal puts the emulator into the options for a terminal.
func (s *system) inTerminal(o termtest.Options) termtest.Options {
	o.Program = s.emulator
	o.Args = append([]string{s.scansh}, o.Args...)
	o.Env = append(s.envIn(o.Home), o.Env...)
	return o
}

func (s *system) isWindows() bool { return slices.Contains(s.platform, "GOOS=windows") }

func (s *system) envIn(dir string) []string {
	state := dir
	if s.isWindows() {
		state = windowsPath(dir)
	}
	return append([]string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "XDG_STATE_HOME=" + state}, s.env...)
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func expectIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}
