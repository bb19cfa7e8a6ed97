// Package longdouble reads, adds and prints numbers as Redis's INCRBYFLOAT does on x86: in C's long
// double, which has 64 bits of precision to a float64's 53.
//
// Everyday numbers take a few machine operations. Only the very long, large or small need math/big.
package longdouble

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// A Number is significand × 2^exponent. The significand has its top bit set, unless it is zero.
type Number struct {
	significand uint64
	exponent    int
	negative    bool
}

const (
	precision = 64
	// Exponents of the smallest number above zero and of the largest below infinity.
	leastExponent, mostExponent = -16445 - (precision - 1), 16384 - precision

	longestText = 5<<10 - 1
	placesScale = 1e17 // 17 places are printed after the point
)

// IsInf reports whether the number is infinite.
func (n Number) IsInf() bool { return n.exponent > mostExponent }

// rounded returns the Number nearest to the 128 bits high.low × 2^exponent, with ties to even.
func rounded(high, low uint64, exponent int, negative bool) Number {
	if high == 0 {
		high, low, exponent = low, 0, exponent-precision
	}
	if high == 0 {
		return Number{}
	}
	shift := bits.LeadingZeros64(high)
	high, low = high<<shift|low>>(precision-shift), low<<shift
	if roundsUp(high, low) {
		high++
		if high == 0 {
			high, exponent = 1<<63, exponent+1
		}
	}
	return Number{high, exponent - shift, negative}
}

func roundsUp(whole, fraction uint64) bool {
	return fraction > 1<<63 || fraction == 1<<63 && whole%2 == 1
}

// shifted returns n.0 shifted right, with the last bit set if any that were lost were.
func shifted(n uint64, by int) (whole, fraction uint64) {
	if by <= precision {
		return n >> by, n << (precision - by)
	}
	fraction = n >> (by - precision)
	if fraction<<(by-precision) != n {
		fraction |= 1
	}
	return 0, fraction
}

// Add returns the sum, unless it or either number is infinite.
func (n Number) Add(m Number) (sum Number, finite bool) {
	if n.significand == 0 || m.significand != 0 &&
		(m.exponent > n.exponent || m.exponent == n.exponent && m.significand > n.significand) {
		n, m = m, n
	}
	if n.IsInf() || m.significand == 0 {
		return n, !n.IsInf()
	}
	// One spare bit on top leaves room for a carry.
	high, low := shifted(n.significand, 1)
	lesserHigh, lesserLow := shifted(m.significand, 1+n.exponent-m.exponent)
	combine := bits.Add64
	if n.negative != m.negative {
		combine = bits.Sub64
	}
	low, carry := combine(low, lesserLow, 0)
	high, _ = combine(high, lesserHigh, carry)
	sum = rounded(high, low, n.exponent+1, n.negative)
	return sum, !sum.IsInf()
}

// Append appends a finite number, rounded to 17 places and with no zeros at the end of its fraction.
func (n Number) Append(text []byte) []byte {
	start := len(text)
	if n.negative {
		text = append(text, '-')
	}
	if n.exponent > 0 {
		return new(big.Int).Lsh(new(big.Int).SetUint64(n.significand), uint(n.exponent)).Append(text, 10)
	}
	whole, fraction := n.split()
	if whole == 0 && fraction == 0 {
		return append(text[:start], '0')
	}
	text = strconv.AppendUint(text, whole, 10)
	point := len(text)
	text = strconv.AppendUint(text, placesScale+fraction, 10) // The leading 1 makes way for the point.
	text[point] = '.'
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

// split returns the digits before and after the point of a number whose exponent is not positive.
func (n Number) split() (whole, fraction uint64) {
	shift := -n.exponent
	whole = n.significand >> shift
	high, low := bits.Mul64(n.significand-whole<<shift, placesScale)
	fraction, rest := shifted(low, shift)
	if shift <= precision {
		fraction |= high << (precision - shift)
	} else {
		var more uint64
		fraction, more = shifted(high, shift-precision)
		rest |= more
	}
	if roundsUp(fraction, rest) {
		fraction++
	}
	return whole + fraction/placesScale, fraction % placesScale
}

// Parse reads what C's strtold does, except for NaN, leading space and numbers out of range.
func Parse(text []byte) (_ Number, ok bool) {
	if n, ok := parsePlain(text); ok {
		return n, true
	}
	return parseAny(text)
}

// parsePlain reads digits with perhaps a sign and a point, if they fit in 64 bits.
func parsePlain(text []byte) (_ Number, ok bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	digits, divisor, point := uint64(0), uint64(1), bytes.IndexByte(text, '.')
	for i, char := range text {
		if i == point {
			continue
		}
		if char-'0' > 9 || max(digits, divisor) >= math.MaxUint64/10 {
			return Number{}, false
		}
		digits, ok = digits*10+uint64(char-'0'), true
		if point >= 0 && i > point {
			divisor *= 10
		}
	}
	if digits == 0 {
		return Number{}, ok
	}
	// With both moved to the top, the quotient has 127 or 128 bits.
	up, divisorUp := bits.LeadingZeros64(digits), bits.LeadingZeros64(divisor)
	digits, divisor = digits<<up, divisor<<divisorUp
	high, rest := bits.Div64(digits>>1, digits<<63, divisor)
	low, rest := bits.Div64(rest, 0, divisor)
	return rounded(high, low|min(rest, 1), divisorUp-up-63, negative), true
}

func parseAny(text []byte) (_ Number, ok bool) {
	if len(text) > longestText || bytes.ContainsRune(text, '_') {
		return Number{}, false
	}
	if f, err := strconv.ParseFloat(string(text), 64); err == nil && math.IsInf(f, 0) {
		return Number{1 << 63, mostExponent + 1, f < 0}, true
	}
	// Unlike C, math/big knows binary and octal prefixes, and a binary exponent after decimal digits.
	base := 10
	if bytes.ContainsAny(text, "xX") {
		base = 0
	} else if bytes.ContainsAny(text, "pP") {
		return Number{}, false
	}
	f, _, err := big.ParseFloat(string(text), base, precision, big.ToNearestEven)
	if err != nil || f.IsInf() {
		return Number{}, false
	}
	if f.Sign() == 0 {
		mantissa, _, _ := bytes.Cut(bytes.ToLower(text), []byte("e"))
		return Number{}, base == 0 || !bytes.ContainsAny(mantissa, "123456789")
	}
	n := Number{exponent: f.MantExp(nil) - precision, negative: f.Signbit()}
	n.significand, _ = f.SetMantExp(f.Abs(f), -n.exponent).Uint64()
	return n, n.exponent >= leastExponent-1 && !n.IsInf()
}
