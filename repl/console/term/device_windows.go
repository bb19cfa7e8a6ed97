package term

import (
	"os"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

const screenPath = "CONOUT$"

// questionMode is not plain, because a read that the console edits cannot be given a time limit.
var questionMode = editing

// isDumb ignores TERM: every console can move its cursor.
func isDumb() bool { return false }

// EnableEscapes has a console act on escape sequences, which the classic one would print as text.
func EnableEscapes(out *os.File) {
	console := windows.Handle(out.Fd())
	var flags uint32
	if windows.GetConsoleMode(console, &flags) == nil {
		_ = windows.SetConsoleMode(console, flags|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}

// makeRaw also has the console spell keys and pastes as escape sequences, and report resizes.
func makeRaw(in *os.File) error {
	if _, err := term.MakeRaw(int(in.Fd())); err != nil {
		return err
	}
	console := windows.Handle(in.Fd())
	var flags uint32
	if err := windows.GetConsoleMode(console, &flags); err != nil {
		return err
	}
	return windows.SetConsoleMode(console, flags|windows.ENABLE_WINDOW_INPUT)
}

// discardTyped drops what has been typed and not yet read.
func discardTyped(in *os.File) error { return windows.FlushConsoleInputBuffer(windows.Handle(in.Fd())) }

// watchedSignals has Ctrl-Break, and Ctrl-C while a pager runs. Go calls both os.Interrupt.
func watchedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

func (d *device) onSignal(os.Signal) { d.interrupt() }

// wasInterrupted reports whether Ctrl-C ended a program.
func wasInterrupted(state *os.ProcessState) bool {
	return windows.NTStatus(state.ExitCode()) == windows.STATUS_CONTROL_C_EXIT
}

// Windows has no job control.

func inForeground(*os.File) bool { return true }
func (d *device) suspend()       {}
