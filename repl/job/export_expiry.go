package job

import (
	"math"
	"strconv"

	"scansh/commands/reply"
)

// deadlineWays are expiryWays in order of preference for a deadline.
var deadlineWays = []way{expiryWays[2], expiryWays[0], expiryWays[3], expiryWays[1]}

// deadlineBytes is what one takes in a reply.
const deadlineBytes = 16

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

// realTime turns a time on the backend's clock into real time, stopping at the latest there is.
func (e *exporter) realTime(deadline, latest int64) []byte {
	deadline = min(deadline, math.MaxInt64+min(e.clockOffset, 0)) - e.clockOffset
	return strconv.AppendInt(nil, min(deadline, latest), 10)
}
