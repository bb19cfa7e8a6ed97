package job

import (
	"strconv"
	"time"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A source is the ways to learn one fact. A server may lack some of them, and an ACL may forbid others.
type source struct {
	ways []way
	best uint8 // the way that worked last
}

// A way is one command that tells a fact.
type way struct {
	words    [][]byte // before the name that it asks about
	unit     int64    // of a time, in milliseconds
	absolute bool     // the time is a deadline, and not how long is left
}

func newSource(words ...string) *source { return &source{ways: []way{{words: argv.Words(words...)}}} }

// What the commands about expiry say in place of a time.
const (
	noTTL   = -1
	missing = -2
)

// expiryWays are in order of preference for how long is left. A field's commands have an H in front.
var expiryWays = []way{
	{words: argv.Words("PTTL"), unit: 1},
	{words: argv.Words("TTL"), unit: 1000},
	{words: argv.Words("PEXPIRETIME"), unit: 1, absolute: true},
	{words: argv.Words("EXPIRETIME"), unit: 1000, absolute: true},
}

// timeLeft turns the number in a reply into milliseconds from now.
func (w *way) timeLeft(n int64) int64 {
	switch {
	case n < 0:
		return n
	case w.absolute:
		return max(0, n*w.unit-time.Now().UnixMilli())
	}
	return n * w.unit
}

// deadline turns the number in a reply into milliseconds since 1970.
func (w *way) deadline(n int64) int64 {
	if w.absolute {
		return n * w.unit
	}
	return n*w.unit + time.Now().UnixMilli()
}

// An inquiry is how far the search for one fact about one name has come.
type inquiry struct {
	way    uint8 // that was asked last
	failed uint8 // a bit for each way that is no use
	blanks uint8 // replies that were neither an answer nor an error
}

// next returns the way to ask now, or nil if none is left.
func (s *source) next(q *inquiry) *way {
	for i := range uint8(len(s.ways)) {
		q.way = (s.best + i) % uint8(len(s.ways))
		if q.failed&(1<<q.way) == 0 {
			return &s.ways[q.way]
		}
	}
	return nil
}

// worked records an answer, and returns the way that gave it.
func (s *source) worked(q *inquiry) *way {
	s.best = q.way
	return &s.ways[q.way]
}

// failed records a reply that is no answer, and says what was wrong with it. A blank one may only
// mean that the key was away for a moment, so that way is tried again.
func (s *source) failed(q *inquiry, r reply.Reader) (reason string) {
	const mostBlanks = 3
	if !r.IsError() {
		q.blanks++
	}
	if r.IsError() || q.blanks >= mostBlanks {
		q.failed |= 1 << q.way
	}
	return complaint(s.ways[q.way].words[0], r)
}

// complaint words a reply that is not what a command should give.
func complaint(command []byte, r reply.Reader) string {
	if r.IsError() {
		return r.Text()
	}
	return string(command) + " gave no answer"
}

// asError is complaint as an error reply.
func asError(command []byte, r reply.Reader) reply.Reader {
	var refusal reply.Buffer
	refusal.Error(complaint(command, r))
	return refusal.Reader()
}

// integer reads a number, which may stand alone in an array. ok is false for any other reply.
func integer(r reply.Reader) (n int64, ok bool) {
	token := r.Next()
	if token.Len == 1 {
		token = r.Next()
	}
	if token.Kind != reply.Int {
		return 0, false
	}
	n, err := strconv.ParseInt(string(token.Text), 10, 64)
	return n, err == nil
}
