//go:build !linux

package sysmem

import "math"

func leftByRlimits() uint64 { return math.MaxUint64 }
