// Package termtest runs scansh in a pseudo-terminal, for tests that read its screen.
package termtest

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// Keys for Type.
const (
	Up       = "\x1b[A"
	Down     = "\x1b[B"
	Left     = "\x1b[D"
	Right    = "\x1b[C"
	PageUp   = "\x1b[5~"
	PageDown = "\x1b[6~"
	CtrlC    = "\x03"
	CtrlD    = "\x04"
	CtrlR    = "\x12"
	CtrlU    = "\x15"
	CtrlZ    = "\x1a"
)

const patience = 30 * time.Second

// Options say how to start a Session. The zero Options run scansh at 80 by 24, in a new home.
type Options struct {
	Program        string // instead of scansh
	Args           []string
	Env            []string // added to a bare environment
	Home           string   // also the working directory
	Width, Height  int
	Stdout, Stderr io.Writer // instead of the terminal
}

// A Session is a running program and its terminal. It ends with the test.
type Session struct {
	Process *os.Process

	t      testing.TB
	pty    *os.File
	exited chan struct{} // closed when the program has ended and all its output is on the screen
	status *os.ProcessState

	mu     sync.Mutex
	screen *vt.Emulator
	output []byte
}

// Start runs the program, and waits until it has printed something.
func Start(t testing.TB, o Options) *Session {
	t.Helper()
	if o.Program == "" {
		o.Program = Binary(t)
	}
	width, height := cmp.Or(o.Width, 80), cmp.Or(o.Height, 24)
	program := exec.Command(o.Program, o.Args...)
	program.Dir = cmp.Or(o.Home, t.TempDir())
	program.Env = append([]string{"TERM=xterm", "LANG=C.UTF-8", "HOME=" + program.Dir, "PATH=" + os.Getenv("PATH")}, o.Env...)
	program.Stdout, program.Stderr = o.Stdout, o.Stderr
	master, err := pty.StartWithSize(program, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("needs a pseudo-terminal")
	} else if err != nil {
		t.Fatal(err)
	}
	s := &Session{Process: program.Process, t: t, pty: master, exited: make(chan struct{}), screen: vt.NewEmulator(width, height)}
	go func() { _, _ = io.Copy(master, s.screen) }() // the terminal's answers to queries
	go func() {
		_, _ = io.Copy(display{s}, master)
		_ = program.Wait()
		s.status = program.ProcessState
		close(s.exited)
	}()
	t.Cleanup(func() {
		_ = s.Process.Kill()
		<-s.exited
		_ = master.Close()
	})
	s.Until("any output", func() bool { return s.Output() != "" })
	return s
}

type display struct{ *Session }

func (d display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.output = append(d.output, p...)
	return d.screen.Write(p)
}

// Type sends keys. Enter is \r.
func (s *Session) Type(keys string) {
	s.t.Helper()
	if _, err := s.pty.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
}

// Paste sends text as a terminal sends a paste.
func (s *Session) Paste(text string) {
	s.t.Helper()
	s.Type("\x1b[200~" + text + "\x1b[201~")
}

// Resize changes the size of the screen.
func (s *Session) Resize(width, height int) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.screen.Resize(max(width, 1), max(height, 1))
	if err := pty.Setsize(s.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		s.t.Fatal(err)
	}
}

// Until waits for a condition, and fails the test with a picture of the screen if it never holds.
func (s *Session) Until(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s; the screen:\n%s", what, s.Screen())
		}
	}
}

// Expect waits until the screen shows each of the texts.
func (s *Session) Expect(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.Until("\""+text+"\"", func() bool { return strings.Contains(s.Screen(), text) })
	}
}

// ExpectLine waits until the cursor's row, up to the cursor, is text.
func (s *Session) ExpectLine(text string) {
	s.t.Helper()
	s.Until("the cursor after \""+text+"\"", func() bool { return s.BeforeCursor() == text })
}

// Wait returns how the program ended.
func (s *Session) Wait() *os.ProcessState {
	s.t.Helper()
	select {
	case <-s.exited:
	case <-time.After(patience):
		s.t.Fatalf("the program did not end; the screen:\n%s", s.Screen())
	}
	return s.status
}

// switches has the sequences that change how a terminal behaves, each with the one that undoes it.
var switches = map[string]string{
	"\x1b[?2004h": "\x1b[?2004l", // marked pastes
	"\x1b[?1049h": "\x1b[?1049l", // the alternate screen
	"\x1b[?25l":   "\x1b[?25h",   // a hidden cursor
	"\x1b[?7l":    "\x1b[?7h",    // no wrapping
}

// Restored reports whether the terminal has the settings of a new one, and every switch is undone.
func (s *Session) Restored() bool {
	s.t.Helper()
	output := s.Output()
	for on, off := range switches {
		if strings.LastIndex(output, on) > strings.LastIndex(output, off) {
			return false
		}
	}
	return !s.SettingsChanged()
}

// SettingsChanged reports whether the terminal driver's settings differ from those of a new one.
func (s *Session) SettingsChanged() bool {
	s.t.Helper()
	fresh, other, err := pty.Open()
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _, _ = fresh.Close(), other.Close() }()
	want, wantErr := term.GetState(int(fresh.Fd()))
	got, gotErr := term.GetState(int(s.pty.Fd()))
	if err := errors.Join(wantErr, gotErr); err != nil {
		s.t.Fatal(err)
	}
	return !reflect.DeepEqual(got, want)
}
