package conformance

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

func heapNow() (inUse, everAllocated int64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc), int64(stats.TotalAlloc)
}

func TestHugeRequestsAllocateLittle(t *testing.T) {
	const most = "9223372036854775807"
	ours := newEmbedded(time.Now)
	ours.Do("SADD", "s", strings.Repeat("x", 1<<20))
	ours.Do("HSET", "h", "f", strings.Repeat("x", 1<<20))
	ours.Do("ZADD", "z", "1", "a")
	ours.Do("RPUSH", "l", "a")
	_, before := heapNow()
	for _, c := range [][2]string{
		{"SETRANGE k 536870912 x", "-ERR string exceeds maximum"},
		{"SETRANGE k " + most + " x", "-ERR string exceeds maximum"},
		{"DEBUG POPULATE 1 k 536870913", "-ERR string exceeds maximum"},
		{"SRANDMEMBER s -" + most, "-ERR count is past the limit"},
		{"ZRANDMEMBER z -10000001", "-ERR count is past the limit"},
		{"SRANDMEMBER s -10000000", "-ERR reply is past the limit"},
		{"HRANDFIELD h -513 WITHVALUES", "-ERR reply is past the limit"},
		{"HMGET h" + strings.Repeat(" f", 513), "-ERR reply is past the limit"},
		{"SRANDMEMBER none -" + most, "*0"},
		{"ZRANDMEMBER z " + most, "*1"},
		{"ZUNION " + most + " z", "-ERR syntax"},
		{"LPOS l a COUNT " + most, "*1"},
		{"LPOP l " + most, "*1"},
		{"ZPOPMIN z " + most, "*2"},
		{"RENAME h h2", "+OK"},
		{"SETRANGE h 1048575 x", ":1048576"},
		{"MGET" + strings.Repeat(" h", 513), "-ERR reply is past the limit"},
	} {
		ours.expect(t, c[0], c[1])
	}
	if _, after := heapNow(); after-before > 32<<20 {
		t.Errorf("allocated %d bytes", after-before)
	}
}

func TestMaxMemoryStopsWritesOnly(t *testing.T) {
	for _, fill := range []string{
		"SET k{i} v", "APPEND k {i}", "HSET k {i} v", "SADD k {i}", "ZADD k 1 {i}", "RPUSH k {i}", "DEBUG POPULATE 9999999999",
	} {
		ours := newEmbedded(time.Now)
		ours.expect(t, "CONFIG SET maxmemory 100kb", "+OK")
		for i := 0; !ours.Do(strings.Fields(strings.ReplaceAll(fill, "{i}", strconv.Itoa(i)))...).IsError(); i++ {
			if i > 100<<10 {
				t.Fatalf("%s is never refused", fill)
			}
		}
		if used := ours.Engine.UsedMemory(); used > 150<<10 {
			t.Errorf("%s went on to %d bytes", fill, used)
		}
		ours.expect(t, "SET a 1", "-OOM")
		ours.expect(t, "GET a", "$-1")
		ours.expect(t, "FLUSHDB", "+OK")
		ours.expect(t, "SET a 1", "+OK")
	}
}

func TestMaxMemoryHoldsInsideATransaction(t *testing.T) {
	ours := newEmbedded(time.Now)
	ours.expect(t, "CONFIG SET maxmemory 100kb", "+OK")
	ours.expect(t, "MULTI", "+OK")
	ours.expect(t, "SETRANGE a 200000 x", "+QUEUED")
	ours.expect(t, "SETRANGE b 200000 x", "+QUEUED")
	ours.expect(t, "EXEC", "*2\r\n:200001\r\n-OOM")
	ours.expect(t, "MULTI", "+OK")
	ours.expect(t, "ECHO "+strings.Repeat("x", 200000), "+QUEUED")
	ours.expect(t, "PING", "-OOM")
	ours.expect(t, "EXEC", "-EXECABORT")
}

// A churn runs lines over and over without allocating anything itself. {i} stands for the round.
type churn struct {
	*embedded
	lines [][][]byte
	words [][]byte
	round []byte
	out   reply.Buffer
}

func newChurn(ours *embedded, script string) *churn {
	c := &churn{embedded: ours}
	for line := range strings.SplitSeq(script, ";") {
		c.lines = append(c.lines, argv.Words(strings.Fields(line)...))
	}
	return c
}

func (c *churn) run(round int) {
	c.round = strconv.AppendInt(c.round[:0], int64(round), 10)
	for _, line := range c.lines {
		c.words = append(c.words[:0], line...)
		for i, word := range line {
			if string(word) == "{i}" {
				c.words[i] = c.round
			}
		}
		c.out.Reset()
		if c.Session.Do(c.words, &c.out); c.out.Reader().IsError() {
			panic(fmt.Sprintf("%q: %s", c.words, c.out.Reader()))
		}
	}
}

