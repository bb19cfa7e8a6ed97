package geo

import "math"

const (
	earthRadius      = 6372797.560856 // in metres, of the sphere that Redis takes the Earth for
	radiansPerDegree = float64(math.Pi) / 180
)

func radians(degrees float64) float64 { return float64(degrees * radiansPerDegree) }

// Distance returns the metres between two points along the surface.
func Distance(from, to Point) float64 { return exact.distance(from, to) }

// RoundedDistance is Distance in a unit of so many metres, rounded to four decimals as Redis does it.
func RoundedDistance(from, to Point, unit float64) float64 {
	const (
		scale         = 1e4
		quickError    = 1e-13 // at most this share of the distance,
		nearAntipodes = 19e6  // except from this many metres on
	)
	metres := quick.distance(from, to)
	_, fraction := math.Modf(metres / unit * scale)
	if math.Abs(fraction-0.5) <= metres/unit*scale*quickError || metres > nearAntipodes {
		metres = Distance(from, to)
	}
	return math.RoundToEven(metres/unit*scale) / scale
}

func metresNorthOrSouth(from, to Point) float64 {
	return earthRadius * math.Abs(radians(to.Latitude)-radians(from.Latitude))
}

// A trigonometry is a set of the functions that a distance needs.
type trigonometry struct{ sin, cos, asin func(float64) float64 }

var (
	// quick is often off in the last bit, which would show in the digits of a reply.
	quick = trigonometry{math.Sin, math.Cos, math.Asin}
	// exact gives the nearest float64, as the C library under Redis nearly always does.
	exact = trigonometry{exactSin, exactCos, exactAsin}
)

// distance is the haversine formula.
func (t *trigonometry) distance(from, to Point) float64 {
	across := t.sin((radians(to.Longitude) - radians(from.Longitude)) / 2)
	if across == 0 {
		return metresNorthOrSouth(from, to)
	}
	fromLatitude, toLatitude := radians(from.Latitude), radians(to.Latitude)
	up := t.sin((toLatitude - fromLatitude) / 2)
	haversine := float64(up*up) + float64(t.cos(fromLatitude)*t.cos(toLatitude)*across*across)
	return 2 * earthRadius * t.asin(min(math.Sqrt(haversine), 1))
}

func exactSin(x float64) float64 { return taylor(x, wide{high: x}, 1).high }
func exactCos(x float64) float64 { return taylor(x, wide{high: 1}, 0).high }

// exactAsin mends the quick result with one step of Newton's method.
func exactAsin(x float64) float64 {
	angle := math.Asin(x)
	if x == 1 {
		return angle
	}
	sine := taylor(angle, wide{high: angle}, 1)
	return angle + (x-sine.high-sine.low)/math.Cos(angle)
}

// taylor sums the series of the sine or the cosine of an x between -π and π, given its first term and
// that term's power of x.
func taylor(x float64, term wide, power float64) wide {
	const negligible = 0x1p-85
	sum, factor := term, wide{high: x}.times(wide{high: -x})
	for ; math.Abs(term.high) > math.Abs(sum.high)*negligible; power += 2 {
		term = term.times(factor.over((power + 1) * (power + 2)))
		sum = sum.plus(term)
	}
	return sum
}

// A wide is a number of about 106 bits: the nearest float64, and what is left over.
type wide struct{ high, low float64 }

// sumOf returns a + b with nothing lost.
func sumOf(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high, a - (high - fromB) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	sum := sumOf(a.high, b.high)
	return sumOf(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	high := float64(a.high * b.high)
	return wide{high, math.FMA(a.high, b.high, -high) + a.high*b.low + a.low*b.high}
}

func (a wide) over(n float64) wide {
	high := a.high / n
	return wide{high, (math.FMA(-high, n, a.high) + a.low) / n}
}
