//go:build unix

package term

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/chzyer/readline"
	"github.com/muesli/cancelreader"
	"golang.org/x/sys/unix"
)

const screenPath = "/dev/tty"

// questionMode leaves a lone question to the driver, so that Ctrl-C also stops the calling script.
var questionMode = plain

func isDumb() bool { return os.Getenv("TERM") == "dumb" }

// EnableEscapes has a terminal act on escape sequences. Only Windows needs to be told.
func EnableEscapes(*os.File) {}

// makeRaw is readline's, which unlike x/term's leaves a newline in the output meaning a new line.
func makeRaw(in *os.File) error {
	_, err := readline.MakeRaw(int(in.Fd()))
	return err
}

// openKeyboard has no use for onResize, since a resize is a signal here.
func openKeyboard(in *os.File, _ func()) (cancelreader.CancelReader, error) {
	return cancelreader.NewReader(in)
}

// inForeground also holds for a terminal without job control, which is not the controlling one.
func inForeground(terminal *os.File) bool {
	owner, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err != nil || owner == syscall.Getpgrp()
}

// wasInterrupted reports whether a signal, such as that of Ctrl-C, ended a program.
func wasInterrupted(state *os.ProcessState) bool { return !state.Exited() }

func watchedSignals() []os.Signal {
	fatal := slices.DeleteFunc([]os.Signal{syscall.SIGQUIT}, signal.Ignored)
	return append(fatal, syscall.SIGINT, syscall.SIGWINCH, syscall.SIGCONT)
}

func (d *device) onSignal(s os.Signal) {
	switch s {
	case syscall.SIGINT:
		d.interrupt()
	case syscall.SIGWINCH:
		d.events.add(Event{Key: KeyResize})
	case syscall.SIGCONT:
		go d.resume() // It may wait, and other signals must not wait behind it.
	default:
		d.die(s)
	}
}

// suspend stops the job, as the terminal driver would on Ctrl-Z. It returns once the job is in the
// foreground again.
func (d *device) suspend() {
	d.mu.Lock()
	d.apply(released)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	// The stop comes a moment after Kill returns, or never if no shell is there to continue the job.
	time.Sleep(100 * time.Millisecond)
	d.mu.Unlock()
	d.resume()
}

// resume sets the terminal up again, since whoever had it meanwhile has changed its settings.
func (d *device) resume() {
	// This has to poll, because fg sends no signal to a job that bg has set running.
	for !inForeground(d.in) && !d.events.isTerminated() {
		time.Sleep(50 * time.Millisecond)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.apply(d.wanted)
	d.events.add(Event{Key: KeyResize})
}
