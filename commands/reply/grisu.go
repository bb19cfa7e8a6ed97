package reply

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// Redis finds a number's digits by Florian Loitsch's Grisu2. They always read back as the same number,
// but now and then they are not the shortest or the closest that do, so strconv's would differ.

// A power is close to 10^decimal. It is significand × 2^binary, with the significand's top bit set.
type power struct {
	significand     uint64
	binary, decimal int
}

const lowestPower, powerStep = -348, 8

var powers = sync.OnceValue(func() []power {
	const precision = 256
	table := make([]power, 87)
	exact := new(big.Float).SetPrec(precision)
	exact.SetString("1e-348")
	for i := range table {
		rounded := new(big.Float).SetPrec(64).Set(exact)
		binary := rounded.MantExp(nil) - 64
		significand, _ := rounded.SetMantExp(rounded, -binary).Uint64()
		table[i] = power{significand, binary, lowestPower + i*powerStep}
		exact.Mul(exact, big.NewFloat(1e8))
	}
	return table
})

// scaleFor returns a power of ten that leaves 32 to 60 bits of fraction in a 64-bit number with this
// binary exponent. Where two would do, the first guess decides, and the last digit can depend on it.
func scaleFor(exponent int) (_ power, fractionBits int) {
	table := powers()
	for i := (int(float64(-exponent-len(table))*(math.Ln2/math.Ln10)) - lowestPower) / powerStep; ; {
		fractionBits = -(exponent + table[i].binary + 64)
		switch {
		case fractionBits > 60:
			i++
		case fractionBits < 32:
			i--
		default:
			return table[i], fractionBits
		}
	}
}

func (p power) times(n uint64) uint64 {
	high, low := bits.Mul64(n, p.significand)
	return high + low>>63
}

// neighbourhood returns f between the points halfway to the floats on each side, each times 2^-exponent.
func neighbourhood(f float64) (low, middle, high uint64, exponent int) {
	const hiddenBit, bias = 1 << 52, 1075
	raw := math.Float64bits(f)
	n, exponent := raw%hiddenBit, 1-bias
	if raw >= hiddenBit {
		n, exponent = n+hiddenBit, int(raw/hiddenBit)-bias
	}
	shift := bits.LeadingZeros64(n)
	middle, half := n<<shift, uint64(1)<<(shift-1)
	low = middle - half
	if n == hiddenBit { // Floats lie twice as close below a power of two.
		low += half / 2
	}
	return low, middle, middle + half, exponent - shift
}

// decimal returns a positive, finite f as digits × 10^exponent.
func decimal(f float64) (digits uint64, exponent int) {
	low, middle, high, binary := neighbourhood(f)
	scale, fractionBits := scaleFor(binary)
	// Scaling may be off by one, so only what lies within these narrower bounds is sure to read back.
	high = scale.times(high) - 1
	width, excess := high-scale.times(low)-1, high-scale.times(middle)

	// Cut the upper bound short, as early as leaves it within them. unit is the worth of its last digit.
	unit := uint64(1) << fractionBits
	digits, rest, exponent := high>>fractionBits, high%unit, -scale.decimal
	if rest <= width {
		for digits >= 10 && rest+digits%10*unit <= width {
			digits, rest, unit, exponent = digits/10, rest+digits%10*unit, unit*10, exponent+1
		}
	} else {
		for rest >= width {
			rest, width, excess, exponent = rest*10, width*10, excess*10, exponent-1
			digits, rest = digits*10+rest>>fractionBits, rest&(unit-1)
		}
	}
	for rest < excess && width-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		digits, rest = digits-1, rest+unit
	}
	return digits, exponent
}
