package conformance

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/commands"
	"scansh/commands/redistest"
)

// This file tests the families that lay a meaning over another type: geo over sorted sets, and
// bitmaps and HyperLogLogs over strings.
const overlays = "geo bitmaps hyperloglog"

// overlayWord is fill for these families. Each has keys of its own, which other commands would soon
// spoil, and now and then takes a key of any kind.
func (g *generator) overlayWord(placeholder string) (word string, ok bool) {
	if !isOneOf(g.command.Group, overlays) {
		return "", false
	}
	switch placeholder {
	case "key", "source", "destination":
		if g.oneIn(10) {
			return g.key(), true
		}
		if g.command.Group == "bitmaps" && g.oneIn(20) { // Setting bits corrupts a HyperLogLog in every way.
			return "hyperloglog1", true
		}
		return g.command.Group + g.between(1, 3), true
	case "element":
		return g.oneOf(g.text(), g.between(0, 99), "visitor:"+g.between(0, 1e9)), true
	case "offset", "start", "end":
		small := g.between(0, 200)
		if placeholder != "offset" {
			small = g.between(-200, 200)
		}
		return g.oneOf(small, small, g.between(0, 30), g.integer()), true
	case "longitude":
		return g.coordinate(180), true
	case "latitude":
		return g.coordinate(85.05112878), true
	case "radius", "width", "height":
		return g.oneOf(fmt.Sprint(math.Pow(10, 7*g.Float64())), g.between(0, 30000), g.between(0, 900), g.float()), true
	}
	return "", false
}

// coordinate favours a few crowded spots: one ordinary, one where the cells of every level meet, and the map's edges.
func (g *generator) coordinate(limit float64) string {
	switch n := g.IntN(40); {
	case n == 0 && (g.climate != bulky || g.oneIn(100)):
		return g.oneOf(g.float(), fmt.Sprint(limit), fmt.Sprint(-limit), fmt.Sprint(limit+1e-8))
	case n < 10:
		return fmt.Sprint(limit * (2*g.Float64() - 1))
	case n < 16:
		return g.oneOf("", "-") + fmt.Sprint(limit-3*g.Float64())
	case n < 22:
		return fmt.Sprint(g.NormFloat64())
	}
	return fmt.Sprintf("%.6f", 47+g.NormFloat64()/2)
}

// tameOverlay is tame for these families.
func (d *duel) tameOverlay(name string, words []string) bool {
	has := func(options string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return isOneOf(strings.ToUpper(word), options) })
	}
	switch {
	case name == "SETBIT" && len(words) > 2:
		offset, _ := strconv.ParseInt(words[2], 10, 64)
		return offset < 1e6 || offset >= 1<<32
	case !isOneOf(name, "GEOSEARCH GEOSEARCHSTORE") || len(words) < 3:
		return true
	case has("STOREDIST"): // Its last digit depends on the C library; a test of its own allows for that.
		return false
	case !has("ASC DESC COUNT"):
		return true
	case name == "GEOSEARCH":
		return !d.queuing && d.isScattered(words[1])
	}
	return !d.queuing && d.isScattered(words[2])
}

// isScattered reports whether a key's places are unlikely to tie for distance. Redis leaves the order of a tie open.
func (d *duel) isScattered(key string) bool {
	stored := redistest.Strings(d.redis.Do("ZRANGE", key, "0", "-1", "WITHSCORES"))
	for i := 3; i < len(stored); i += 2 {
		before, _ := strconv.ParseFloat(stored[i-2], 64)
		score, _ := strconv.ParseFloat(stored[i], 64)
		if score < before+100 {
			return false
		}
	}
	return true
}

// overlayRound runs commands of these families, and few others. It compares the stored bytes as it goes.
func (d *duel) overlayRound(protocol int, c climate, length int) {
	whole := d.table
	d.table = slices.DeleteFunc(slices.Clone(whole), func(c *commands.Command) bool { return !isOneOf(c.Group, overlays) })
	d.table = append(d.table, commands.Lookup([]byte("GEOADD")), commands.Lookup([]byte("GEOSEARCH")))
	d.startRound(protocol, c)
	for range length {
		d.step()
		if !d.recording && d.oneIn(4) {
			d.compareKey(d.oneOf(strings.Fields(overlays)...) + d.between(1, 3))
		}
	}
	d.endRound()
	d.table = whole
}

