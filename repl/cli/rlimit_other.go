//go:build !linux

package cli

import "math"

func leftByRlimits() uint64 { return math.MaxUint64 }
