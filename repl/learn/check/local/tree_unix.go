//go:build unix

package local

import (
	"os/exec"
	"sync"
	"syscall"
)

// startTree starts a command, and returns a function that ends it with all its descendants.
func startTree(command *exec.Cmd) (end func(), err error) {
	// In a session of its own it leads a process group, and cannot wait on the terminal.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	group := command.Process.Pid
	return sync.OnceFunc(func() { _ = syscall.Kill(-group, syscall.SIGKILL) }), nil
}
