package repl

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// alwaysShown is how many bytes of a reply are printed even after Ctrl-C. They take no time.
const alwaysShown = 64 << 10

var errCutShort = errors.New("interrupted; the rest of the reply is not shown")

// stoppable prints what write writes. At the prompt Ctrl-C cuts it short, since a terminal can take
// minutes over a huge reply.
func (s *Shell) stoppable(write func(*bufio.Writer)) {
	if s.interrupt == nil {
		write(s.out)
		return
	}
	w := bufio.NewWriter(&valve{out: s.out, shut: s.interrupt})
	write(w)
	if err := w.Flush(); errors.Is(err, errCutShort) { // proceed sees any other failure
		s.out.WriteString(s.painter.Warning.Paint(err.Error()) + "\n")
	}
}

// A valve passes text on until it is shut, and then ends at a line end.
type valve struct {
	out     io.Writer
	shut    <-chan struct{}
	written int
}

func (v *valve) Write(text []byte) (int, error) {
	if v.written += len(text); v.written > alwaysShown {
		select {
		case <-v.shut:
			line, _, _ := bytes.Cut(text[:min(len(text), alwaysShown)], []byte("\n"))
			_, _ = io.WriteString(v.out, string(line)+"\n")
			return 0, errCutShort
		default:
		}
	}
	return v.out.Write(text)
}
