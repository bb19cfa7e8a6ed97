package commands

import (
	"slices"

	"scansh/commands/geo"
	"scansh/engine"
)

// A placeQuery is the options of GEOSEARCH or GEOSEARCHSTORE.
type placeQuery struct {
	area geo.Area
	unit float64 // in metres

	fromMember, fromPoint, byRadius bool // which options have described the area

	direction int   // 1 for the nearest first, -1 for the farthest, 0 for no order
	count     int64 // 0 for all
	anyFound  bool  // the first count places that are found will do

	withDistance, withScore, withPoint, storeDistance bool
}

// A place is a member that a search has found.
type place struct {
	name   []byte
	score  float64
	metres float64 // from the centre, roughly
	turn   int     // how many were found before it, which settles a tie
}

func geoSearch(c *call) {
	q, places := searchPlaces(c, 1, false)
	extras := 0
	for _, wanted := range [...]bool{q.withDistance, q.withScore, q.withPoint} {
		if wanted {
			extras++
		}
	}
	c.out.Array(len(places))
	for _, p := range places {
		if extras > 0 {
			c.out.Array(1 + extras)
		}
		c.out.Bulk(p.name)
		if q.withDistance {
			replyDistance(c, q.area.Centre, geo.PointOf(p.score), q.unit)
		}
		if q.withScore {
			c.out.Int(int64(p.score))
		}
		if q.withPoint {
			replyPoint(c, geo.PointOf(p.score))
		}
	}
}

func geoSearchStore(c *call) {
	q, places := searchPlaces(c, 2, true)
	result := c.draft(engine.SortedSet)
	for _, p := range places {
		if q.storeDistance {
			p.score = geo.Distance(q.area.Centre, geo.PointOf(p.score)) / q.unit
		}
		result.Scores().SetScore(p.name, p.score)
	}
	c.store(&result)
}

// searchPlaces searches the key in argument i by the options that follow it.
func searchPlaces(c *call, i int, storing bool) (q placeQuery, places []place) {
	zset := c.collection(i, engine.SortedSet)
	q.parse(c.args[i+1:], &zset, storing)
	switch {
	case storing && (q.withDistance || q.withScore || q.withPoint):
		fail("ERR GEOSEARCHSTORE is not compatible with WITHDIST, WITHHASH and WITHCOORD options")
	case !q.fromMember && !q.fromPoint:
		failf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", c.args[0])
	case !q.byRadius && !q.area.IsBox:
		failf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", c.args[0])
	case q.anyFound && q.count == 0:
		fail("ERR the ANY argument requires COUNT argument")
	case q.count > 0 && q.direction == 0 && !q.anyFound:
		q.direction = 1
	}
	if !zset.Exists() {
		return q, nil
	}
	return q, q.best(q.find(&zset))
}

// best puts places in the order that was asked for, and keeps as many as were asked for.
func (q *placeQuery) best(places []place) []place {
	if q.direction != 0 {
		slices.SortFunc(places, q.compare)
	}
	if q.count > 0 {
		places = places[:capped(q.count, len(places))]
	}
	return places
}

func (q *placeQuery) compare(a, b place) int {
	switch {
	case a.metres < b.metres:
		return -q.direction
	case a.metres > b.metres:
		return q.direction
	}
	return a.turn - b.turn
}

// find returns the places in the area, but may leave out some that best would not keep.
func (q *placeQuery) find(zset *engine.Collection) []place {
	places, filter := make([]place, 0, 16), q.area.Filter()
	found, isCut := 0, false // After a cut, places starts with count of them in order.
	for _, scores := range q.area.Ranges() {
		from, to := zset.Ranking().CountBelow(scores.From, false), zset.Ranking().CountBelow(scores.To, false)
		for name, score := range zset.Ranking().Range(from, to, false) {
			metres, inside := filter.Contains(geo.PointOf(score))
			p := place{name, score, metres, found}
			if !inside || isCut && q.compare(p, places[q.count-1]) > 0 {
				continue
			}
			places, found = append(places, p), found+1
			switch {
			case q.anyFound && int64(found) == q.count:
				return places
			case q.count > 0 && int64(len(places)/2) > q.count:
				places, isCut = q.best(places), true
			}
		}
	}
	return places
}

func (q *placeQuery) parse(rest options, zset *engine.Collection, storing bool) {
	for rest.more() {
		switch {
		case rest.take("WITHDIST", 0):
			q.withDistance = true
		case rest.take("WITHHASH", 0):
			q.withScore = true
		case rest.take("WITHCOORD", 0):
			q.withPoint = true
		case storing && rest.take("STOREDIST", 0):
			q.storeDistance = true
		case rest.take("ASC", 0):
			q.direction = 1
		case rest.take("DESC", 0):
			q.direction = -1
		case rest.take("ANY", 0):
			q.anyFound = true
		case rest.take("COUNT", 1):
			q.count = integer(rest.next())
			if q.count <= 0 {
				fail("ERR COUNT must be > 0")
			}
		default:
			q.parseArea(&rest, zset)
		}
	}
}

// parseArea reads one option that gives the area's centre or its shape.
func (q *placeQuery) parseArea(rest *options, zset *engine.Collection) {
	switch {
	case !q.fromPoint && rest.take("FROMMEMBER", 1):
		centre, found := placeOf(zset, rest.next())
		if !found && zset.Exists() {
			fail("ERR could not decode requested zset member")
		}
		q.area.Centre, q.fromMember = centre, true
	case !q.fromMember && rest.take("FROMLONLAT", 2):
		q.area.Centre, q.fromPoint = parsePoint(rest.next(), rest.next()), true
	case !q.area.IsBox && rest.take("BYRADIUS", 2):
		radius := floatOr(rest.next(), "ERR need numeric radius")
		if radius < 0 {
			fail("ERR radius cannot be negative")
		}
		q.unit, q.byRadius = metresPer(rest.next()), true
		q.area.HalfWidth, q.area.HalfHeight = radius*q.unit, radius*q.unit
	case !q.byRadius && rest.take("BYBOX", 3):
		width := floatOr(rest.next(), "ERR need numeric width")
		height := floatOr(rest.next(), "ERR need numeric height")
		if width < 0 || height < 0 {
			fail("ERR height or width cannot be negative")
		}
		q.unit, q.area.IsBox = metresPer(rest.next()), true
		q.area.HalfWidth, q.area.HalfHeight = width/2*q.unit, height/2*q.unit
	default:
		fail(errSyntax)
	}
}
