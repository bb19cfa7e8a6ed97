package conformance

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Trimming with ~ shows where Redis's nodes end, which depends on the size of every entry.
func TestLongStreamsMatchRedis(t *testing.T) {
	d := newDuel(t, *seed)
	longest := 0
	word := func() string {
		return d.oneOf(d.oneOf(edgeIntegers...), d.between(0, 200), "a", strings.Repeat("x", d.IntN(longest+1)))
	}
	id := func() string { return fmt.Sprint(max(0, d.epoch-d.IntN(40_000)), "-", d.IntN(2)) }
	var added []string
	for i := range *commandCount / 3 {
		if i%500 == 0 {
			longest = []int{0, 0, 70, 140, 5000}[d.IntN(5)]
		}
		d.epoch += d.IntN(2) * d.IntN(300)
		add := []string{"XADD", "x", fmt.Sprint(d.epoch, "-*"), d.oneOf("f", "f", "f", word()), word()}
		for d.oneIn(4) {
			add = append(add, "g", word())
		}
		added = append(added, d.do(add...).Text())
		recent := func() string { return added[max(0, len(added)-1-d.IntN(300))] }
		calls := [][]string{
			{"XTRIM", "x", "MAXLEN", "~", d.between(100, 400)}, {"XTRIM", "x", "MINID", "~", recent()},
			{"XTRIM", "x", "MAXLEN", d.between(100, 400)}, {"XTRIM", "x", "MINID", id()},
			{"XTRIM", "x", "MAXLEN", "~", "50", "LIMIT", d.between(0, 150)},
			{"XRANGE", "x", recent(), id(), "COUNT", "120"}, {"XREVRANGE", "x", "(" + recent(), id(), "COUNT", "120"},
			{"XREAD", "COUNT", "2", "STREAMS", "x", "x", recent(), "+"},
		}
		switch n := d.IntN(100); {
		case n < len(calls):
			d.do(calls[n]...)
		case n < 30:
			d.do("XDEL", "x", recent(), recent(), added[len(added)-1-d.IntN(min(len(added), 4))])
		case n == 30:
			d.do("COPY", "x", "copy", "REPLACE")
			d.ours.Session = d.ours.Clone()
			d.do("XTRIM", "copy", "MAXLEN", "~", "1", "LIMIT", "100")
		}
		d.log = d.log[max(0, len(d.log)-30):]
	}
	d.endRound()
}

func TestStreamIDsComeFromTheEnginesClock(t *testing.T) {
	now := time.UnixMilli(2000)
	ours := newEmbedded(func() time.Time { return now })
	ours.expect(t, "XADD x * a 1", "$6\r\n2000-0")
	ours.expect(t, "XADD x * a 1", "$6\r\n2000-1")
	now = time.UnixMilli(1000)
	ours.expect(t, "XADD x * a 1", "$6\r\n2000-2")
	now = time.UnixMilli(3000)
	ours.expect(t, "XADD x * a 1", "$6\r\n3000-0")
}

func TestTrimmingWholeNodesStopsAtRedissDefaultLimit(t *testing.T) {
	ours := newEmbedded(time.Now)
	for i := range 10_250 {
		ours.Do("XADD", "x", strconv.Itoa(i+1), "a", "1")
	}
	ours.expect(t, "XTRIM x MAXLEN ~ 0", ":10000\r\n")
	ours.expect(t, "XTRIM x MAXLEN ~ 1", ":200\r\n")
}
