package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"scansh/highlight"
	"scansh/repl/output/prose"
)

// Progress is a line that a long job keeps redrawing on standard error, if that is a terminal.
// Anything else that is printed there erases it first.
type Progress struct {
	stdout  *bufio.Writer
	stderr  io.Writer
	visible bool
	started time.Time
	columns int // that the line takes; 0 if it is not showing

	// A timer sets due, because reading the clock would cost as much as a command.
	timer *time.Timer
	due   atomic.Bool
}

const (
	firstDraw = 500 * time.Millisecond // so that a short job shows nothing
	redraw    = 100 * time.Millisecond
)

// StartProgress begins a job. Stop its progress before the next job begins.
func (o *Output) StartProgress() *Progress {
	p := o.progress
	p.started = time.Now()
	p.due.Store(false)
	p.timer = time.AfterFunc(firstDraw, func() { p.due.Store(true) })
	return p
}

// IsDue reports whether it is time to call Draw.
func (p *Progress) IsDue() bool { return p.due.Load() }

// Draw replaces the line. It first writes out the results so far, so that a slow job does not sit on them.
func (p *Progress) Draw(text string) {
	p.due.Store(false)
	p.timer.Reset(redraw)
	p.erase()
	_ = p.stdout.Flush() // Output.Err reports a failure.
	if p.visible {
		p.columns = highlight.Width(text)
		fmt.Fprint(p.stderr, text)
	}
}

// Pace says how fast the job goes and, if its share done is known, how long is left.
func (p *Progress) Pace(done int, share float64) string {
	elapsed := time.Since(p.started).Seconds()
	pace := prose.Number(int(float64(done)/elapsed)) + "/s"
	if share <= 0 {
		return pace
	}
	const longest = 1e9 // seconds
	left := min(longest, elapsed*(1-share)/share)
	return pace + " · " + prose.Duration(int64(max(left, 2)*1000)) + " left"
}

// Stop ends the job, and erases its line.
func (p *Progress) Stop() {
	p.timer.Stop()
	p.erase()
}

func (p *Progress) erase() {
	if p.columns > 0 {
		fmt.Fprint(p.stderr, "\r"+strings.Repeat(" ", p.columns)+"\r")
		p.columns = 0
	}
}

// erasedBy returns a writer to w that erases the line before each write.
func (p *Progress) erasedBy(w io.Writer) io.Writer { return erasingWriter{p, w} }

type erasingWriter struct {
	progress *Progress
	out      io.Writer
}

func (w erasingWriter) Write(text []byte) (int, error) {
	w.progress.erase()
	return w.out.Write(text)
}
