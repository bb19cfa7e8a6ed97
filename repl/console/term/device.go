package term

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/term"
)

// A mode is a way to set up the terminal.
type mode struct {
	raw          bool   // keys arrive one by one, and the driver neither echoes nor edits them
	listens      bool   // what is typed goes to the queue
	enter, leave string // escape sequences
}

const (
	markPastes   = "\x1b[?2004h"
	unmarkPastes = "\x1b[?2004l"
	wrapLines    = "\x1b[?7h"
	cutLines     = "\x1b[?7l"
	hideCursor   = "\x1b[?25l"
	showCursor   = "\x1b[?25h"
	otherScreen  = "\x1b[?1049h"
	mainScreen   = "\x1b[?1049l"
	resetStyle   = "\x1b[m"
)

var (
	// released is the terminal as it was found, for another program to use.
	released = mode{}
	// plain leaves the editing to the driver, and reads whole lines.
	plain = mode{listens: true}
	// unseen hides what is typed, and leaves the reading to the caller.
	unseen  = mode{raw: true}
	editing = mode{raw: true, listens: true, enter: markPastes, leave: unmarkPastes}
	// fullScreen draws on the alternate screen, so that what was on the main one comes back.
	fullScreen = mode{
		raw: true, listens: true,
		enter: markPastes + otherScreen + cutLines,
		leave: resetStyle + showCursor + wrapLines + mainScreen + unmarkPastes,
	}
)

const statusInterrupted = 130

// A device is the terminal as the operating system has it. It changes the mode, queues keys and
// signals as events, and puts the terminal back before the process stops or dies.
type device struct {
	in, out *os.File
	events  queue
	signals chan os.Signal
	finish  func() // see CatchTermination

	mu       sync.Mutex // guards the rest, and the terminal's settings
	wanted   mode
	applied  mode // differs from wanted while another job has the terminal
	original *term.State
	keyboard *keyboard // nil unless the applied mode listens
}

func (d *device) open(in, out *os.File, m mode) error {
	d.in, d.out = in, out
	d.events.arrived = make(chan struct{}, 1)
	if err := awaitForeground(in); err != nil {
		return err
	}
	var err error
	d.original, err = term.GetState(int(in.Fd()))
	if err != nil {
		return err
	}
	d.wanted = m // A signal may come before the mode is set.
	d.signals = make(chan os.Signal, 8)
	signal.Notify(d.signals, watchedSignals()...)
	go func() {
		for s := range d.signals {
			d.onSignal(s)
		}
	}()
	d.finish = catchTermination(d.terminate, d.die)
	d.setMode(m)
	return nil
}

// awaitForeground stops a job that was started with &, until fg. Before that, the terminal's settings
// are those of the parent shell's own editor, and not the ones to go back to.
func awaitForeground(terminal *os.File) error {
	if !inForeground(terminal) {
		_ = discardTyped(terminal) // The system stops a background job that tries to change its terminal.
	}
	if !inForeground(terminal) {
		return errors.New("cannot read the terminal from the background")
	}
	return nil
}

func (d *device) close() {
	d.setMode(released)
	signal.Stop(d.signals)
	close(d.signals)
	d.finish()
}

// terminate stops the running command and ends the input, which leads the device's owner to close it.
// During a pager or a password the owner would not notice, and has nothing to tidy up.
func (d *device) terminate(s os.Signal) {
	d.events.terminate()
	if d.isIn(released) || d.isIn(unseen) {
		d.die(s)
	}
}

// die puts the terminal back, and ends the process.
func (d *device) die(s os.Signal) {
	d.mu.Lock() // It stays locked, so that nothing makes the terminal raw again.
	d.apply(released)
	die(s)
}

// setMode returns the mode that it replaces.
func (d *device) setMode(m mode) (previous mode) {
	d.mu.Lock()
	defer d.mu.Unlock()
	previous, d.wanted = d.wanted, m
	d.apply(m)
	return previous
}

func (d *device) isIn(m mode) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.wanted == m
}

// apply needs the lock. It fails only on a terminal that is gone, which the next read reports.
func (d *device) apply(m mode) {
	if !m.listens && d.keyboard != nil {
		d.keyboard.stop()
		d.keyboard = nil
	}
	if !inForeground(d.in) { // The terminal is another job's, and changing it would stop this one.
		d.applied = released
		return
	}
	EnableEscapes(d.out) // each time, since a pager may have undone it
	d.write(d.applied.leave)
	switch {
	case m.raw:
		_ = makeRaw(d.in)
	case d.applied.raw:
		_ = term.Restore(int(d.in.Fd()), d.original)
	}
	d.write(m.enter)
	d.applied = m
	if m.listens && d.keyboard == nil {
		d.keyboard = listen(d.in, m.raw, d.deliver)
	}
}

// deliver queues an event, except for a Ctrl-Z that must not wait for the running command.
func (d *device) deliver(e Event) {
	if e.Key == keySuspend && d.events.isInterruptible() {
		d.suspend()
		return
	}
	d.events.add(e)
}

// interrupt acts on the signal for Ctrl-C. A read that bypasses the queue ends with the process.
func (d *device) interrupt() {
	if d.isIn(unseen) {
		d.setMode(released)
		os.Exit(statusInterrupted)
	}
	d.events.add(Event{Key: KeyInterrupt})
}

// Size returns the screen's width and height.
func (d *device) Size() (width, height int) { return Size(d.out) }

// write drops errors for the same reason as apply.
func (d *device) write(text string) {
	if text != "" {
		_, _ = io.WriteString(d.out, text)
	}
}
