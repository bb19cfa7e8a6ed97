package connected_test

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"scansh/commands/redistest"
)

const mockKeys = 6000

// A mockTable is walked as Redis walks its own. Each element is a bucket.
type mockTable [][]string

func mockShards(n int) []mockTable {
	shards := make([]mockTable, n)
	for i := range shards {
		shards[i] = make(mockTable, 1<<bits.Len(uint(mockKeys/n)))
	}
	for i := range mockKeys {
		name := fmt.Sprint("key:", i)
		hash, table := sha256.Sum256([]byte(name)), shards[i%n]
		bucket := (int(hash[0])<<8 | int(hash[1])) % len(table)
		table[bucket] = append(table[bucket], name)
	}
	return shards
}

func (t mockTable) scan(cursor uint64, count int) (next uint64, names []string) {
	mask := uint64(len(t) - 1)
	for {
		names = append(names, t[cursor&mask]...)
		cursor = bits.Reverse64(bits.Reverse64(cursor|^mask) + 1)
		if cursor == 0 || len(names) >= count {
			return cursor, names
		}
	}
}

// A design answers SCAN in wire form, or with "" for a cursor that it does not know.
type design func(cursor string, count int) string

// sharded is a proxy that packs a shard and that shard's cursor into one number.
func sharded(n uint64, pack func(shard, inner uint64) uint64, unpack func(uint64) (shard, inner uint64)) design {
	shards := mockShards(int(n))
	return func(cursor string, count int) string {
		number, _ := strconv.ParseUint(cursor, 10, 64)
		shard, inner := unpack(number)
		if shard >= n {
			return ""
		}
		inner, names := shards[shard].scan(inner, count)
		if inner == 0 {
			shard = (shard + 1) % n
		}
		return redistest.Page(fmt.Sprint(pack(shard, inner)), names...)
	}
}

func shardBelow(n, radix uint64) design {
	return sharded(n, func(shard, inner uint64) uint64 { return inner*radix + shard }, func(c uint64) (_, _ uint64) { return c % radix, c / radix })
}

func shardAbove(n, shift uint64) design {
	return sharded(n, func(shard, inner uint64) uint64 { return shard<<shift | inner }, func(c uint64) (_, _ uint64) { return c >> shift, c % (1 << shift) })
}

// byHandle knows only the cursors that it has given out. name makes one up from its serial number,
// the offset that it stands for, and the cursor that Redis would give.
func byHandle(name func(serial, offset int, inner uint64) string) design {
	type place struct {
		offset int
		inner  uint64
	}
	table, places := mockShards(1)[0], map[string]place{"0": {}}
	return func(cursor string, count int) string {
		at, ok := places[cursor]
		if !ok {
			return ""
		}
		inner, names := table.scan(at.inner, count)
		if inner == 0 {
			return redistest.Page("0", names...)
		}
		next := name(len(places), at.offset+len(names), inner)
		places[next] = place{at.offset + len(names), inner}
		return redistest.Page(next, names...)
	}
}

func byOffset() design {
	names := slices.Concat(mockShards(1)[0]...)
	return func(cursor string, count int) string {
		from, _ := strconv.Atoi(cursor)
		if from >= len(names) {
			return ""
		}
		to := min(from+count, len(names))
		return redistest.Page(fmt.Sprint(to%len(names)), names[from:to]...)
	}
}

var designs = map[string]func() design{
	"Redis's own":              func() design { return shardBelow(1, 1) },
	"2 shards in 10 low bits":  func() design { return shardBelow(2, 1024) },
	"3 shards in 10 low bits":  func() design { return shardBelow(3, 1024) },
	"3 shards in 2 low bits":   func() design { return shardBelow(3, 4) },
	"4 shards in 2 low bits":   func() design { return shardBelow(4, 4) },
	"3 shards as a remainder":  func() design { return shardBelow(3, 3) },
	"2 shards from bit 48":     func() design { return shardAbove(2, 48) },
	"3 shards from bit 16":     func() design { return shardAbove(3, 16) },
	"2 shards above the table": func() design { return shardAbove(2, 12) },
	"an offset":                byOffset,
	"a serial handle":          func() design { return byHandle(func(n, _ int, _ uint64) string { return fmt.Sprint(n) }) },
	"a handle like Redis's":    func() design { return byHandle(func(_, _ int, c uint64) string { return fmt.Sprint(c) }) },
	"above 2^63":               func() design { return byHandle(func(_, _ int, c uint64) string { return fmt.Sprint(c | 1<<63) }) },
	"a word":                   func() design { return byHandle(func(_, at int, _ uint64) string { return fmt.Sprint("at", at) }) },
}

