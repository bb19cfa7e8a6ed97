package reply

import (
	"math"
	"strconv"
)

// AppendDouble appends f in its shortest form, with infinities spelled as Redis spells them.
func AppendDouble(text []byte, f float64) []byte {
	switch {
	case math.IsInf(f, 1):
		return append(text, "inf"...)
	case math.IsInf(f, -1):
		return append(text, "-inf"...)
	case f != 0 && f == math.Trunc(f) && math.Abs(f) <= 1<<62:
		return strconv.AppendInt(text, int64(f), 10)
	}
	return strconv.AppendFloat(text, f, 'g', -1, 64)
}
