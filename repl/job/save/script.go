package save

import (
	"bufio"
	"bytes"
	"fmt"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/highlight"
)

const (
	// elementsPerLine is below every default limit, so that a collection gets a table only if it needs one.
	elementsPerLine = 100
	bytesPerLine    = 1 << 20
)

// A Script is the lines of a saved file. After an error it writes nothing more.
type Script struct {
	out *bufio.Writer
	err error

	line     []byte // not yet written, since more elements may follow
	key      []byte // whose elements the line holds
	elements int
}

// Err returns the first error that writing has met.
func (s *Script) Err() error { return s.err }

// Command writes a whole line.
func (s *Script) Command(name string, words ...[]byte) {
	s.endLine()
	s.line = append(s.line, name...)
	s.add(words...)
	s.endLine()
}

func (s *Script) echo(mark string) { s.Command("ECHO", []byte(mark)) }

// Element adds to a hash, set, sorted set or list. value is a field's value or a member's score.
func (s *Script) Element(t engine.Type, key, name, value []byte) {
	if s.elements == elementsPerLine || len(s.line) > bytesPerLine || !bytes.Equal(key, s.key) {
		s.endLine()
	}
	if s.elements == 0 {
		s.key = append(s.key[:0], key...)
		s.line = append(s.line, t.Facts().Add...)
		s.add(key)
	}
	s.elements++
	switch t {
	case engine.Hash:
		s.add(name, value)
	case engine.SortedSet:
		s.add(value, name)
	default:
		s.add(name)
	}
}

func (s *Script) add(words ...[]byte) {
	for _, word := range words {
		s.line = append(s.line, ' ')
		s.line = argv.AppendQuoted(s.line, word)
	}
}

// endLine writes out the line, if there is one.
func (s *Script) endLine() {
	if len(s.line) > argv.MaxLength {
		s.err = fmt.Errorf("%s needs a line of over 512 MiB, which could not be loaded again", highlight.Mention(s.line))
	}
	if s.err == nil && len(s.line) > 0 {
		_, s.err = s.out.Write(append(s.line, '\n'))
	}
	s.line, s.elements = s.line[:0], 0
}

func (s *Script) finish() error {
	s.endLine()
	if s.err != nil {
		return s.err
	}
	return s.out.Flush()
}