// overlayRecording returns exchanges with Redis that are worth keeping.
func (d *duel) overlayRecording() (all []exchange) {
	for protocol := 2; protocol <= 3; protocol++ {
		d.overlayRound(protocol, climate(protocol%2), 450)
		all = append(all, d.log...)
	}
	d.log = nil
	for i := range 5 { // The fourth makes it dense.
		d.addVisitors("many", 500*i, 500)
		d.do("STRLEN", "many")
		d.do("BITCOUNT", "many")
		d.do("PFCOUNT", "many")
	}
	d.addVisitors("few", 2490, 20)
	d.do("PFCOUNT", "few", "many")
	d.do("PFMERGE", "few", "many")
	d.do("BITCOUNT", "few")
	d.do("PFCOUNT", "few")
	d.do("GEOADD", "cities", "13.4", "52.5", "Berlin", "14.4", "50.1", "Prague", "-70.7", "-33.4", "Santiago")
	d.do("GEOSEARCHSTORE", "far", "cities", "FROMLONLAT", "13.7", "51", "BYRADIUS", "20000", "KM", "STOREDIST")
	d.do("ZRANGE", "far", "0", "-1", "WITHSCORES")
	return append(all, d.log...)
}

func (d *duel) addVisitors(key string, first, n int) {
	words := []string{"PFADD", key}
	for i := range n {
		words = append(words, strconv.Itoa(first+i))
	}
	d.do(words...)
}

func TestOverlaysMatchRedis(t *testing.T) {
	const roundLength = 500
	d := newDuel(t, *seed)
	for round := range *commandCount / 5 / roundLength {
		d.overlayRound(2+round%2, climate(round)%climates, roundLength)
	}
	t.Logf("calls that succeeded: %v", d.succeeded)
}

// The bytes being equal, each side can load the other's value.
func TestAHyperLogLogHasRedissBytesAndCounts(t *testing.T) {
	d := newDuel(t, *seed)
	for total, n := 0, 1; total < *commandCount*5; total, n = total+n, 1+total/20 {
		key := d.oneOf("a", "a", "a", "b")
		d.addVisitors(key, total, n)
		d.do("GET", key)
		d.do("PFCOUNT", key)
		d.do("PFCOUNT", "a", "b")
		d.do("PFMERGE", "merged", d.oneOf("a", "b"))
		d.do("GET", "merged")
		d.redis.Do("SET", "loaded", string(d.ours.Do("GET", "merged").Peek().Text))
		d.check([]string{"PFCOUNT", "loaded"}, d.ours.Do("PFCOUNT", "merged"), d.redis.Do("PFCOUNT", "loaded"))
		d.do("DEL", "merged")
		d.log = nil
	}
}

// Real elements would take days to give such ranks, so the registers are set directly.
func TestHyperLogLogsWithHighRanksMatchRedis(t *testing.T) {
	d := newDuel(t, *seed)
	const header = "HYLL\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
	for lowest := range 52 {
		value := []byte(header)
		for range 1 << 12 {
			group := 0
			for range 4 {
				group = group<<6 | min(51, lowest+d.IntN(12))
			}
			value = append(value, byte(group), byte(group>>8), byte(group>>16))
		}
		d.do("SET", "k", string(value))
		d.do("PFCOUNT", "k", "k")
	}
}

func TestLongBitmapsMatchRedis(t *testing.T) {
	d := newDuel(t, *seed)
	for range *commandCount / 300 {
		for _, key := range []string{"a", "b", "c"} {
			stretch := strings.Repeat(d.oneOf("\x00", "\xff"), d.IntN(600))
			d.do("SET", key, stretch+d.text()+stretch+strings.Repeat(d.text(), d.IntN(9)))
		}
		d.do("BITOP", d.oneOf("AND", "OR", "XOR", "DIFF", "DIFF1", "ANDOR", "ONE"), "result", "a", "b", "c")
		d.do("GET", "result")
		for _, key := range []string{"a", "b", "result"} {
			d.do("BITPOS", key, d.oneOf("0", "1"))
			d.do("BITPOS", key, d.oneOf("0", "1"), d.between(0, 999), d.between(-3000, 5000), "BIT")
			d.do("BITCOUNT", key, d.between(0, 999), d.between(-3000, 5000), "BIT")
		}
	}
}