// newStocked returns an engine with a string, and a collection of each type with n elements.
func newStocked(n int) *embedded {
	ours := newEmbedded(time.Now)
	for _, suffix := range []string{"", "2"} {
		for i := range n {
			name := "m" + strconv.Itoa(i+len(suffix)*n/2)
			ours.Do("HSET", "h"+suffix, name, "1")
			ours.Do("SADD", "s"+suffix, name)
			ours.Do("SADD", "i"+suffix, name[1:])
			ours.Do("ZADD", "z"+suffix, name[1:], name)
			ours.Do("RPUSH", "l"+suffix, name)
		}
	}
	ours.Do("SET", "k", "1")
	return ours
}

func TestMemoryStaysFlatUnderChurn(t *testing.T) {
	long := strings.Repeat("x", 9000)
	for _, script := range []string{
		"SET k {i}", "SET k {i} EX 1000", "SET k " + long + ";SET k 1", "SET {i} v EX 1000;DEL {i}",
		"HSET h {i} v;HDEL h {i}", "SADD s {i};SPOP s", "ZADD z {i} {i};ZPOPMIN z", "RPUSH l {i};LPOP l",
		"LPUSH l {i};LTRIM l 0 1999", "LINSERT l AFTER m9 x;LREM l 1 x", "RPUSH q " + long + ";DEL q",
		"SADD a 1 x;SUNIONSTORE b a;RENAME b a", "WATCH {i};MULTI;INCR k;EXEC", "SELECT 1;SADD a " + long + ";FLUSHDB",
	} {
		const rounds = 15_000
		c := newChurn(newStocked(2000), script)
		var heap [2]int64
		for half := range heap {
			for i := range rounds {
				c.run(100_000 + half*rounds + i)
			}
			heap[half], _ = heapNow()
		}
		if growth := heap[1] - heap[0]; growth > 4*rounds+64<<10 {
			t.Errorf("%.40s: the heap grew by %d bytes", script, growth)
		}
		runtime.KeepAlive(c)
	}
}

// commonCalls leave the keyspace of newStocked about as they found it.
var commonCalls = []string{
	"GET k", "SET k 1", "SET k 1 XX EX 1000;PERSIST k", "INCR k", "INCRBYFLOAT f 0.25", "MSET a 1 b 2;MGET a b;DEL a b",
	"EXISTS k;TYPE k;TTL k;STRLEN k", "APPEND a x;GETRANGE a 0 0;GETDEL a", "SET a 1;RENAME a b", "PING",
	"HSET h f v;HGET h f;HDEL h f", "HINCRBY h m1 1", "HMGET h m1 m2", "HGETALL h", "HKEYS h", "HRANDFIELD h",
	"SADD s x;SISMEMBER s x;SREM s x", "SADD i -5;SISMEMBER i 7;SREM i -5", "SMEMBERS s", "SRANDMEMBER s", "SADD s {i};SPOP s",
	"ZADD z 1.5 x;ZSCORE z x;ZRANK z x;ZREM z x", "ZINCRBY z 0.1 m1", "ZRANGE z 0 9 WITHSCORES", "ZREVRANGE z 0 99",
	"ZRANGEBYSCORE z 2 (8 LIMIT 1 3", "ZCOUNT z -inf 5", "ZADD z -1 x;ZPOPMIN z", "ZLEXCOUNT z - +",
	"RPUSH l x;RPOP l", "LPUSH l 12345;LPOP l", "LMOVE l l LEFT RIGHT", "LRANGE l 0 9", "LINDEX l 5;LSET l 5 m5", "LPOS l m7",
}

func TestCommonCallsDoNotAllocate(t *testing.T) {
	for _, n := range []int{10, 3000} {
		ours := newStocked(n)
		for _, script := range commonCalls {
			c, round := newChurn(ours, script), 0
			if allocations := testing.AllocsPerRun(50, func() { round++; c.run(round) }); allocations > 0 {
				t.Errorf("%s, on %d elements: %v allocations", script, n, allocations)
			}
		}
	}
}

func BenchmarkCommonCalls(b *testing.B) {
	for _, n := range []int{10, 100_000} {
		ours := newStocked(n)
		for _, script := range commonCalls {
			b.Run(fmt.Sprint(n, "/", script), func(b *testing.B) {
				c := newChurn(ours, script)
				for round := 0; b.Loop(); round++ {
					c.run(round)
				}
			})
		}
	}
}
