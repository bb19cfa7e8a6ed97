package save

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
)

const (
	// elementsPerLine is below every default limit, so that a collection gets a table only if it needs one.
	elementsPerLine = 100
	bytesPerLine    = 1 << 20
)

// A script writes the commands that rebuild some data.
type script struct {
	out         *bufio.Writer
	clockOffset int64
	keys        int
	line        []byte
	elements    int // on the line so far
	err         error
}

func (s *script) write(ctx context.Context, e *engine.Engine) error {
	s.out.WriteString(firstLine)
	// Going down ends in database 0, which is selected even if it is empty.
	for index := engine.Databases - 1; index >= 0; index-- {
		db := e.DB(index)
		if db.Len() > 0 || index == 0 {
			fmt.Fprintf(s.out, "SELECT %d\n", index)
		}
		for k := range db.Keys() {
			if !k.Expired() {
				s.key(&k)
			}
			if err := cmp.Or(s.err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return s.out.Flush()
}

func (s *script) key(k *engine.Key) {
	s.keys++
	if k.Type() == engine.String {
		s.text(k)
	} else {
		s.start("DEL", k) // or loading twice would double a list
		s.end()
		s.collection(k)
	}
	if deadline := k.Deadline(); deadline != engine.NoDeadline {
		s.start("PEXPIREAT", k)
		s.line = strconv.AppendInt(append(s.line, ' '), withoutOffset(deadline, s.clockOffset), 10)
		s.end()
	}
}

// withoutOffset turns a time on the engine's clock into real time, stopping at the latest there is.
func withoutOffset(deadline, offset int64) int64 {
	return min(deadline, math.MaxInt64+min(offset, 0)) - offset
}

func (s *script) text(k *engine.Key) {
	text := k.Text()
	first := min(len(text), bytesPerLine)
	s.start("SET", k)
	s.word(text[:first])
	s.end()
	for piece := range slices.Chunk(text[first:], bytesPerLine) {
		s.start("APPEND", k)
		s.word(piece)
		s.end()
	}
}

func (s *script) collection(k *engine.Key) {
	c := k.Collection(k.Type())
	switch k.Type() {
	case engine.Hash:
		for field, value := range c.All() {
			s.element("HSET", k, field, value)
		}
	case engine.Set:
		for member := range c.All() {
			s.element("SADD", k, member)
		}
	case engine.SortedSet:
		var digits []byte
		for member, score := range c.Range(0, c.Len(), false) {
			digits = reply.AppendDouble(digits[:0], score)
			s.element("ZADD", k, digits, member)
		}
	default:
		for item := range k.List().All() {
			s.element("RPUSH", k, item)
		}
	}
	s.end()
}

// element adds to the command on the line, and starts another when that is full.
func (s *script) element(command string, k *engine.Key, words ...[]byte) {
	if s.elements == elementsPerLine || len(s.line) > bytesPerLine {
		s.end()
	}
	if s.elements == 0 {
		s.start(command, k)
	}
	for _, word := range words {
		s.word(word)
	}
	s.elements++
}

func (s *script) start(command string, k *engine.Key) {
	s.line = append(s.line, command...)
	s.word(k.Name())
}

func (s *script) word(word []byte) { s.line = argv.AppendQuoted(append(s.line, ' '), word) }

func (s *script) end() {
	if len(s.line) > argv.MaxLength {
		s.err = fmt.Errorf("%.40s… needs a line of over 512 MiB, which could not be loaded again", s.line)
	}
	if s.err == nil {
		_, s.err = s.out.Write(append(s.line, '\n'))
	}
	s.line, s.elements = s.line[:0], 0
}
