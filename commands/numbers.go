package commands

import (
	"bytes"
	"math"
	"strconv"

	"scansh/engine"
)

func integer(word []byte) int64 { return integerOr(word, errNotInteger) }

func integerOr(word []byte, complaint failure) int64 {
	n, ok := engine.ParseInt(word)
	if !ok {
		fail(complaint)
	}
	return n
}

func integerBetween(word []byte, least, most int64) int64 {
	n := integer(word)
	if n < least || n > most {
		failf("ERR value is out of range, value must between %d and %d", least, most)
	}
	return n
}

// atLeast reads an integer, with one complaint for a word that is none and for one that is too small.
func atLeast(least int64, word []byte, complaint failure) int64 {
	n := integerOr(word, complaint)
	if n < least {
		fail(complaint)
	}
	return n
}

// capped returns a count from the user, or n if that is less.
func capped(count int64, n int) int { return int(min(count, int64(n))) }

// positions turns two inclusive indexes, which count from the end if negative, into the bounds of
// a slice of n items.
func positions(start, stop int64, n int) (from, to int) {
	if start < 0 {
		start = max(0, start+int64(n))
	}
	if stop < 0 {
		stop += int64(n)
	}
	stop = min(stop, int64(n)-1)
	if start > stop {
		return 0, 0
	}
	return int(start), int(stop) + 1
}

// floatOr reads a score or a weight. A number too large or too small for a float64 is refused.
func floatOr(word []byte, complaint failure) float64 {
	f, inRange, ok := parseFloat(word)
	if !ok || !inRange {
		fail(complaint)
	}
	return f
}

// parseFloat reads what C's strtod does, except for NaN and leading space.
func parseFloat(word []byte) (f float64, inRange, ok bool) {
	if n, ok := engine.ParseInt(word); ok {
		return float64(n), true, true
	}
	if f, err := strconv.ParseFloat(string(word), 64); err == nil && math.Abs(f) > 0 && bytes.IndexByte(word, '_') < 0 {
		return f, true, true // Go and C agree on most numbers.
	}
	mantissa, isHex := cutExponent(word)
	text := string(word)
	if isHex && len(mantissa) == len(word) {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(f, 0) || math.IsNaN(f) || bytes.IndexByte(word, '_') >= 0 {
		return 0, false, false
	}
	underflow := f == 0 && len(bytes.Trim(mantissa, "+-0.xX")) > 0
	return f, err == nil && !underflow, true
}

// cutExponent returns a number without its exponent, and whether it is hexadecimal.
func cutExponent(word []byte) (mantissa []byte, isHex bool) {
	marks := "eE"
	isHex = bytes.ContainsAny(word, "xX")
	if isHex {
		marks = "pP"
	}
	if at := bytes.IndexAny(word, marks); at >= 0 {
		return word[:at], isHex
	}
	return word, isHex
}
