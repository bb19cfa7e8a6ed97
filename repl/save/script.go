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
	if k.Type() == engine.Hash && k.Collection(engine.Hash).LiveLen() == 0 {
		return
	}
	s.keys++
	if k.Type() != engine.String {
		s.command("DEL", k) // or loading twice would double a list
	}
	s.value(k)
	if deadline := k.Deadline(); deadline != engine.NoDeadline {
		s.command("PEXPIREAT", k, number(withoutOffset(deadline, s.clockOffset)))
	}
}

func number(n int64) []byte { return strconv.AppendInt(nil, n, 10) }

// withoutOffset turns a time on the engine's clock into real time, stopping at the latest there is.
func withoutOffset(deadline, offset int64) int64 {
	return min(deadline, math.MaxInt64+min(offset, 0)) - offset
}

func (s *script) value(k *engine.Key) {
	switch k.Type() {
	case engine.String:
		s.text(k)
	case engine.Hash:
		s.hash(k)
	case engine.Set:
		for member := range k.Collection(engine.Set).All() {
			s.element("SADD", k, member)
		}
	case engine.SortedSet:
		var digits []byte
		set := k.Collection(engine.SortedSet)
		for member, score := range set.Range(0, set.Len(), false) {
			digits = reply.AppendDouble(digits[:0], score)
			s.element("ZADD", k, digits, member)
		}
	case engine.List:
		for item := range k.List().All() {
			s.element("RPUSH", k, item)
		}
	case engine.Stream:
		s.stream(k)
	default:
		s.err = fmt.Errorf("a %s cannot be saved", k.Type())
	}
	s.end()
}

func (s *script) text(k *engine.Key) {
	text := k.Text()
	first := min(len(text), bytesPerLine)
	s.command("SET", k, text[:first])
	for piece := range slices.Chunk(text[first:], bytesPerLine) {
		s.command("APPEND", k, piece)
	}
}

func (s *script) hash(k *engine.Key) {
	hash := k.Collection(engine.Hash)
	for field, value := range hash.All() {
		s.element("HSET", k, field, value)
	}
	s.end()
	for field, deadline := range hash.FieldDeadlines() {
		deadline = min(withoutOffset(deadline, s.clockOffset), engine.LatestFieldDeadline)
		s.command("HPEXPIREAT", k, number(deadline), []byte("FIELDS"), number(1), field)
	}
}

func (s *script) stream(k *engine.Key) {
	stream := k.Log()
	if stream.Len() == 0 { // Only XADD makes a stream, so this one adds an entry and trims it away.
		s.command("XADD", k, argv.Words("MAXLEN", "0", "0-1", "", "")...)
	}
	for id, words := range stream.Range(engine.StreamID{}, engine.GreatestID, false) {
		s.start("XADD", k)
		s.words(id.Append(nil))
		s.words(words...)
		s.end()
	}
	marks := stream.Marks()
	s.command("XSETID", k, marks.Last.Append(nil), []byte("ENTRIESADDED"), number(int64(min(marks.Added, math.MaxInt64))),
		[]byte("MAXDELETEDID"), marks.LastDeleted.Append(nil))
}

// command writes a whole line.
func (s *script) command(name string, k *engine.Key, words ...[]byte) {
	s.start(name, k)
	s.words(words...)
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
	s.words(words...)
	s.elements++
}

func (s *script) start(command string, k *engine.Key) {
	s.line = append(s.line, command...)
	s.words(k.Name())
}

func (s *script) words(words ...[]byte) {
	for _, word := range words {
		s.line = argv.AppendQuoted(append(s.line, ' '), word)
	}
}

// end writes out the line, if there is one.
func (s *script) end() {
	if len(s.line) > argv.MaxLength {
		s.err = fmt.Errorf("%.40s… needs a line of over 512 MiB, which could not be loaded again", s.line)
	}
	if s.err == nil && len(s.line) > 0 {
		_, s.err = s.out.Write(append(s.line, '\n'))
	}
	s.line, s.elements = s.line[:0], 0
}
