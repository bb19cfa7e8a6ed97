package reply

import (
	"math"
	"strconv"
)

// AppendDouble appends f as Redis spells it.
func AppendDouble(text []byte, f float64) []byte {
	if math.IsNaN(f) {
		return append(text, "nan"...)
	}
	if math.Signbit(f) {
		text, f = append(text, '-'), -f
	}
	switch {
	case math.IsInf(f, 1):
		return append(text, "inf"...)
	case f == math.Trunc(f) && f <= 1<<62:
		return strconv.AppendInt(text, int64(f), 10)
	}
	significand, exponent := decimal(f)
	var room [20]byte
	return appendDecimal(text, strconv.AppendUint(room[:0], significand, 10), exponent)
}

// appendDecimal lays out the number digits × 10^exponent.
func appendDecimal(text, digits []byte, exponent int) []byte {
	const zeros = "0000000"
	point := len(digits) + exponent
	switch plain := exponent > -7 || -3 < point && point < 5; {
	case exponent > len(zeros) || !plain:
		text = append(text, digits[0])
		if len(digits) > 1 {
			text = append(append(text, '.'), digits[1:]...)
		}
		text = append(text, 'e')
		if point > 0 {
			text = append(text, '+')
		}
		return strconv.AppendInt(text, int64(point-1), 10)
	case exponent >= 0:
		return append(append(text, digits...), zeros[:exponent]...)
	case point <= 0:
		return append(append(append(text, "0."...), zeros[:-point]...), digits...)
	}
	return append(append(append(text, digits[:point]...), '.'), digits[point:]...)
}
