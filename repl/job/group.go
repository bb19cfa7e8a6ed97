package job

import "time"

// A group is items that are dealt with together, in memory that the next group reuses.
type group struct {
	names    []byte
	items    []item
	pointers []*item
	since    time.Time // when the first was added
}

const (
	// largestGroup keeps a distant server busy: at 20 ms a round trip, it is 800,000 keys a second.
	largestGroup = 16_384
	groupBytes   = 4 << 20
	groupWait    = 200 * time.Millisecond // so that a slow scan shows results as it goes
)

func (g *group) add(name []byte) {
	if len(g.items) == 0 {
		g.names, g.since = g.names[:0], time.Now()
	}
	start := len(g.names)
	g.names = append(g.names, name...)
	g.items = append(g.items, item{name: g.names[start:len(g.names):len(g.names)]})
}

func (g *group) isFull() bool {
	return len(g.items) == largestGroup || len(g.items) > 0 && len(g.names) > groupBytes
}

func (g *group) isStale() bool { return len(g.items) > 0 && time.Since(g.since) > groupWait }

// take empties the group. The items are valid until the next add.
func (g *group) take() []*item {
	g.pointers = g.pointers[:0]
	for i := range g.items {
		g.pointers = append(g.pointers, &g.items[i])
	}
	g.items = g.items[:0]
	return g.pointers
}
