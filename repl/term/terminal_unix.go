//go:build unix

package term

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/chzyer/readline"
)

// makeRaw is readline's, which unlike x/term's leaves a newline in the output meaning a new line.
func makeRaw(in *os.File) error {
	_, err := readline.MakeRaw(int(in.Fd()))
	return err
}

func watchedSignals() []os.Signal {
	fatal := slices.DeleteFunc([]os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}, signal.Ignored)
	return append(fatal, syscall.SIGINT, syscall.SIGWINCH, syscall.SIGCONT)
}

func (t *Terminal) onSignal(s os.Signal) {
	switch s {
	case syscall.SIGINT:
		t.input.add(event{key: keyInterrupt})
	case syscall.SIGWINCH:
		t.input.add(event{key: keyResize})
	case syscall.SIGCONT: // whoever had the terminal meanwhile has changed its settings
		t.mode.Lock()
		defer t.mode.Unlock()
		if t.raw {
			t.apply(true)
		}
	default:
		t.mode.Lock() // for good: nothing may make the terminal raw again
		t.apply(false)
		signal.Reset(s)
		_ = syscall.Kill(os.Getpid(), s.(syscall.Signal))
	}
}

// suspend stops the job, as the terminal driver would on Ctrl-Z, and returns once it is continued.
func (t *Terminal) suspend() {
	t.mode.Lock()
	defer t.mode.Unlock()
	t.apply(false)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	// The stop comes a moment after Kill returns, or never if no shell is there to continue the job.
	time.Sleep(100 * time.Millisecond)
	t.apply(t.raw)
}
