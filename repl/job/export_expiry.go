package job

import (
	"errors"
	"math"
	"strconv"
	"time"

	"scansh/commands/reply"
	"scansh/engine"
)

func (e *exporter) expiryWords(dst [][]byte, c *copying) [][]byte {
	c.asksTimeLeft = e.noExpiryTimes
	if c.asksTimeLeft {
		return append(dst, []byte("PTTL"), c.name)
	}
	return append(dst, []byte("PEXPIRETIME"), c.name)
}

// takeExpiry comes last in a round, so it also shows whether the key was there for the piece before it.
func (e *exporter) takeExpiry(c *copying, r reply.Reader) {
	expiry, ok := integer(r)
	switch {
	case isUnknownCommand(r) && !c.asksTimeLeft:
		e.noExpiryTimes = true
	case !ok:
		e.drop(c, r.Text())
	case expiry == missing, c.complete && !c.written:
		e.drop(c, "")
	case c.complete:
		c.settled = true
		if expiry == noTTL || e.withoutTTLs {
			return
		}
		e.Expiring++
		if c.asksTimeLeft {
			expiry += time.Now().UnixMilli()
		}
		e.script.Command("PEXPIREAT", c.name, e.realTime(expiry, math.MaxInt64))
	}
}

func fieldExpiryWords(dst [][]byte, c *copying) [][]byte {
	dst = append(dst, []byte("HPEXPIRETIME"), c.name, []byte("FIELDS"), []byte(strconv.Itoa(len(c.fields))))
	return append(dst, c.fields...)
}

func (e *exporter) takeFieldExpiry(c *copying, r reply.Reader) {
	fields := c.fields
	c.fields = nil
	if err := e.writeFieldExpiry(c.name, fields, r); err != nil {
		e.drop(c, err.Error())
	}
}

// writeFieldExpiry takes the reply to HPEXPIRETIME for these fields.
func (e *exporter) writeFieldExpiry(key []byte, fields [][]byte, r reply.Reader) error {
	if isUnknownCommand(r) {
		e.noFieldExpiry = true
		return nil
	}
	if r.IsError() {
		return errors.New(r.Text())
	}
	for _, field := range fields[:min(len(fields), r.Next().Len)] {
		switch expiry, _ := integer(r.Value()); {
		case expiry == noTTL, e.withoutTTLs:
		case expiry == missing: // It may have expired just now, and must not be kept for ever.
			e.script.Command("HDEL", key, field)
		default:
			e.script.Command("HPEXPIREAT", key, e.realTime(expiry, engine.LatestFieldDeadline), []byte("FIELDS"), []byte("1"), field)
		}
	}
	return nil
}

// realTime turns a time on the backend's clock into real time, stopping at the latest there is.
func (e *exporter) realTime(deadline, latest int64) []byte {
	deadline = min(deadline, math.MaxInt64+min(e.clockOffset, 0)) - e.clockOffset
	return strconv.AppendInt(nil, min(deadline, latest), 10)
}
