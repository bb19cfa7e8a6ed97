// Package geo turns places on Earth into the scores of a sorted set and back, as Redis does, and
// finds the scores that lie in an area.
//
// The map is halved 26 times each way. A score takes turns between the bits of a place's column and
// those of its row, so the places in any larger cell of the grid have consecutive scores.
//
// Throughout, float64(x*y) keeps the compiler from fusing a product with a sum, which would round
// differently on some processors.
package geo

import "math"

// A Point is a place, in degrees.
type Point struct{ Longitude, Latitude float64 }

const (
	maxLongitude = 180
	maxLatitude  = 85.05112878 // where the square Web Mercator map ends
	finestLevel  = 26
)

// IsValid reports whether the point is on the map.
func (p Point) IsValid() bool {
	return math.Abs(p.Longitude) <= maxLongitude && math.Abs(p.Latitude) <= maxLatitude
}

// Score returns the score of a valid point.
func (p Point) Score() float64 { return float64(cellAt(p, finestLevel).number()) }

// PointOf returns the middle of the cell that a score names. Any score names one.
func PointOf(score float64) Point {
	number := wholeNumber(score)
	return Point{middle(evenBits(number>>1), maxLongitude), middle(evenBits(number), maxLatitude)}
}

// middle returns the coordinate halfway across a column or row of the finest grid.
func middle(slot uint32, limit float64) float64 {
	return min((edge(slot, limit, finestLevel)+edge(slot+1, limit, finestLevel))/2, limit)
}

// wholeNumber converts a score as C does on x86. Go leaves the result open if it is out of range.
func wholeNumber(score float64) uint64 {
	switch {
	case score >= 1<<64:
		return 0
	case score >= 0:
		return uint64(score)
	}
	return uint64(int64(max(score, math.MinInt64)))
}

// AppendGeohash appends the point's standard geohash, whose map reaches the poles. A score has bits
// for ten of its eleven characters.
func (p Point) AppendGeohash(text []byte) []byte {
	const alphabet, characters, bitsEach = "0123456789bcdefghjkmnpqrstuvwxyz", 10, 5
	c := cellAt(p, finestLevel)
	c.row = slot(p.Latitude, 90, finestLevel)
	for i := 1; i <= characters; i++ {
		text = append(text, alphabet[c.number()>>(2*finestLevel-i*bitsEach)%uint64(len(alphabet))])
	}
	return append(text, alphabet[0])
}

// A cell is a square of the grid that has been halved level times each way. Columns count from the
// west and rows from the south. A point on the eastern or northern edge falls one cell outside the grid.
type cell struct {
	column, row uint32
	level       int
}

func cellAt(p Point, level int) cell {
	return cell{slot(p.Longitude, maxLongitude, level), slot(p.Latitude, maxLatitude, level), level}
}

// slot returns the column or row of a coordinate that runs from -limit to limit.
func slot(degrees, limit float64, level int) uint32 {
	return uint32((degrees + limit) / (2 * limit) * float64(int(1)<<level))
}

// edge returns the coordinate at which a column or row begins.
func edge(slot uint32, limit float64, level int) float64 {
	return float64(float64(slot)/float64(int(1)<<level)*(2*limit)) - limit
}

func (c cell) corners() (southWest, northEast Point) {
	return Point{edge(c.column, maxLongitude, c.level), edge(c.row, maxLatitude, c.level)},
		Point{edge(c.column+1, maxLongitude, c.level), edge(c.row+1, maxLatitude, c.level)}
}

// moved returns the cell so many columns east and rows north. The grid wraps around both ways.
func (c cell) moved(east, north int) cell {
	mask := uint32(1)<<c.level - 1
	if east != 0 {
		c.column = (c.column + uint32(east)) & mask
	}
	if north != 0 {
		c.row = (c.row + uint32(north)) & mask
	}
	return c
}

func (c cell) number() uint64 { return spread(c.column)<<1 | spread(c.row) }

// scores returns the scores of the places in the cell.
func (c cell) scores() ScoreRange {
	shift := 2 * (finestLevel - c.level)
	return ScoreRange{float64(c.number() << shift), float64((c.number() + 1) << shift)}
}

// spread moves bit i to place 2i.
func spread(n uint32) uint64 {
	x := uint64(n)
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f0f0f0f0f
	x = (x | x<<2) & 0x3333333333333333
	return (x | x<<1) & 0x5555555555555555
}

// evenBits undoes spread, and ignores the odd bits.
func evenBits(x uint64) uint32 {
	x &= 0x5555555555555555
	x = (x | x>>1) & 0x3333333333333333
	x = (x | x>>2) & 0x0f0f0f0f0f0f0f0f
	x = (x | x>>4) & 0x00ff00ff00ff00ff
	x = (x | x>>8) & 0x0000ffff0000ffff
	return uint32(x | x>>16)
}
