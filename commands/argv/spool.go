package argv

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// windowsInMemory is how many pieces, of up to a window each, a spool holds before it turns to a file: 32 MiB.
const windowsInMemory = 512

// A spool holds the start of a long line or value until its end arrives, or input that was read ahead.
//
// Very long text waits in a temporary file. So it is in memory once, not once in pieces and once
// joined, and a line that never ends is refused without taking 512 MiB, which a process with a
// capped address space may not have.
type spool struct {
	pieces [][]byte
	file   *os.File
	size   int // of what is in the file
}

func (s *spool) add(piece []byte) error {
	s.pieces = append(s.pieces, piece)
	if len(s.pieces) == windowsInMemory {
		// Where there is no temporary folder to write to, the pieces stay in memory.
		if file, err := os.CreateTemp("", "scansh"); err == nil {
			s.file = file
			_ = os.Remove(file.Name()) // now, so that no crash leaves data behind; Windows refuses until close
		}
	}
	if s.file == nil {
		return nil
	}
	for _, piece := range s.pieces {
		if _, err := s.file.Write(piece); err != nil {
			return spoolError(err)
		}
		s.size += len(piece)
	}
	s.pieces = nil
	return nil
}

// Write adds a copy of p.
func (s *spool) Write(p []byte) (int, error) { return len(p), s.add(bytes.Clone(p)) }

// reader returns all that was added.
func (s *spool) reader() io.Reader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, int64(s.size))
	}
	return bytes.NewReader(bytes.Join(s.pieces, nil))
}

// join returns all that was added, followed by last.
func (s *spool) join(last []byte) ([]byte, error) {
	switch {
	case s.file != nil:
		text := make([]byte, s.size, s.size+len(last))
		if _, err := s.file.ReadAt(text, 0); err != nil {
			return nil, spoolError(err)
		}
		return append(text, last...), nil
	case s.pieces != nil:
		return bytes.Join(append(s.pieces, last), nil), nil
	}
	return last, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// spoolError does not wrap err, which a caller would then take for a fault of the script's own file.
func spoolError(err error) error {
	return errors.New("cannot hold input in a temporary file: " + err.Error())
}

// ErrPastLimit is what ReadAll returns for input that is too long.
var ErrPastLimit = errors.New("the input is past its limit")

// ReadAll is io.ReadAll for input of up to limit bytes. It takes no more memory than the result.
func ReadAll(in io.Reader, limit int) ([]byte, error) {
	var held spool
	defer held.close()
	n, err := io.CopyBuffer(&held, io.LimitReader(in, int64(limit)+1), make([]byte, windowSize))
	if err != nil {
		return nil, err
	}
	if n > int64(limit) {
		return nil, ErrPastLimit
	}
	return held.join([]byte{})
}
