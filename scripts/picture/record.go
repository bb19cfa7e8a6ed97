package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A scene is some keys, and the frames that follow them until the screen shows a text.
type scene struct {
	keys       string
	shows      string
	hold       time.Duration // of the last frame
	isAnimated bool          // the frames before the last are kept too
}

// A frame is the rows of a screen, as SVG, and how long it stays.
type frame struct {
	rows     []string
	width    int
	duration time.Duration
}

const (
	frameTime = 50 * time.Millisecond
	patience  = time.Minute

	// The view hides the cursor as it starts and ends each frame. Cutting its output there gives the
	// same frames however quick the machine is.
	hideCursor = "\x1b[?25l"
)

// record plays scenes on scansh, in a terminal of its own.
func record(binary, home string, width, height int, scenes []scene) ([]frame, error) {
	scansh := exec.Command(binary)
	scansh.Env = []string{"TERM=xterm", "LANG=C.UTF-8", "HOME=" + home}
	terminal, err := pty.StartWithSize(scansh, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		return nil, err
	}
	deadline := time.AfterFunc(patience, func() { _ = scansh.Process.Kill() })
	defer func() {
		deadline.Stop()
		_, _, _ = scansh.Process.Kill(), scansh.Wait(), terminal.Close()
	}()
	screen := vt.NewEmulator(width, height)
	go func() { _, _ = io.Copy(io.Discard, screen) }() // Unless its answers to queries are read, it blocks.
	output := bufio.NewScanner(terminal)
	output.Buffer(nil, 1<<20)
	output.Split(cutAtFrames)

	var frames []frame
	for _, s := range scenes {
		if _, err := terminal.WriteString(s.keys); err != nil {
			return nil, err
		}
		for !strings.Contains(screen.String(), s.shows) {
			if s.isAnimated {
				frames = append(frames, frame{drawRows(screen), width, frameTime / 2})
			}
			if !output.Scan() {
				return nil, fmt.Errorf("after %q, the screen never showed %q:\n%s", s.keys, s.shows, screen)
			}
			_, _ = screen.Write(output.Bytes())
		}
		if s.hold > 0 {
			frames = append(frames, frame{drawRows(screen), width, s.hold})
		}
	}
	return frames, nil
}

func cutAtFrames(data []byte, _ bool) (advance int, token []byte, _ error) {
	i := bytes.Index(data, []byte(hideCursor))
	if i < 0 {
		return 0, nil, nil
	}
	return i + len(hideCursor), data[:i+len(hideCursor)], nil
}
