package remote

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"
)

// A memory is how full a server is, in bytes.
type memory struct {
	limit, used int64 // a limit of 0 is none
	known       bool
	onDisk      bool // its keys are elsewhere, so their sizes are only the shares of some files
}

func readMemory(info string) memory {
	limit, limitErr := strconv.ParseInt(infoField(info, "maxmemory"), 10, 64)
	used, usedErr := strconv.ParseInt(infoField(info, "used_memory"), 10, 64)
	onDisk := infoField(info, "kvrocks_version") != ""
	return memory{limit: limit, used: used, known: limitErr == nil && usedErr == nil, onDisk: onDisk}
}

// room is how much more fits. A server that has not told may have less than any other.
func (m memory) room() int64 {
	switch {
	case !m.known:
		return math.MinInt64
	case m.limit == 0:
		return math.MaxInt64
	}
	return m.limit - m.used
}

// canHoldNames reports whether so many names may wait in replies. Those count toward a server's
// limit, so a full cache evicts keys to make room for them.
func (m memory) canHoldNames(names int) bool {
	const (
		nameSize  = 128  // generous, since nothing tells it beforehand
		tolerated = 2000 // one part in so many of the limit
	)
	if !m.known || m.limit == 0 {
		return true
	}
	return int64(names)*nameSize <= max(m.room(), 0)+m.limit/tolerated
}

// memories holds the memory of each primary, as last seen by any session of a client.
type memories struct {
	mu     sync.Mutex
	byAddr map[string]memory
}

func (m *memories) note(addr string, server identity) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.byAddr[addr] = server.memory
	if server.replica {
		delete(m.byAddr, addr)
	}
}

// tightest returns the memory with the least room.
func (m *memories) tightest() memory {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.byAddr) == 0 {
		return memory{}
	}
	all := slices.Collect(maps.Values(m.byAddr))
	return slices.MinFunc(all, func(a, b memory) int { return cmp.Compare(a.room(), b.room()) })
}
