package conformance

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// These tests dwell on what random commands reach too seldom.

func TestScoresHaveRedissDigits(t *testing.T) {
	d := newDuel(t, *seed)
	for round := range *commandCount / 300 {
		add, read := []string{"ZADD", "z"}, []string{"ZMSCORE", "z"}
		for i := range 100 + round%2*400 { // A listpack, then a skiplist.
			score := []float64{
				math.Float64frombits(d.Uint64()), d.Float64(), float64(d.IntN(1e6)) / 1000,
				float64(1+d.IntN(99)) * math.Pow10(d.IntN(60)-30), math.Ldexp(1, d.IntN(2098)-1074),
			}[i%5]
			if !math.IsNaN(score) {
				add, read = append(add, fmt.Sprint(score), strconv.Itoa(i)), append(read, strconv.Itoa(i))
			}
		}
		d.do(add...)
		d.do(read...)
		d.walk([]string{"ZSCAN", "z", "0", "COUNT", "1000"})
		d.do("DEL", "z")
	}
}

func TestFloatCountersHaveRedissDigits(t *testing.T) {
	d := newDuel(t, *seed)
	if !strings.Contains(d.redis.Text("INFO", "server"), "x86_64") {
		t.Skip("long double has another size here")
	}
	for range *commandCount / 2 {
		if d.oneIn(4) {
			d.do("DEL", "k")
		}
		number := d.NormFloat64() * math.Pow10(d.IntN(44)-22)
		d.do("INCRBYFLOAT", "k", d.oneOf(
			d.float(), fmt.Sprint(number), fmt.Sprintf("%.*f", d.IntN(24), number), fmt.Sprintf("%x", math.Ldexp(float64(d.IntN(9)-4), -d.IntN(70))),
		))
	}
}

func TestLongListsMatchRedis(t *testing.T) {
	d := newDuel(t, *seed)
	element := func() string {
		if d.oneIn(60) {
			return strings.Repeat("y", 8185+d.IntN(16))
		}
		return d.oneOf(d.oneOf(edgeIntegers...), d.between(0, 5), strings.Repeat("x", 60+d.IntN(70)), strings.Repeat("x", 500*d.IntN(9)))
	}
	for range *commandCount / 3 {
		side, index := d.oneOf("LEFT", "RIGHT"), d.between(-20, 20)
		calls := [][]string{
			{side[:1] + "PUSH", "l", element(), element(), element()}, {side[:1] + "POP", "l", d.between(0, 4)},
			{"LINSERT", "l", d.oneOf("BEFORE", "AFTER"), d.between(0, 5), element()}, {"LSET", "l", index, element()},
			{"LREM", "l", d.between(-2, 2), element()}, {"LTRIM", "l", d.between(0, 1), d.between(-2, -1)},
			{"LMOVE", "l", "l", side, d.oneOf("LEFT", "RIGHT")}, {"LPOS", "l", element(), "RANK", d.oneOf("1", "-2"), "COUNT", "0"},
			{"LRANGE", "l", index, d.between(-9, 30)}, {"LINDEX", "l", index},
		}
		d.do(calls[d.IntN(len(calls))]...)
		d.do("OBJECT", "ENCODING", "l")
		if d.log = d.log[max(0, len(d.log)-30):]; d.oneIn(60) {
			d.do("COPY", "l", "copy", "REPLACE")
			d.ours.Session = d.ours.Clone()
			d.do("LRANGE", "copy", "0", "-1")
			d.do("LTRIM", "l", d.between(-30, -1), "-1")
		}
	}
	d.endRound()
}

func TestALongLsetMergesWhatItSplitOff(t *testing.T) {
	d, x := newDuel(t, *seed), func(n int) string { return strings.Repeat("x", n) }
	d.do("RPUSH", "l", "a", x(8100), x(500), "b", "c")
	d.do("LREM", "l", "1", x(8100))
	d.do("LSET", "l", "2", x(9000))
	d.do("RPOP", "l", "2")
	d.do("OBJECT", "ENCODING", "l")
}

