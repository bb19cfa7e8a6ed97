package benchmark

import (
	"fmt"
	"strconv"
	"strings"
)

// familyRows are the rows for bitmaps, HyperLogLogs, places, streams and fields that expire. A row
// that reads begins with the writes that it needs. Replies under --pipe are kept short, because
// redis-cli falls far behind on long ones, and the row would time only that.
func familyRows() []row {
	n := *keys
	piped := func(name string, stdin, probe input) row {
		return row{name: "family-" + name, speed: 3, stdin: stdin, args: []string{"--pipe"}, probe: probe}
	}
	withMemory := func(r row) row {
		r.memory = 1
		return r
	}
	return []row{
		piped("setbit", setBits(n), lines("BITCOUNT day:0", "BITCOUNT day:1")),
		piped("bitop", then(setBits(n/100), combineBits(n/1000)), lines("BITCOUNT result", "BITPOS result 1")),
		piped("pfadd-sparse", visits(n, max(1, n/500), false), lines("PFCOUNT page:0")),
		piped("pfadd-dense", visits(n, 10, false), lines("PFCOUNT page:0")),
		piped("pfcount", visits(n/5, 10, true), lines("PFCOUNT page:0")),
		piped("pfmerge", then(visits(n/10, 10, false), mergeVisits(n/100)), lines("PFCOUNT all")),
		withMemory(piped("geoadd", places(n), lines("ZCARD places", "GEOHASH places "+name("place", 0)))),
		piped("geodist", then(places(n/10), distances(n, n/10)), distances(100, n/10)),
		piped("geosearch", then(places(n/10), searches(n/50)), searches(100)),
		withMemory(piped("xadd", entries(n), entryRanges(100, n))),
		piped("xadd-capped", entries(n, "MAXLEN", "~", "1000"), lines("XREVRANGE events + - COUNT 100")),
		{name: "family-xrange", speed: 3, load: entries(n / 5), args: []string{"XRANGE", "events", "-", "+"}},
		withMemory(piped("hexpire-small", expiringFields(n/2, max(1, n/20)), lines("DBSIZE", "HGETALL "+name("user", 0)))),
		withMemory(piped("hexpire-large", expiringFields(n/2, 1), lines("HLEN "+name("user", 0)))),
	}
}

func then(first, second input) input {
	return func(s *script) {
		first(s)
		second(s)
	}
}

func lines(texts ...string) input {
	return func(s *script) {
		for _, text := range texts {
			s.command(strings.Fields(text)...)
		}
	}
}

// setBits sets n bits in seven strings of 1 MiB.
func setBits(n int) input {
	return func(s *script) {
		for i := range n {
			s.command("SETBIT", fmt.Sprint("day:", i%7), strconv.Itoa(s.IntN(8<<20)), "1")
		}
	}
}

// combineBits combines two of those strings and reads the result, n times.
func combineBits(n int) input {
	return func(s *script) {
		for i := range n {
			s.command("BITOP", []string{"AND", "OR", "XOR"}[i%3], "result", fmt.Sprint("day:", i%7), fmt.Sprint("day:", (i+1)%7))
			s.command("BITCOUNT", "result")
			s.command("BITPOS", "result", "1")
		}
	}
}

// visits adds n elements to so many HyperLogLogs.
func visits(n, pages int, countEach bool) input {
	return func(s *script) {
		for i := range n {
			page := fmt.Sprint("page:", s.IntN(pages))
			s.command("PFADD", page, name("user", i))
			if countEach {
				s.command("PFCOUNT", page)
			}
		}
	}
}

func mergeVisits(n int) input {
	return func(s *script) {
		page := func() string { return fmt.Sprint("page:", s.IntN(10)) }
		for range n {
			s.command("PFMERGE", "all", page(), page())
			s.command("PFCOUNT", page(), page())
		}
	}
}

// point returns a longitude and a latitude in a region of about 700 km by 1,100 km.
func (s *script) point() (longitude, latitude string) {
	return fmt.Sprintf("%.6f", 5+10*s.Float64()), fmt.Sprintf("%.6f", 45+10*s.Float64())
}

func places(n int) input {
	return func(s *script) {
		for i := range n {
			longitude, latitude := s.point()
			s.command("GEOADD", "places", longitude, latitude, name("place", i))
		}
	}
}

func distances(n, outOf int) input {
	return func(s *script) {
		for range n {
			s.command("GEODIST", "places", name("place", s.IntN(outOf)), name("place", s.IntN(outOf)), "km")
		}
	}
}

// searches takes turns between the nearest places in a circle and those in a box.
func searches(n int) input {
	return func(s *script) {
		for i := range n {
			longitude, latitude := s.point()
			size := strconv.Itoa(1 + s.IntN(30))
			area := []string{"BYRADIUS", size, "km", "COUNT", "3", "WITHDIST"}
			if i%2 == 1 {
				area = []string{"BYBOX", size, size, "km", "COUNT", "3"}
			}
			s.command(append([]string{"GEOSEARCH", "places", "FROMLONLAT", longitude, latitude}, area...)...)
		}
	}
}

func entries(n int, options ...string) input {
	return func(s *script) {
		for i := range n {
			words := append([]string{"XADD", "events"}, options...)
			s.command(append(words, fmt.Sprint(i+1, "-0"), "user", name("user", s.IntN(n)), "amount", strconv.Itoa(s.IntN(1000)))...)
		}
	}
}

func entryRanges(n, outOf int) input {
	return func(s *script) {
		for range n {
			s.command("XRANGE", "events", strconv.Itoa(s.IntN(outOf)), "+", "COUNT", "10")
		}
	}
}

// expiringFields spreads n fields over so many hashes, and gives each a time to live.
func expiringFields(n, hashes int) input {
	return func(s *script) {
		for i := range n {
			key, field := name("user", i%hashes), name("field", i)
			s.command("HSET", key, field, value(i))
			s.command("HEXPIRE", key, strconv.Itoa(3600+s.IntN(3600)), "FIELDS", "1", field)
		}
	}
}
