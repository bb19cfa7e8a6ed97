package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"scansh/commands/reply"
)

// A brokenError says why a connection gave no reply.
type brokenError struct {
	addr  string
	cause error
}

func (e *brokenError) Error() string {
	return fmt.Sprintf("lost the connection to %s (%v)", e.addr, e.cause)
}

func (e *brokenError) Unwrap() error { return e.cause }

// A dialError says why no connection could be made.
type dialError struct {
	addr  string
	cause error
}

func (e *dialError) Error() string { return fmt.Sprintf("cannot connect to %s: %v", e.addr, e.cause) }

func (e *dialError) Unwrap() error { return e.cause }

func isConnectionError(err error) bool {
	_, broken := errors.AsType[*brokenError](err)
	_, unreachable := errors.AsType[*dialError](err)
	return broken || unreachable
}

var (
	errClosed  = errors.New("closed by the server")
	errStopped = errors.New("stopped") // by the receiver of the replies
)

// interruptedError is context.Canceled in a user's words.
type interruptedError struct{}

func (interruptedError) Error() string { return "interrupted" }
func (interruptedError) Unwrap() error { return context.Canceled }

// contextError returns the error for work that ctx has cut short, or nil if it has not.
func contextError(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return interruptedError{}
	}
	return ctx.Err()
}

// plainCause strips a network error of the addresses and system calls that it names.
func plainCause(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errClosed
	}
	if failed, ok := errors.AsType[*os.SyscallError](err); ok {
		return failed.Err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err
	}
	return err
}

// outcomeUnknown marks the failure of a command that has been sent.
func outcomeUnknown(err error, words [][]byte) error {
	if err == nil || classify(words) == cursorCall { // A cursor call changes nothing, whatever became of it.
		return err
	}
	return fmt.Errorf("%w; the command's outcome is unknown", err)
}

// refusal turns an error reply into an error. A server that does not know a command quotes its
// arguments, which may be a password, so those are cut.
func refusal(name string, answer reply.Reader) error {
	message, _, _ := strings.Cut(answer.Text(), ", with args")
	return fmt.Errorf("%s failed: %s", name, message)
}
