package job

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
)

// A spool is a queue of records that is filled first and then read once. Past a limit it keeps them
// in a temporary file. Close it when done.
type spool struct {
	limit   int // bytes to hold in memory
	records int // not yet read
	memory  []byte
	file    *os.File // nil until the limit is first passed
	reader  *bufio.Reader
	record  []byte
}

// spoolMemory is the limit of a job's list of names.
const spoolMemory = 8 << 20

func (s *spool) add(record []byte) error {
	s.records++
	s.memory = binary.AppendUvarint(s.memory, uint64(len(record)))
	s.memory = append(s.memory, record...)
	if len(s.memory) < s.limit {
		return nil
	}
	return diskError(s.spill())
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp("", "scansh-names-")
		if err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // Now no crash can leave names behind. Windows waits for close.
	}
	_, err = s.file.Write(s.memory)
	s.memory = s.memory[:0]
	return err
}

// next takes the oldest record, which is valid until the next call. There must be one.
func (s *spool) next() ([]byte, error) {
	if s.reader == nil {
		var all io.Reader = bytes.NewReader(s.memory)
		if s.file != nil {
			all = io.MultiReader(io.NewSectionReader(s.file, 0, 1<<62), all)
		}
		s.reader = bufio.NewReaderSize(all, 64<<10)
	}
	s.records--
	length, err := binary.ReadUvarint(s.reader)
	if err == nil {
		s.record = slices.Grow(s.record[:0], int(length))[:length]
		_, err = io.ReadFull(s.reader, s.record)
	}
	return s.record, diskError(err)
}

// each shows visit the unread records.
func (s *spool) each(visit func(record []byte) error) error {
	for s.records > 0 {
		record, err := s.next()
		if err == nil {
			err = visit(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	*s = spool{}
}

func diskError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep names in the temporary directory: %w", err)
}
