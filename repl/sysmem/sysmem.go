// Package sysmem finds how much memory this process can really have.
package sysmem

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"scansh/engine"
)

// DefaultMaxMemory returns the engine's limit where the user sets none: at most a third of what the
// process can have. The rest is for a reply as large as the data, a rewind, and garbage.
var DefaultMaxMemory = sync.OnceValue(func() int64 {
	const step = 1 << 20 // never less, since 0 would mean no limit
	return min(max(available()/3/step, 1)*step, engine.DefaultMaxMemory)
})

// available returns the least of the machine's memory, the cgroup's limit, and what the rlimits leave.
func available() int64 {
	least := min(math.MaxInt, leftByRlimits())
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
}
