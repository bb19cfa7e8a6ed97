package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// An outcome is how one run of a program went.
type outcome struct {
	output      string
	errorOutput string // its start and its end
	failure     string // such as "exit status 1"; empty for status 0
	endedBy     error  // why scansh ended it, if it did
}

// runProgram runs a program until it exits or ctx ends, and then ends all that it started.
func runProgram(ctx context.Context, program []string, address string) (outcome, error) {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	stdout, stderr := &boundedOutput{end: end}, &excerpt{}
	command := exec.Command(program[0], program[1:]...)
	command.Env = environment(address)
	command.Stdout, command.Stderr = stdout, stderr
	command.WaitDelay = 2 * time.Second // for children that outlive it, and still hold its output

	endTree, err := startTree(command)
	if err != nil {
		return outcome{}, fmt.Errorf("cannot run %s: %w", program[0], innermost(err))
	}
	context.AfterFunc(ctx, endTree)
	_ = command.Wait() // ProcessState and ctx tell all that matters.
	endTree()

	result := outcome{output: stdout.text.String(), errorOutput: stderr.String(), endedBy: context.Cause(ctx)}
	if !command.ProcessState.Success() {
		result.failure = command.ProcessState.String()
	}
	return result, nil
}

// innermost drops the layers of an error that only repeat the program's name.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// environment is scansh's own without passwords, so a program that dials its owner's server is not let in.
func environment(address string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"REDISCLI_AUTH", "VALKEYCLI_AUTH", "REDIS_PASSWORD"}, strings.ToUpper(name))
	})
	host, port, _ := net.SplitHostPort(address)
	return append(env, // Of two values for a name, the later counts.
		"REDIS_URL=redis://"+address, "REDIS_HOST="+host, "REDIS_PORT="+port, "SCAN_PATTERN="+pattern, "SCAN_KEY="+hashKey)
}

// A boundedOutput keeps all that is written to it, and ends the run if that is too much.
type boundedOutput struct {
	text bytes.Buffer
	end  context.CancelCauseFunc
}

func (b *boundedOutput) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > mostOutput {
		err := limitf("printed more than %d MiB", mostOutput>>20)
		b.end(err)
		return 0, err
	}
	return b.text.Write(data)
}

// An excerpt keeps the start and the end of what is written to it. Some languages put the cause of a
// crash first, and others last.
type excerpt struct {
	head, tail []byte
	cut        bool
}

func (e *excerpt) Write(data []byte) (int, error) {
	const kept = 4 << 10
	n := min(len(data), kept-len(e.head))
	e.head = append(e.head, data[:n]...)
	e.tail = append(e.tail, data[n:]...)
	if len(e.tail) > kept {
		e.tail, e.cut = e.tail[len(e.tail)-kept:], true
	}
	return len(data), nil
}

func (e *excerpt) String() string {
	if e.cut {
		return string(e.head) + "\n…\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}
