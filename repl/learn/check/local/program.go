// Package local is the checker's way to a program on this machine: a process, and a loopback port.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Server is what one run of a program talks to. Package check has it.
type Server interface {
	// Nodes returns how many addresses it needs, and SetAddresses gives it them.
	Nodes() int
	SetAddresses([]netip.AddrPort)
	// ServeNode answers a connection to one of them until it is over.
	ServeNode(node int, link io.ReadWriter)
	// Refuse ends the run, and says what the program did.
	Refuse(did string)
	// Variables returns what the program is told of its task, each as NAME=VALUE.
	Variables() []string
	// Output returns where the program's two streams go.
	Output() (stdout, stderr io.Writer)
}

// Run runs a program until it exits or ctx ends, and then ends all that it started. failure is such
// as "exit status 1", or empty for status 0.
func Run(ctx context.Context, program []string, server Server) (failure string, err error) {
	address, stop, err := Listen(ctx, server)
	if err != nil {
		return "", err
	}
	defer stop()
	command := exec.Command(program[0], program[1:]...)
	command.Env = append(environment(address), server.Variables()...)
	command.Stdout, command.Stderr = server.Output()
	command.WaitDelay = 2 * time.Second // for children that outlive it, and still hold its output

	endTree, err := startTree(command)
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", program[0], innermost(err))
	}
	context.AfterFunc(ctx, endTree)
	_ = command.Wait() // ProcessState and ctx tell all that matters.
	endTree()
	if command.ProcessState.Success() {
		return "", nil
	}
	return command.ProcessState.String(), nil
}

// innermost drops the layers of an error that only repeat the program's name.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// environment is scansh's own with stand-ins for its passwords, so a program that dials its owner's server
// is not let in. Of two values for a name, the later counts.
func environment(address string) []string {
	env := os.Environ()
	for i, variable := range env {
		name, _, _ := strings.Cut(variable, "=")
		if slices.Contains([]string{"REDISCLI_AUTH", "VALKEYCLI_AUTH", "REDIS_PASSWORD"}, strings.ToUpper(name)) {
			env[i] = name + "=not-the-password"
		}
	}
	host, port, _ := net.SplitHostPort(address)
	return append(env, "REDIS_URL=redis://"+address, "REDIS_HOST="+host, "REDIS_PORT="+port)
}
