package term

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// timeToStop is how long work may take to end after SIGTERM or SIGHUP.
const timeToStop = 5 * time.Second

// CatchTermination has SIGTERM and SIGHUP call stop, so that work can tidy up and say how far it came.
// The process then dies of that signal: in finish, or sooner if the work does not end in time.
func CatchTermination(stop func()) (finish func()) {
	return catchTermination(func(os.Signal) { stop() }, die)
}

// catchTermination ignores a second signal, since timeout(1) and a closing terminal both send two.
func catchTermination(stop, die func(os.Signal)) (finish func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	finished, spared := make(chan struct{}), make(chan struct{})
	go func() {
		s, came := <-signals
		if !came {
			close(spared)
			return
		}
		signal.Ignore(syscall.SIGPIPE) // Whatever read the output may have had the same signal.
		stop(s)
		select {
		case <-finished:
		case <-time.After(timeToStop):
		}
		die(s)
	}()
	return sync.OnceFunc(func() {
		signal.Stop(signals)
		close(signals)
		close(finished)
		<-spared
	})
}

// die ends the process as if the signal had never been caught, so that its parent learns the cause.
func die(s os.Signal) {
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // Another thread may be the one to take it.
	}
	const shellsOffset = 128
	os.Exit(shellsOffset + int(s.(syscall.Signal)))
}
