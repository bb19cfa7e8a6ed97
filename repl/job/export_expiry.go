package job

import (
	"bytes"
	"context"
	"math"
	"strconv"

	"scansh/commands/reply"
	"scansh/engine"
)

// deadlineWays are expiryWays in order of preference for a deadline.
var deadlineWays = []way{expiryWays[2], expiryWays[0], expiryWays[3], expiryWays[1]}

// findFieldDeadlines learns how the server tells when fields expire, once a hash needs that.
func (e *exporter) findFieldDeadlines(ctx context.Context, v *value) (err error) {
	if v.kind != engine.Hash || e.fieldDeadlines != nil {
		return nil
	}
	e.fieldDeadlines = new(source)
	if !e.WithoutTTLs {
		e.fieldDeadlines.ways, err = fieldWays(ctx, e.finder.asker, v.name, deadlineWays)
	}
	return err
}

// noteField remembers a field that has been written, if it may have a TTL to save.
func (e *exporter) noteField(c *copying, field []byte) {
	if c.kind == engine.Hash && len(e.fieldDeadlines.ways) > 0 {
		c.fields = append(c.fields, bytes.Clone(field))
	}
}

func (e *exporter) expiryWords(dst [][]byte, c *copying) [][]byte {
	if way := e.deadlines.next(&c.expiry); way != nil {
		return append(dst, way.words[0], c.name)
	}
	c.settled = c.complete // Only a save without TTLs goes on when no way is left.
	return dst
}

// takeExpiry comes last in a round, so it also shows whether the key was there for the piece before it.
func (e *exporter) takeExpiry(c *copying, r reply.Reader) {
	n, ok := integer(r)
	switch {
	case ok && n == missing:
		e.drop(c, "")
	case !ok:
		reason := e.deadlines.failed(&c.expiry, r)
		if e.deadlines.next(&c.expiry) == nil && !e.WithoutTTLs {
			e.drop(c, "its TTL is unknown: "+reason)
		}
	default:
		way := e.deadlines.worked(&c.expiry)
		c.settled = c.complete
		if c.complete && n != noTTL && !e.WithoutTTLs {
			e.Expiring++
			e.script.Command("PEXPIREAT", c.name, e.realTime(way.deadline(n), math.MaxInt64))
		}
	}
}

func (e *exporter) fieldExpiryWords(dst [][]byte, c *copying) [][]byte {
	way := e.fieldDeadlines.next(&c.fieldExpiry)
	dst = append(dst, way.words[0], c.name, []byte("FIELDS"), []byte(strconv.Itoa(len(c.fields))))
	return append(dst, c.fields...)
}

func (e *exporter) takeFieldExpiry(c *copying, r reply.Reader) {
	if !areIntegers(r, len(c.fields)) {
		reason := e.fieldDeadlines.failed(&c.fieldExpiry, r)
		if e.fieldDeadlines.next(&c.fieldExpiry) == nil {
			e.drop(c, "the TTLs of its fields are unknown: "+reason)
		}
		return
	}
	way := e.fieldDeadlines.worked(&c.fieldExpiry)
	r.Next()
	for _, field := range c.fields {
		switch n, _ := integer(r.Value()); n {
		case noTTL:
		case missing: // It may have expired just now, and must not be kept for ever.
			e.script.Command("HDEL", c.name, field)
		default:
			deadline := e.realTime(way.deadline(n), engine.LatestFieldDeadline)
			e.script.Command("HPEXPIREAT", c.name, deadline, []byte("FIELDS"), []byte("1"), field)
		}
	}
	c.fields = nil
}

// areIntegers reports whether a reply is an array of so many numbers.
func areIntegers(r reply.Reader, count int) bool {
	if r.Next().Len != count {
		return false
	}
	for len(r) > 0 {
		if r.Next().Kind != reply.Int {
			return false
		}
	}
	return true
}

// realTime turns a time on the backend's clock into real time, stopping at the latest there is.
func (e *exporter) realTime(deadline, latest int64) []byte {
	deadline = min(deadline, math.MaxInt64+min(e.clockOffset, 0)) - e.clockOffset
	return strconv.AppendInt(nil, min(deadline, latest), 10)
}
