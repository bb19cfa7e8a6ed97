// Package spool holds bytes until they are read back: a few in memory, and more in a temporary file.
package spool

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// A Spool is filled first, and then read. Close it when done.
type Spool struct {
	Limit   int  // the most bytes to hold in memory
	Lenient bool // if no file can be made, it holds more

	pieces [][]byte
	file   *os.File // nil until the limit is passed
	size   int
}

// Add takes a piece over. The caller must not change it afterwards.
func (s *Spool) Add(piece []byte) (err error) {
	s.pieces = append(s.pieces, piece)
	s.size += len(piece)
	if s.size <= s.Limit {
		return nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "scansh")
		if err != nil && s.Lenient {
			return nil
		}
		if err != nil {
			return fileError(err)
		}
		_ = os.Remove(s.file.Name()) // Now no crash can leave data behind. Windows waits for Close.
	}
	for _, piece := range s.pieces {
		if _, err := s.file.Write(piece); err != nil {
			return fileError(err)
		}
	}
	s.pieces = nil
	return nil
}

// Write adds a copy of p.
func (s *Spool) Write(p []byte) (int, error) { return len(p), s.Add(bytes.Clone(p)) }

// Reader returns all that was added.
func (s *Spool) Reader() io.Reader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, int64(s.size))
	}
	return bytes.NewReader(bytes.Join(s.pieces, nil))
}

// Join returns all that was added, followed by last. A long text is then in memory only once.
func (s *Spool) Join(last []byte) ([]byte, error) {
	switch {
	case s.file != nil:
		text := make([]byte, s.size, s.size+len(last))
		if _, err := s.file.ReadAt(text, 0); err != nil {
			return nil, fileError(err)
		}
		return append(text, last...), nil
	case s.pieces != nil:
		return bytes.Join(append(s.pieces, last), nil), nil
	}
	return last, nil
}

// Close removes any file.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// fileError does not wrap err, which a caller would then take for a fault of the user's own file.
func fileError(err error) error { return errors.New("cannot use a temporary file: " + err.Error()) }
