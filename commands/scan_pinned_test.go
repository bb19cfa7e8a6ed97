package commands_test

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/engine/dict"
)

var fullGrid = flag.Bool("full", false, "compare with the servers up to 100,000 elements, which takes minutes")

// A scanPair is the embedded engine beside a real server with the same hash key.
type scanPair struct {
	t     *testing.T
	ours  embeddedServer
	redis pinnedServer
	pages int // compared so far
}

func newScanPair(t *testing.T, model dict.Model) *scanPair {
	t.Helper()
	return pairOf(t, newEmbedded(t, model, redistest.PinnedSeed), newPinned(t, model))
}

func pairOf(t *testing.T, ours embeddedServer, server pinnedServer) *scanPair {
	p := &scanPair{t: t, ours: ours, redis: server}
	t.Cleanup(func() { t.Logf("compared %d pages", p.pages) })
	return p
}

func (p *scanPair) do(format string, values ...any) {
	p.t.Helper()
	line := fmt.Sprintf(format, values...)
	words := expandWords(line)
	if got, want := p.ours.Do(words...), p.redis.Do(words...); string(got) != string(want) || want.IsError() {
		p.t.Fatalf("%s\n got %q\nwant %q", line, got, want)
	}
}

// compare checks lines of pages, or the parts of one.
func (p *scanPair) compare(what string, got, want []string) {
	p.t.Helper()
	if slices.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want))-1 && got[i] == want[i] {
		i++
	}
	p.t.Fatalf("%s, at %d\n got %.300s\nwant %.300s", what, i, got[i], want[i])
}

// compareWalks makes a whole iteration with each count, once the server's table has settled.
func (p *scanPair) compareWalks(line string, counts ...int) {
	p.t.Helper()
	key := scanCall(expandWords(line)).key()
	size := p.redis.settledSize(key)
	for _, count := range counts {
		call := scanCall(append(expandWords(line), "COUNT", strconv.Itoa(count)))
		want := call.walk(p.redis, size > 0)
		p.compare(fmt.Sprintf("%v over %d buckets, and %d here", call, size, p.ours.settledSize(key)), call.walk(p.ours, size > 0), want)
		p.pages += len(want)
	}
}

func TestEveryPageMatchesTheServer(t *testing.T) { forEachModel(t, testEveryPage) }

func testEveryPage(t *testing.T, model dict.Model) {
	sizes, counts := []int{10, 129, 600}, []int{1, 10, 1000}
	if *fullGrid {
		sizes = []int{10, 16, 100, 128, 129, 512, 513, 1000, 1024, 4097, 10_000, 65_536, 100_000}
		counts = []int{1, 2, 3, 7, 10, 50, 100, 999, 1000}
	}
	p := newScanPair(t, model)
	for _, n := range sizes {
		p.do("FLUSHALL")
		p.do("MSET 5..%d key:# #", n)
		p.do("HSET hash 1..%d field:# #", n)
		p.do("SADD set 1..%d member:#", n)
		p.do("SADD integers 1..%d #7", n)
		p.do("ZADD zset 1..%d #.1 member:#", n)
		for _, line := range []string{
			"SCAN 0", "SCAN 0 MATCH *:1*", "SCAN 0 TYPE set", "SCAN 0 MATCH *[05t] TYPE string",
			"HSCAN hash 0", "HSCAN hash 0 NOVALUES", "HSCAN hash 0 MATCH *7",
			"SSCAN set 0", "SSCAN set 0 MATCH *:?", "SSCAN integers 0", "SSCAN integers 0 MATCH 1*",
			"ZSCAN zset 0", "ZSCAN zset 0 MATCH *[^0-4]",
		} {
			p.compareWalks(line, counts...)
		}
	}
}

// This server has nothing preloaded: it is started as a user would start it.
func TestTheKeyspaceMatchesValkeyWithAHashSeed(t *testing.T) {
	server := redistest.StartProgram(t, "valkey-server", "--hash-seed", "any text", "--hz", "500")
	p := pairOf(t, newEmbedded(t, dict.Valkey, "valkey:any text"), pinnedServer{server.Dial(t), dict.Valkey})
	largest := 1000
	if *fullGrid {
		largest = 100_000
	}
	// The sizes are each of the first few, and those on both sides of every resize.
	sizes := []int{1, 2, 3, 4, 5, largest}
	for room := 7; room < largest; room *= 2 {
		sizes = append(sizes, room*13/100, room*13/100+1, room-1, room, room+1)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes) // starts with 0
	for i := 1; i < len(sizes); i++ {
		p.do("MSET %d..%d key:# #", sizes[i-1]+1, sizes[i])
		p.compareWalks("SCAN 0", 1, 10, 100)
	}
	for i := len(sizes) - 1; i > 0; i-- {
		p.do("DEL %d..%d key:#", sizes[i-1]+1, sizes[i])
		p.compareWalks("SCAN 0", 1, 10, 100)
	}
}

// Redis moves a collection's buckets only when an element is looked up, so SSCAN sees a resize stand still.
func TestPagesMatchRedisDuringAResize(t *testing.T) {
	t.Run("growing", func(t *testing.T) {
		p := newPausedPair(t)
		p.do("SADD set %s", p.nameInBucketZero("new"))
		p.ours.Engine.StepRehash(1) // Redis has made the first step already.
		p.compareWhileStepping()
	})
	t.Run("shrinking", func(t *testing.T) {
		p := newPausedPair(t)
		p.do("SREM set 33..256 m#")
		p.compareWhileStepping()
	})
}

// newPausedPair has a set of 256 members in 256 buckets.
func newPausedPair(t *testing.T) *scanPair {
	t.Helper()
	p := newScanPair(t, dict.Redis)
	p.do("SADD set 1..256 m#")
	p.redis.settledSize("set")
	p.ours.Engine.PauseRehash()
	return p
}

// compareWhileStepping tries every cursor, so also those that point into the middle of a bucket of the smaller array.
func (p *scanPair) compareWhileStepping() {
	for range 3 {
		if !strings.Contains(p.redis.tableStats("set"), "rehashing target") {
			p.t.Fatal("Redis is not in the middle of a resize")
		}
		for cursor := range 512 {
			call := scanCall{"SSCAN", "set", strconv.Itoa(cursor), "COUNT", strconv.Itoa(1 + cursor%3)}
			p.compare(fmt.Sprint(call), call.page(p.ours, true), call.page(p.redis, true))
			p.pages++
		}
		for range 10 {
			p.ours.Engine.StepRehash(1)
			// Redis gives up a step after ten empty buckets.
			for before := p.redis.tableStats("set"); p.redis.tableStats("set") == before; {
				p.redis.Do("SISMEMBER", "set", p.nameInBucketZero("absent"))
			}
		}
	}
}

// nameInBucketZero returns a name that makes Redis move buckets in order, as we do. For another
// name, it would move that name's own bucket.
func (p *scanPair) nameInBucketZero(name string) string {
	for seed := p.ours.Engine.Seed(); seed.Sum([]byte(name))%512 != 0; {
		name += "!"
	}
	return name
}
