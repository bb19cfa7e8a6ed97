package hyperloglog

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// rankBits is how many bits of a hash are left to give the rank.
const rankBits = 64 - indexBits

// place returns the register that an element falls in, and its rank.
func place(element []byte) (index int, rank uint8) {
	hash := murmur64A(element)
	return int(hash % registerCount), uint8(min(bits.TrailingZeros64(hash>>indexBits), rankBits) + 1)
}

// murmur64A is Austin Appleby's MurmurHash64A, with the seed that the format fixes.
func murmur64A(text []byte) uint64 {
	const seed, multiplier, shift = 0xadc83b19, 0xc6a4a7935bd1e995, 47
	hash := seed ^ uint64(len(text))*multiplier
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text) * multiplier
		word ^= word >> shift
		hash = (hash ^ word*multiplier) * multiplier
	}
	if len(text) > 0 {
		var tail [8]byte
		copy(tail[:], text)
		hash = (hash ^ binary.LittleEndian.Uint64(tail[:])) * multiplier
	}
	hash = (hash ^ hash>>shift) * multiplier
	return hash ^ hash>>shift
}

// A tally counts the registers of each rank. It has four parts, so that counting one register need
// not wait for the one before, which often has the same rank.
type tally [4][registerMask + 1]int32

func (t *tally) add(ranks octet) {
	t[0][ranks&registerMask]++
	t[1][ranks>>8&registerMask]++
	t[2][ranks>>16&registerMask]++
	t[3][ranks>>24&registerMask]++
	t[0][ranks>>32&registerMask]++
	t[1][ranks>>40&registerMask]++
	t[2][ranks>>48&registerMask]++
	t[3][ranks>>56&registerMask]++
}

func (t *tally) withRank(rank int) float64 {
	return float64(t[0][rank] + t[1][rank] + t[2][rank] + t[3][rank])
}

// estimate is Otmar Ertl's improved raw estimator for HyperLogLog.
//
// In this file, float64(x*y) keeps the compiler from fusing a product with a sum, which would round
// differently on some processors.
func (t *tally) estimate() int64 {
	const m, alpha = registerCount, 1 / (2 * math.Ln2)
	sum := float64(m * tau(1-t.withRank(rankBits+1)/m))
	for rank := rankBits; rank > 0; rank-- {
		sum = (sum + t.withRank(rank)) / 2
	}
	sum += float64(m * sigma(t.withRank(0)/m))
	count := math.Round(alpha * m * m / sum)
	if count >= 1<<63 { // Only registers that were set by hand get here. Redis overflows like this.
		return math.MinInt64
	}
	return int64(count)
}

// sigma corrects for the share x of registers that are still empty: x + Σ x^(2^k) 2^(k-1), for k from 1.
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	sum := x
	for weight, before := 1.0, -1.0; sum != before; weight *= 2 {
		x *= x
		before = sum
		sum += float64(x * weight)
	}
	return sum
}

// tau corrects for full registers, given the share x of the others: (1 - x - Σ (1 - x^(2^-k))² 2^-k) / 3.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	sum := 1 - x
	for weight, before := 0.5, -1.0; sum != before; weight /= 2 {
		x = math.Sqrt(x)
		before = sum
		sum -= float64((1 - x) * (1 - x) * weight)
	}
	return sum / 3
}
