package cli

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// leftByRlimits returns how much more the process may map. Go's runtime takes much of a limit on the
// address space before the program starts.
func leftByRlimits() uint64 {
	const sizeField, dataField = 0, 5 // of /proc/self/statm
	// The heap and each new thread take address space in steps of 64 MiB, used or not, so only half counts.
	return min(left(unix.RLIMIT_AS, sizeField)/2, left(unix.RLIMIT_DATA, dataField))
}

func left(resource, statmField int) uint64 {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil || limit.Cur == unix.RLIM_INFINITY {
		return math.MaxUint64
	}
	// Without /proc, nothing is known to be mapped.
	var pages [6]uint64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &pages[0], &pages[1], &pages[2], &pages[3], &pages[4], &pages[5])
	return limit.Cur - min(limit.Cur, pages[statmField]*uint64(os.Getpagesize()))
}
