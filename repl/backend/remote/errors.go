package remote

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"

	"scansh/commands/reply"
	"scansh/repl/backend"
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

// A hangUpError is a server's hanging up on a command of the greeting.
type hangUpError struct{ command string }

func (e *hangUpError) Error() string {
	return "it hung up on " + e.command + ", as a proxy may on a command that it does not support"
}

// isHangUp reports whether the server ended the connection. It resets one that has unread input.
func isHangUp(err error) bool {
	_, reset := errors.AsType[syscall.Errno](err)
	return reset || errors.Is(err, errClosed)
}

func isConnectionError(err error) bool {
	_, broken := errors.AsType[*brokenError](err)
	_, unreachable := errors.AsType[*dialError](err)
	return broken || unreachable
}

var (
	errClosed  = errors.New("closed by the server")
	errStopped = errors.New("stopped") // by the receiver of the replies
)

// plainCause strips a network error of the addresses and system calls that it names.
func plainCause(err error) error {
	if _, explained := errors.AsType[*handshakeError](err); explained {
		return err
	}
	if broken, ok := errors.AsType[*brokenError](err); ok {
		return broken.cause
	}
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
	return &unknownOutcomeError{err}
}

type unknownOutcomeError struct{ cause error }

func (e *unknownOutcomeError) Error() string {
	return e.cause.Error() + "; the command's outcome is unknown"
}

func (e *unknownOutcomeError) Unwrap() error { return e.cause }

// refusal turns an error reply into an error. A server that does not know a command quotes its
// arguments, which may be a password, so those are cut.
func refusal(name string, answer reply.Reader) error {
	message, _, _ := strings.Cut(answer.Text(), ", with args")
	return fmt.Errorf("%s failed: %s", name, message)
}

// failUnlessInStep is session.fail, unless err is about replies that were read whole.
func failUnlessInStep(s *session, err error) error {
	_, refused := errors.AsType[*backend.RefusedError](err)
	_, unscannable := errors.AsType[*unscannableError](err)
	if refused || unscannable || errors.Is(err, backend.ErrNotAPage) || errors.Is(err, errStuck) || errors.Is(err, errNoSlotMap) {
		return err
	}
	return s.fail(err)
}