// distantMock claims to be Redis 8.8. unknown is its reply to a cursor that the design does not know,
// or "" to take that for 0.
func distantMock(t *testing.T, scan design, unknown string) (port string) {
	const info = "redis_version:8.8.0\r\nredis_mode:standalone\r\nrun_id:1\r\nrole:master\r\n"
	var turn sync.Mutex
	port = redistest.Mock(t, func() func([]string) string {
		return func(words []string) string {
			turn.Lock()
			defer turn.Unlock()
			switch words[0] {
			case "INFO":
				return fmt.Sprintf("$%d\r\n%s\r\n", len(info), info)
			case "SCAN":
				count, _ := strconv.Atoi(words[3])
				if page := scan(words[1], count); page != "" {
					return page
				}
				if unknown == "" {
					return scan("0", count)
				}
				return unknown
			}
			return "-ERR unknown command\r\n"
		}
	})
	return redistest.Distant(t, "tcp", "127.0.0.1:"+port, 2*time.Millisecond)
}

type estimate struct {
	Estimate, Low, High int
	Sample              float64
}

func TestNoDesignOfCursorLosesOrRepeatsAKey(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup // The runs mostly wait, so more go at once than t.Parallel would allow.
	defer all.Wait()
	for name, newDesign := range designs {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				for _, unknown := range []string{"-ERR invalid cursor\r\n", redistest.Page("0"), ""} {
					checkDesign(t, distantMock(t, newDesign(), unknown), unknown)
				}
			})
		})
	}
}

func checkDesign(t *testing.T, port, unknown string) {
	printed := run(t, "", "-p", port, "--scan", "--count", "64", "--cursors", "8").want(t, 0).stdout
	if lines, names := strings.Count(printed, "\n"), len(distinct(printed)); lines != mockKeys || names != mockKeys {
		t.Errorf("with %q for an unknown cursor, --scan printed %d names on %d lines", unknown, names, lines)
	}
	// A sound sample of a half is within 1.3% two times in three. A lost shard is a third or more.
	got := jsonLines[estimate](t, ":count --sample 50% *", "-p", port)[0]
	if got.Sample == 1 && got.Estimate != mockKeys || got.Estimate < mockKeys*9/10 || got.Estimate > mockKeys*11/10 {
		t.Errorf("with %q for an unknown cursor, the estimate is %+v", unknown, got)
	}
}

func TestOneCursorMakesNoneUp(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--cursors", "1"}, {"--cursors", "8", "-i", "0.0001"}} {
		scan := designs["a handle like Redis's"]()
		port := distantMock(t, func(cursor string, count int) string {
			page := scan(cursor, count)
			if page == "" {
				t.Errorf("%v made up the cursor %s", flags, cursor)
			}
			return page
		}, "")
		run(t, "", append(flags, "-p", port, "--scan", "--count", "64")...).want(t, 0)
	}
}

func TestStatsFromASample(t *testing.T) {
	t.Parallel()
	var script strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&script, "SET user:%d x EX 1000\nHSET {cart}:%d tea 1\n", i, i)
	}
	onEveryKind(t, script.String(), func(t *testing.T, flags ...string) {
		both := jsonLines[struct {
			prefix
			estimate
		}](t, ":stats\n:stats --sample 25%", flags...)
		exact, rough := both[0], both[1]
		isNear := func(got, want int) bool { return got >= want*9/10 && got <= want*11/10 } // 8 standard deviations
		if rough.Sample != 0.25 || rough.Keys != rough.Estimate || rough.Low >= rough.High || len(rough.Prefixes) != 2 ||
			!isNear(rough.Keys, 40_000) || !isNear(rough.NoTTL, 20_000) || !isNear(rough.Bytes, exact.Bytes) || !isNear(rough.Prefixes[0].Keys, 20_000) {
			t.Errorf("got %+v", rough)
		}
	})
}

func TestASampleThatCannotBeHadIsAnExactCount(t *testing.T) {
	t.Parallel()
	run(t, "MSET a 1 b 2\n:count --sample 1% *\n").want(t, 0, "too few keys", "exactly 2 keys")
	run(t, "SADD s a b c\n:count --sample 1% --in s *\n", "--json").want(t, 0, "only keys are sampled", `{"estimate":3,"low":3,"high":3,"sample":1}`)
	run(t, ":count --sample 1% *\n", "-p", distantMock(t, byOffset(), "")).want(t, 0, "do not count as Redis's do", "exactly 6,000 keys")
	for _, share := range []string{"1", "0%", "101%", "NaN%"} {
		run(t, ":count --sample "+share+" *\n").want(t, 1, "such as 1%")
	}
}
