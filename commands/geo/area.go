package geo

import "math"

// An Area is a circle or an upright box around a point.
type Area struct {
	Centre Point
	IsBox  bool
	// How far it reaches from the centre, east or west and north or south, in metres. In a circle both are the radius.
	HalfWidth, HalfHeight float64
}

// A ScoreRange is the scores from From up to but not including To.
type ScoreRange struct{ From, To float64 }

// A Filter tells which points are in an area.
type Filter struct {
	Area
	farthest float64 // No point in the area differs from the centre by more degrees of longitude.
}

// Filter returns the area's filter.
func (a *Area) Filter() Filter {
	const margin = 1e-6 // far more than rounding can add
	poleward := min(radians(math.Abs(a.Centre.Latitude))+a.HalfHeight/earthRadius, radians(maxLatitude))
	// A way along the surface is no shorter than the chord of the smallest parallel that the area meets.
	sine := a.HalfWidth / (2 * earthRadius * math.Cos(poleward))
	return Filter{*a, 2*math.Asin(min(sine+margin, 1))/radiansPerDegree + margin}
}

// Contains reports whether a point is in the area. If so, it also returns the metres from the centre,
// which are good for sorting but may differ from Distance in their last digits.
func (f *Filter) Contains(p Point) (metres float64, inside bool) {
	apart := math.Abs(p.Longitude - f.Centre.Longitude)
	if apart > f.farthest && 360-apart > f.farthest || metresNorthOrSouth(p, f.Centre) > f.HalfHeight {
		return 0, false
	}
	if f.IsBox && quick.distance(p, Point{f.Centre.Longitude, p.Latitude}) > f.HalfWidth {
		return 0, false
	}
	metres = quick.distance(f.Centre, p)
	return metres, f.IsBox || metres <= f.HalfWidth
}

// searchOrder lists the centre's cell and its neighbours as Redis visits them, which decides the order of an unsorted reply.
var searchOrder = [...]struct{ east, north int }{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

// Ranges returns the scores to look through for points in the area: those of up to nine cells.
func (a *Area) Ranges() []ScoreRange {
	southWest, northEast := a.bounds()
	middle := cellAt(a.Centre, a.level())
	low, _ := middle.moved(-1, -1).corners()
	_, high := middle.moved(1, 1).corners()
	fallsShort := low.Longitude > southWest.Longitude || low.Latitude > southWest.Latitude ||
		high.Longitude < northEast.Longitude || high.Latitude < northEast.Latitude
	if fallsShort && middle.level > 1 {
		middle = cellAt(a.Centre, middle.level-1)
	}

	low, high = middle.corners()
	ranges := make([]ScoreRange, 0, len(searchOrder))
	for _, step := range searchOrder {
		isBeyond := step.east < 0 && low.Longitude < southWest.Longitude || step.east > 0 && high.Longitude > northEast.Longitude ||
			step.north < 0 && low.Latitude < southWest.Latitude || step.north > 0 && high.Latitude > northEast.Latitude
		scores := middle.moved(step.east, step.north).scores()
		// In the coarsest grid, a cell has the same neighbour on both sides.
		isRepeat := len(ranges) > 1 && scores == ranges[len(ranges)-1]
		if !isRepeat && (!isBeyond || middle.level == 1) {
			ranges = append(ranges, scores)
		}
	}
	return ranges
}

// bounds returns the corners of a box of degrees around the area.
func (a *Area) bounds() (southWest, northEast Point) {
	height := a.HalfHeight / earthRadius / radiansPerDegree
	poleward := a.Centre.Latitude + height // A degree of longitude is shortest there.
	if a.Centre.Latitude < 0 {
		poleward = a.Centre.Latitude - height
	}
	width := a.HalfWidth / earthRadius / math.Cos(radians(poleward)) / radiansPerDegree
	return Point{a.Centre.Longitude - width, a.Centre.Latitude - height}, Point{a.Centre.Longitude + width, a.Centre.Latitude + height}
}

// level guesses the finest grid in which a cell and its neighbours cover the area.
func (a *Area) level() int {
	const halfEquator = 20037726.37 // on the Mercator map, in metres
	reach := a.HalfWidth
	if a.IsBox {
		reach = math.Hypot(a.HalfWidth, a.HalfHeight)
	}
	if reach == 0 {
		return finestLevel
	}
	level := -1
	for ; reach < halfEquator; reach *= 2 {
		level++
	}
	for _, latitude := range [...]float64{66, 80} { // Cells narrow toward the poles.
		if math.Abs(a.Centre.Latitude) > latitude {
			level--
		}
	}
	return min(max(level, 1), finestLevel)
}
