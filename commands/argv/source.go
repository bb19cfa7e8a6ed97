package argv

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"scansh/commands/spool"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// windowSize is how much input is read at a time, unless a Reader reads far ahead.
const windowSize = 64 << 10

// mostInMemory is how much of an unfinished line, or of input that is read ahead, is not put in a file.
// So a line that never ends is refused without taking 512 MiB, which the process may not have.
const mostInMemory = 32 << 20

// errDry means that a statement needs more input while others are ready to run.
var errDry = errors.New("no more input without waiting")

// A source hands out a script's bytes. It never overwrites them until it is moved to another window.
type source struct {
	in      io.Reader
	window  int      // its size
	err     error    // what in returned last; it counts once rest is used up
	started bool     // whether the byte-order mark has been looked for
	rest    []byte   // read but not handed out; its spare capacity takes the next read
	again   [][]byte // was put back, and comes before in; the last comes first
	mayWait bool
	sawCR   bool // whether any carriage return has been read
	spilled bool // whether more memory than the window was needed
}

// moveTo makes window the place for input.
func (s *source) moveTo(window []byte) {
	s.rest, s.spilled = append(window[:0], s.rest...), false
}

// extend reads more into rest, which must be shorter than a window.
func (s *source) extend() error {
	if !s.mayWait {
		return errDry
	}
	if !s.started {
		s.started = true
		s.in, s.err = decode(s.in)
	}
	if s.err != nil && len(s.again) == 0 {
		return s.err
	}
	if len(s.rest) == cap(s.rest) {
		s.rest, s.spilled = append(make([]byte, 0, s.window), s.rest...), true
	}
	n := s.read(s.rest[len(s.rest):cap(s.rest)])
	s.rest = s.rest[:len(s.rest)+n]
	s.sawCR = s.sawCR || bytes.IndexByte(s.rest[len(s.rest)-n:], '\r') >= 0
	return nil
}

// read fills some of p: with what was put back, or else from in.
func (s *source) read(p []byte) (n int) {
	if len(s.again) == 0 {
		n, s.err = s.in.Read(p)
		return n
	}
	for last := len(s.again) - 1; last >= 0 && n < len(p); last-- {
		copied := copy(p[n:], s.again[last])
		n, s.again[last] = n+copied, s.again[last][copied:]
		if len(s.again[last]) == 0 {
			s.again = slices.Delete(s.again, last, last+1)
		}
	}
	return n
}

// putBack makes text, which must not be in a window, the next bytes to be handed out.
func (s *source) putBack(text []byte) {
	s.again = append(s.again, bytes.Clone(s.cut(len(s.rest))), text)
}

// takeRest gives away all that has not been handed out. The caller then sets in.
func (s *source) takeRest() io.Reader {
	parts := []io.Reader{bytes.NewReader(s.cut(len(s.rest)))}
	for _, text := range slices.Backward(s.again) {
		parts = append(parts, bytes.NewReader(text))
	}
	parts = append(parts, s.in)
	if s.err != nil {
		parts[len(parts)-1] = failedReader{s.err}
	}
	s.again, s.in, s.err = nil, nil, nil
	return io.MultiReader(parts...)
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// decode obeys a byte-order mark. Other input bypasses the decoder, which waits for three bytes
// before it gives any, and would stall a conversation that opens with a short line.
func decode(in io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(in)
	if first, err := buffered.Peek(1); err != nil || first[0] < 0xef {
		return buffered, err
	}
	if two, _ := buffered.Peek(2); bytes.HasSuffix(two, []byte{'\n'}) {
		return buffered, nil
	}
	return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
}

// cut hands out n bytes that have been read.
func (s *source) cut(n int) []byte {
	text := s.rest[:n:n]
	s.rest = s.rest[n:]
	return text
}

// line returns the next line with its line end, which the last may lack.
func (s *source) line(limit int) ([]byte, error) {
	if i := bytes.IndexByte(s.rest, '\n'); i >= 0 {
		return s.cut(i + 1), nil
	}
	text, err := s.through(limit, func(piece []byte) int { return bytes.IndexByte(piece, '\n') })
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return text, err
}

// take returns the next n bytes. It allocates only as they arrive.
func (s *source) take(n int) ([]byte, error) {
	if n <= len(s.rest) {
		return s.cut(n), nil
	}
	return s.through(n, func(piece []byte) int {
		if n <= len(piece) {
			return n - 1
		}
		n -= len(piece)
		return -1
	})
}

// through returns the input up to and including the first byte that find picks, or with io.EOF all
// that was left. Find sees each byte once, and returns an offset in the piece or -1. The limit
// does not count a line end.
func (s *source) through(limit int, find func(piece []byte) int) ([]byte, error) {
	start := spool.Spool{Limit: mostInMemory, Lenient: true}
	defer start.Close()
	for seen := 0; ; {
		i := find(s.rest[seen:])
		if i >= 0 {
			seen += i + 1
		} else {
			seen = len(s.rest)
		}
		if len(trimLineEnd(s.rest[:seen])) > max(limit, 0) {
			return nil, refuse(LongLine)
		}
		if i >= 0 {
			return start.Join(s.cut(seen))
		}
		if seen == cap(s.rest) && s.mayWait {
			if err := start.Add(s.cut(seen)); err != nil {
				return nil, err
			}
			limit, seen = limit-seen, 0
		}
		if err := s.extend(); errors.Is(err, io.EOF) {
			text, err := start.Join(s.cut(seen))
			return text, cmp.Or(err, io.EOF)
		} else if err != nil {
			return nil, err
		}
	}
}
