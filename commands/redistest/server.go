// Package redistest starts real servers for tests to compare against.
package redistest

import (
	_ "embed"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// PinnedSeed is the hash key of a server from StartPinned, in the form that --seed takes.
const PinnedSeed = "f375180aba92888401f1919be4a8715a"

//go:embed testdata/pin_hash_key.c
var pinSource string

// A Server is a running server that ends with its test.
type Server struct {
	Socket  string // the unix socket that it listens on
	Dir     string // its working directory
	Process *os.Process
}

// Missing skips a test for want of something that is not installed. In CI it fails the test.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// Start runs Redis 8.8 on a private socket. Options are added to its command line.
func Start(t testing.TB, options ...string) *Server {
	t.Helper()
	return StartProgram(t, "redis-server", options...)
}

// StartProgram is Start for any server with Redis's options, such as valkey-server.
func StartProgram(t testing.TB, program string, options ...string) *Server {
	t.Helper()
	return launch(t, exec.Command(Need(t, program)), options)
}

// StartPinned runs Redis 8.8 with PinnedSeed as its hash key, so that its cursors can be predicted.
func StartPinned(t testing.TB, options ...string) *Server {
	t.Helper()
	return StartProgramPinned(t, "redis-server", options...)
}

// StartProgramPinned is StartPinned for another server, such as valkey-server.
func StartProgramPinned(t testing.TB, program string, options ...string) *Server {
	t.Helper()
	if runtime.GOOS != "linux" {
		Missing(t, "Linux, to preload a library")
	}
	server := exec.Command(Need(t, program))
	library := filepath.Join(t.TempDir(), "pin.so")
	compile := exec.Command(Need(t, "gcc"), "-shared", "-fPIC", "-o", library, "-x", "c", "-", "-ldl")
	compile.Stdin = strings.NewReader(pinSource)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("building the preload library: %v\n%s", err, output)
	}
	server.Env = append(os.Environ(), "LD_PRELOAD="+library)
	return launch(t, server, options)
}

func launch(t testing.TB, server *exec.Cmd, options []string) *Server {
	t.Helper()
	// Not t.TempDir: it holds the test's name, and a socket's path must be short.
	dir, err := os.MkdirTemp("", "scansh")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket, log := filepath.Join(dir, "socket"), filepath.Join(dir, "log")
	program, port := filepath.Base(server.Path), "0"
	if program == Kvrocks { // It cannot do without a port, and logs to a stream.
		port = FreePorts(t, 1)[0]
		file, err := os.Create(log)
		must(t, err)
		t.Cleanup(func() { _ = file.Close() })
		server.Stderr = file
	}
	server.Args = append(server.Args, "--port", port, "--bind", "127.0.0.1", "--unixsocket", socket)
	server.Args = append(server.Args, ownOptions(program, dir, log)...)
	server.Args = append(server.Args, options...)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if conn, err := net.Dial("unix", socket); err == nil {
			_ = conn.Close()
			return &Server{Socket: socket, Dir: dir, Process: server.Process}
		}
	}
	logged, _ := os.ReadFile(log)
	t.Fatalf("%s did not start:\n%s", server.Path, logged)
	return nil
}
