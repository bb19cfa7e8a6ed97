//go:build linux && amd64 && !race

package systems

import (
	"io"
	"net"
	"strconv"
	"testing"
	"time"

	"scansh/commands/redistest"
)

func (s *system) testCheck(t *testing.T) {
	// qemu emulates one process, so the programs that it starts must be this machine's.
	loop := native(t).build(t, "./testdata/loop", "loop")
	if s.isWindows() {
		loop = windowsPath(s.build(t, "./testdata/loop", "my loop.exe"))
	}
	dir := t.TempDir()
	if got := s.run(t, dir, "", "--check", "list", loop, "whole"); got.status != 0 {
		t.Errorf("a right loop: %+v", got)
	}
	if got := s.run(t, dir, "", "--check", "list", loop, "first-page"); got.status != 1 {
		t.Errorf("a wrong loop: %+v", got)
	}
	expectIn(t, readFile(t, dir, "scansh", "check.redis"), "SCAN")

	childEnded := make(chan struct{}, 100)
	port := redistest.Listen(t, func(child net.Conn) {
		_, _ = io.Copy(io.Discard, child)
		childEnded <- struct{}{}
	})
	got := s.run(t, dir, "", "--check", "list", loop, "leave-child", "127.0.0.1:"+strconv.Itoa(port))
	select {
	case <-childEnded:
	case <-time.After(30 * time.Second):
		t.Errorf("the program's child outlived the check: %+v", got)
	}
}
