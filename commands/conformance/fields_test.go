package conformance

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"scansh/engine"
)

// Each hash command has its own way with a field that has expired and is still stored.
func TestExpiredFieldsMatchRedis(t *testing.T) {
	d := newDuel(t, *seed)
	d.keepTo(engine.Hash)
	for round := range *commandCount / 3000 {
		d.startRound(2+round%2, climate(round%2))
		for i := range 400 {
			if i%10 == 0 && !d.queuing {
				d.do("PEXPIREAT", "h1", fmt.Sprint(int64(distantEpoch)))
				d.lapseFields()
			}
			d.step()
		}
		d.endRound()
	}
}

// Redis removes expired fields when it gets round to them, so here a map stands in for it.
func TestFieldsAreRemovedOnTime(t *testing.T) {
	for _, limit := range []string{"0", "12", "512"} {
		g, now := newGenerator(1), int64(1e12)
		ours := newEmbedded(func() time.Time { return time.UnixMilli(now) })
		ours.Do("CONFIG", "SET", "hash-max-listpack-entries", limit)
		key, deadlines := "h", map[string]int64{}
		for range 5000 {
			field := g.between(0, 30)
			switch n := g.IntN(100); {
			case n < 60:
				deadlines[field] = (now/50 + 1 + g.Int64N(4)*g.Int64N(5)) * 50 // so that fields often share one
				ours.Do("HSETEX", key, "PXAT", fmt.Sprint(deadlines[field]), "FIELDS", "1", field, "v")
			case n < 63:
				ours.Do("HDEL", key, field)
				delete(deadlines, field)
			case n < 66:
				other := g.oneOf("a", "b", "c")
				ours.Do("RENAME", key, other)
				key = other
			case n < 68:
				ours.Do("COPY", key, key, "DB", "1", "REPLACE")
				ours.Do("FLUSHDB")
				ours.Do("SWAPDB", "0", "1")
			case n == 70 && g.oneIn(3): // A new hash starts out packed.
				ours.Do("DEL", key)
				clear(deadlines)
			case n == 68:
				ours.Session = ours.Clone()
			case n == 69:
				ours.Engine.Reseed([16]byte{byte(g.IntN(256))})
			default:
				now += g.Int64N(g.Int64N(100) + 1)
				maps.DeleteFunc(deadlines, func(_ string, deadline int64) bool { return deadline < now })
			}
			ours.expect(t, "HLEN "+key, fmt.Sprintf(":%d\r\n", len(deadlines)))
			ours.expect(t, "DBSIZE", fmt.Sprintf(":%d\r\n", min(1, len(deadlines))))
		}
	}
}

func TestFieldTimesAreExact(t *testing.T) {
	now := time.Unix(2e9, 0)
	ours := newEmbedded(func() time.Time { return now })
	ours.expect(t, "HSET h a 1 b 2", ":2")
	ours.expect(t, "HPEXPIRE h 1001 FIELDS 1 a", "*1\r\n:1\r\n")
	ours.expect(t, "HTTL h FIELDS 3 a b c", "*3\r\n:2\r\n:-1\r\n:-2\r\n")
	ours.expect(t, "HEXPIRETIME h FIELDS 1 a", "*1\r\n:2000000002\r\n")
	if info := ours.Do("INFO", "keyspace").Text(); !strings.HasSuffix(info, "keys=1,expires=0,avg_ttl=0,subexpiry=1\r\n") {
		t.Errorf("got %q", info)
	}
	ours.expect(t, "HPEXPIREAT h 70368744177664 FIELDS 1 b", "-ERR invalid expire time")
	ours.expect(t, "HPEXPIREAT h 70368744177663 FIELDS 1 b", "*1\r\n:1\r\n")
	ours.expect(t, "WATCH h", "+OK")
	now = now.Add(1001 * time.Millisecond)
	ours.expect(t, "HGET h a", "$1\r\n1")
	now = now.Add(time.Millisecond)
	ours.expect(t, "HLEN h", ":1")
	ours.expect(t, "MULTI", "+OK")
	ours.expect(t, "EXEC", "*-1")
}
