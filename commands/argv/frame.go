package argv

import (
	"errors"
	"io"
)

// frame reads a command in RESP: *COUNT, then for each word $LENGTH and its bytes.
func (r *Reader) frame(s *splitter, line *Line) error {
	first := len(s.words)
	if err := r.frameWords(s); errors.Is(err, io.EOF) {
		return refuse(CutFrame)
	} else if err != nil {
		return err
	}
	line.Kind, line.Words = Frame, s.wordsSince(first)
	if len(line.Words) == 0 { // Redis passes over an empty frame
		line.Kind = Blank
	}
	return nil
}

func (r *Reader) frameWords(s *splitter) error {
	const smallestWord = len("$0\r\n\r\n")
	count, _, err := r.header('*')
	if err != nil {
		return err
	}
	// Like Redis, allow a command twice the size of a value.
	room := 2*int64(r.limit) - count*int64(smallestWord)
	if room < 0 {
		return refuse(LongFrame)
	}
	r.linesRead++
	for ; count > 0; count-- {
		length, lineEnd, err := r.header('$')
		switch room -= length; {
		case err != nil:
			return err
		case length > int64(r.limit):
			return refuse(LongValue)
		case room < 0:
			return refuse(LongFrame)
		}
		word, err := r.take(int(length))
		if err != nil {
			return err
		}
		// The input's very last line end may be missing.
		if err := r.expect(lineEnd); err != nil && (count > 1 || !errors.Is(err, io.EOF)) {
			return err
		}
		s.words = append(s.words, word)
		r.linesRead += 2 + countLines(word)
	}
	return nil
}

// header reads a line of a mark and a number. It returns the line end too: a value must end the
// same way, or a length that is one too large would pass, with \r as data.
func (s *source) header(mark byte) (n int64, lineEnd string, err error) {
	const maxDigits = 17 // far past every limit, and short of overflow
	for i := 0; ; i++ {
		for i == len(s.rest) {
			if err := s.extend(); err != nil {
				return 0, "", err
			}
		}
		switch c := s.rest[i]; {
		case i == 0 && c == mark:
		case i > 0 && c-'0' < 10:
			if n = n*10 + int64(c-'0'); i == maxDigits {
				return 1 << 40, "", nil
			}
		case i > 1 && (c == '\r' || c == '\n'):
			if lineEnd = "\r\n"; c == '\n' {
				lineEnd = "\n"
			}
			s.rest = s.rest[i:]
			return n, lineEnd, s.expect(lineEnd)
		default:
			return 0, "", refuse(BadFrame)
		}
	}
}

// expect passes over a frame's line end.
func (s *source) expect(lineEnd string) error {
	for i := range len(lineEnd) {
		for len(s.rest) == 0 {
			if err := s.extend(); err != nil {
				return err
			}
		}
		if s.rest[0] != lineEnd[i] {
			return refuse(BadFrame)
		}
		s.rest = s.rest[1:]
	}
	return nil
}
