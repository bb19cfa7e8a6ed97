package cli

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"scansh/engine"
)

// defaultMaxMemory returns the engine's limit where the user sets none: at most a third of what the
// process can have. The rest is for a large reply, a rewind, and garbage.
func defaultMaxMemory() int64 {
	const least = mebibyte // since 0 would mean no limit
	return min(max(part(3), least), engine.DefaultMaxMemory)
}

// ReplyLimit returns the most that one reply may take: an eighth of what the process can have. That
// leaves room beside a full engine for the copies that growing and printing make.
func ReplyLimit() int {
	const least = 17 * mebibyte // for the value of 16 MiB that is always allowed
	return int(max(part(8), least))
}

const mebibyte = 1 << 20

// part returns an nth of what the process can have, in whole mebibytes.
func part(n int64) int64 { return available() / n / mebibyte * mebibyte }

// available returns the least of the machine's memory, the cgroup's limit, and what the rlimits leave.
var available = sync.OnceValue(func() int64 {
	least := min(math.MaxInt, leftByRlimits())
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
})