func TestSpopChoosesRedissEncoding(t *testing.T) {
	d := newDuel(t, *seed)
	for _, prefix := range []string{"", "m"} {
		for _, size := range []int{100, 200, 600, 1000} {
			for _, count := range []int{1, size * 5 / 6, size*5/6 + 1, size - 1, size} {
				add := []string{"SADD", "s"}
				for i := range size {
					add = append(add, prefix+strconv.Itoa(i))
				}
				d.do("DEL", "s")
				d.do(add...)
				d.do("EXPIRE", "s", "1000")
				d.do("SPOP", "s", strconv.Itoa(count))
				d.do("OBJECT", "ENCODING", "s")
				d.do("TTL", "s")
			}
		}
	}
}

func TestEveryWriteBreaksAWatchAsInRedis(t *testing.T) {
	d := newDuel(t, *seed)
	for round := range *commandCount / 1500 {
		d.startRound(2+round%2, climate(round%2))
		for range 300 {
			if words := d.next(); d.tame(words) && !isOneOf(nameOf(words), "MULTI SPOP QUIT "+cursorCommands) {
				d.do("WATCH", words[min(1+d.IntN(2), len(words)-1)])
				d.do(words...)
				d.do("MULTI")
				d.do("EXEC")
			}
		}
		d.endRound()
	}
}

func TestPicksAreFair(t *testing.T) {
	const size, expected = 200, 200
	for _, limit := range []string{"1", "1000"} {
		for _, count := range []int{1, 5, 100, -5, -400} {
			ours, times := newEmbedded(time.Now), map[string]int{}
			ours.Do("CONFIG", "SET", "set-max-listpack-entries", limit)
			for i := range size {
				ours.Do("SADD", "s", fmt.Sprint("m", i))
				times[fmt.Sprint("m", i)] = 0
			}
			for range size * expected / max(count, -count) {
				for _, member := range redistest.Strings(ours.Do("SRANDMEMBER", "s", strconv.Itoa(count))) {
					times[member]++
				}
			}
			for member, n := range times {
				if n < expected/3 || n > expected*3/2 {
					t.Errorf("limit %s, count %d: %s came %d times, not about %d", limit, count, member, n, expected)
				}
			}
		}
	}
}

func TestKeysExpireOnTheEnginesClock(t *testing.T) {
	now := time.Unix(2e9, 0)
	ours := newEmbedded(func() time.Time { return now })
	ours.expect(t, "SET a 1 PX 1500", "+OK")
	ours.expect(t, "RPUSH b x", ":1")
	ours.expect(t, "PEXPIRE b 2499", ":1")
	ours.expect(t, "TTL a", ":2")
	ours.expect(t, "TTL b", ":2")
	if info := redistest.Strings(ours.Do("INFO", "keyspace")); !slices.Equal(info, []string{"# Keyspace\r\ndb0:keys=2,expires=2,avg_ttl=1999,subexpiry=0\r\n"}) {
		t.Errorf("got %q", info)
	}
	ours.expect(t, "WATCH a", "+OK")
	ours.expect(t, "SWAPDB 1 2", "+OK")
	now = now.Add(1500 * time.Millisecond)
	ours.expect(t, "PTTL a", ":0")
	now = now.Add(time.Millisecond)
	ours.expect(t, "DBSIZE", ":1")
	ours.expect(t, "MULTI", "+OK")
	ours.expect(t, "EXEC", "*-1")
	ours.expect(t, "MOVE b 1", ":1")
	ours.expect(t, "SWAPDB 0 1", "+OK")
	now = now.Add(time.Second)
	ours.expect(t, "DBSIZE", ":0")
}

func TestACloneHasItsOwnTransaction(t *testing.T) {
	ours := newEmbedded(time.Now)
	ours.expect(t, "MULTI", "+OK")
	ours.expect(t, "INCR n", "+QUEUED")
	clone := &embedded{Session: ours.Clone()}
	ours.expect(t, "INCRBY n 10", "+QUEUED")
	clone.expect(t, "INCRBY n 20", "+QUEUED")
	ours.expect(t, "EXEC", "*2\r\n:1\r\n:11\r\n")
	clone.expect(t, "EXEC", "*2\r\n:1\r\n:21\r\n")
}