// BITOP writes over its destination a stretch at a time, so these strings span several stretches.
func TestBitopOntoAnyKeyMatchesRedis(t *testing.T) {
	d := newDuel(t, *seed)
	key := func() string { return d.oneOf("a", "b", "c", "d") }
	for range *commandCount / 100 {
		d.do("SET", key(), strings.Repeat(d.text()+"x", d.IntN(900)), "EX", "1000")
		d.do("SETRANGE", key(), d.between(0, 20000), d.text())
		d.do("RPUSH", "list", "x")
		op, target := d.oneOf("AND", "OR", "XOR", "NOT", "DIFF", "DIFF1", "ANDOR", "ONE"), d.oneOf(key(), key(), "list")
		d.do([]string{"BITOP", op, target, key(), key(), key()}[:4+d.IntN(3)]...)
		d.compareKey(target)
		d.do("DEL", "list", key())
	}
}

func TestAHyperLogLogKeepsItsDeadline(t *testing.T) {
	d := newDuel(t, *seed)
	d.do("PFADD", "k")
	d.do("EXPIRE", "k", "1000")
	for i := range 30 {
		d.addVisitors("k", 100*i, 100)
		d.compareKey("k")
	}
}

func TestOverlaysBreakAWatchAsInRedis(t *testing.T) {
	d := newDuel(t, *seed)
	for line := range strings.SplitSeq("PFCOUNT k,PFADD k,PFADD k,PFCOUNT k k,PFCOUNT k,PFCOUNT k,PFADD k a,PFADD k a,PFMERGE k,"+
		"DEL k,SETBIT k 9 0,SETBIT k 9 0,SETBIT k 9 1,SET k 1,SETBIT k 0 0,BITOP NOT k none,BITOP NOT k none,"+
		"GEOADD k XX 1 1 a,GEOADD k 1 1 a,GEOADD k 1 1 a", ",") {
		d.do("WATCH", "k")
		d.do(strings.Fields(line)...)
		d.do("MULTI")
		d.do("EXEC")
		d.compareKey("k")
	}
}

func TestSearchesAmongManyPlacesMatchRedis(t *testing.T) {
	d := newDuel(t, *seed)
	degrees := func(limit float64) string { return fmt.Sprintf("%.5f", (2*d.Float64()-1)*limit) }
	for i := range 2000 {
		d.do("GEOADD", "k", degrees(180), degrees(85), fmt.Sprint("place:", i))
	}
	for range *commandCount / 100 {
		area := []string{"BYRADIUS", d.between(1, 6000), "KM"}
		if d.IntN(2) == 0 {
			area = []string{"BYBOX", d.between(1, 12000), d.between(1, 12000), "KM"}
		}
		search := append([]string{"GEOSEARCH", "k", "FROMLONLAT", degrees(180), degrees(85)}, area...)
		d.do(search...)
		d.do(append(search, d.oneOf("ASC", "DESC"), "COUNT", d.between(1, 30), "WITHDIST")...)
	}
}

// The C library's sine is not always the nearest float64, so a few distances differ in their last digits.
func TestStoredDistancesAreRediss(t *testing.T) {
	d := newDuel(t, *seed)
	d.climate = bulky
	compared, different := 0, 0
	for range *commandCount / 1000 {
		d.do("DEL", "places")
		for i := range 100 {
			d.do("GEOADD", "places", d.coordinate(180), d.coordinate(85), strconv.Itoa(i))
		}
		d.do("GEOSEARCHSTORE", "distances", "places", "FROMMEMBER", "0", "BYRADIUS", "19000", "KM", "STOREDIST")
		for _, name := range redistest.Strings(d.redis.Do("ZRANGE", "distances", "0", "-1")) {
			got, _ := strconv.ParseFloat(string(d.ours.Do("ZSCORE", "distances", name).Peek().Text), 64)
			want, _ := strconv.ParseFloat(d.redis.Text("ZSCORE", "distances", name), 64)
			if math.Abs(got-want) > want*1e-14 {
				t.Fatalf("got %v, and Redis %v", got, want)
			}
			compared++
			if got != want {
				different++
			}
		}
	}
	t.Logf("%d of %d distances differ", different, compared)
	if different*50 > compared {
		t.Error("that is too many")
	}
}
