package output

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// printTall prints what write writes, which may be many screens. It uses the pager if it may.
func (o *Output) printTall(write func(*bufio.Writer)) {
	if !o.paging {
		o.printUntilInterrupted(write)
		return
	}
	var text bytes.Buffer
	w := bufio.NewWriter(&text)
	write(w)
	_ = w.Flush() // A bytes.Buffer cannot fail.
	o.yieldScreen()
	if err := o.terminal.Page(text.Bytes()); err != nil {
		o.Log(err.Error())
	}
}

// alwaysShown is how many bytes of a reply are printed even after Ctrl-C. They take no time.
const alwaysShown = 64 << 10

var errCutShort = errors.New("interrupted; the rest of the reply is not shown")

// printUntilInterrupted lets Ctrl-C at the prompt cut a reply short, since a terminal can take
// minutes over a huge one.
func (o *Output) printUntilInterrupted(write func(*bufio.Writer)) {
	if o.interrupt == nil {
		write(o.stdout)
		return
	}
	w := bufio.NewWriter(&interruptibleWriter{out: o.stdout, interrupt: o.interrupt})
	write(w)
	if errors.Is(w.Flush(), errCutShort) { // Err reports any other failure.
		o.Print(o.Painter.Warning.Paint(errCutShort.Error()) + "\n")
	}
}

// An interruptibleWriter passes text on until it is interrupted, and then stops at a line end.
type interruptibleWriter struct {
	out       io.Writer
	interrupt <-chan struct{}
	written   int
}

func (w *interruptibleWriter) Write(text []byte) (int, error) {
	w.written += len(text)
	if w.written <= alwaysShown {
		return w.out.Write(text)
	}
	select {
	case <-w.interrupt:
		line, _, _ := bytes.Cut(text[:min(len(text), alwaysShown)], []byte("\n"))
		_, _ = io.WriteString(w.out, string(line)+"\n")
		return 0, errCutShort
	default:
		return w.out.Write(text)
	}
}
