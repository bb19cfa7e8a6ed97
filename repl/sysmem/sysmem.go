// Package sysmem finds how much memory this process can really have.
package sysmem

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Cap returns the least of the machine's memory, the cgroup's limit, and what the rlimits leave.
// It is math.MaxInt if none is known.
func Cap() int64 {
	least := min(math.MaxInt, leftByRlimits())
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
}
