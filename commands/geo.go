package commands

import (
	"strconv"
	"strings"

	"scansh/commands/geo"
	"scansh/engine"
)

const (
	geoAreaSyntax = "(FROMMEMBER member|FROMLONLAT longitude latitude) " +
		"(BYRADIUS radius (M|KM|FT|MI)|BYBOX width height (M|KM|FT|MI)) [ASC|DESC] [COUNT count [ANY]]"
	geoExample = "GEOADD cities 13.4 52.5 Berlin 14.4 50.1 Prague\n"
)

// A geo index is a sorted set whose scores stand for places.
var geoCommands = []Command{
	{
		Name: "GEOADD", Arity: -5, Syntax: "key [NX|XX] [CH] longitude latitude member [longitude latitude member ...]",
		Flags: grow, run: geoAdd,
		Summary: "Put places in a sorted set, with scores that say where they are.",
		Example: geoExample + "TYPE cities",
	},
	{
		Name: "GEODIST", Arity: -4, Syntax: "key member member [M|KM|FT|MI]", run: geoDist,
		Summary: "Measure the distance between two places.",
		Example: geoExample + "GEODIST cities Berlin Prague KM",
	},
	{
		Name: "GEOHASH", Arity: -2, Syntax: "key [member ...]", run: geoHash,
		Summary: "Read the standard geohash of each place.",
		Example: geoExample + "GEOHASH cities Berlin",
	},
	{
		Name: "GEOPOS", Arity: -2, Syntax: "key [member ...]", run: geoPos,
		Summary: "Read the longitude and latitude of each place.",
		Example: geoExample + "GEOPOS cities Berlin",
	},
	{
		Name: "GEOSEARCH", Arity: -7, Syntax: "key " + geoAreaSyntax + " [WITHCOORD] [WITHDIST] [WITHHASH]", run: geoSearch,
		Summary: "List the places in a circle or a box.",
		Example: geoExample + "GEOSEARCH cities FROMLONLAT 13.7 51 BYRADIUS 200 KM ASC WITHDIST",
	},
	{
		Name: "GEOSEARCHSTORE", Arity: -8, Syntax: "destination source " + geoAreaSyntax + " [STOREDIST]",
		Flags: grow, run: geoSearchStore,
		Summary: "Store what GEOSEARCH would return as a sorted set.",
		Example: geoExample + "GEOSEARCHSTORE near cities FROMMEMBER Berlin BYRADIUS 100 KM",
	},
}

func parsePoint(longitude, latitude []byte) geo.Point {
	p := geo.Point{Longitude: floatOr(longitude, errNotFloat), Latitude: floatOr(latitude, errNotFloat)}
	if !p.IsValid() {
		failf("ERR invalid longitude,latitude pair %s,%s", sixDecimals(p.Longitude), sixDecimals(p.Latitude))
	}
	return p
}

// sixDecimals spells a number as C's %f does.
func sixDecimals(f float64) string {
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'f', 6, 64), "+"))
}

// metresPer reads a unit of length.
func metresPer(unit []byte) float64 {
	switch {
	case Is(unit, "M"):
		return 1
	case Is(unit, "KM"):
		return 1000
	case Is(unit, "FT"):
		return 0.3048
	case Is(unit, "MI"):
		return 1609.34
	}
	panic(failure("ERR unsupported unit provided. please use M, KM, FT, MI"))
}

func geoAdd(c *call) {
	var nx, xx, countChanged bool
	rest := options(c.args[2:])
	for isOption := true; isOption; {
		switch {
		case rest.take("NX", 0):
			nx = true
		case rest.take("XX", 0):
			xx = true
		case rest.take("CH", 0):
			countChanged = true
		default:
			isOption = false
		}
	}
	if len(rest) == 0 || len(rest)%3 != 0 || nx && xx {
		fail(errSyntax)
	}
	scores := make([]float64, 0, 16)
	for i := 0; i < len(rest); i += 3 {
		scores = append(scores, parsePoint(rest[i], rest[i+1]).Score())
	}
	putScores(c, scoring{condition: condition{nx: nx, xx: xx}, countChanged: countChanged}, scores, rest[2:], 3)
}

func placeOf(zset *engine.Collection, member []byte) (_ geo.Point, found bool) {
	score, found := zset.Scores().Score(member)
	return geo.PointOf(score), found
}

func geoDist(c *call) {
	if len(c.args) > 5 {
		fail(errSyntax)
	}
	unit := 1.0
	if len(c.args) == 5 {
		unit = metresPer(c.args[4])
	}
	zset := c.subject()
	from, hasFrom := placeOf(&zset, c.args[2])
	to, hasTo := placeOf(&zset, c.args[3])
	if hasFrom && hasTo {
		replyDistance(c, from, to, unit)
	} else {
		c.out.Null()
	}
}

func replyDistance(c *call, from, to geo.Point, unit float64) {
	c.out.Bulk(strconv.AppendFloat(c.scratch[:0], geo.RoundedDistance(from, to, unit), 'f', 4, 64))
}

func geoHash(c *call) {
	zset := c.subject()
	c.out.Array(len(c.args) - 2)
	for _, member := range c.args[2:] {
		p, found := placeOf(&zset, member)
		c.bulkOrNull(p.AppendGeohash(c.scratch[:0]), found)
	}
}

func geoPos(c *call) {
	zset := c.subject()
	c.out.Array(len(c.args) - 2)
	for _, member := range c.args[2:] {
		if p, found := placeOf(&zset, member); found {
			replyPoint(c, p)
		} else {
			c.out.NullArray()
		}
	}
}

func replyPoint(c *call, p geo.Point) {
	c.out.Array(2)
	c.out.Double(p.Longitude)
	c.out.Double(p.Latitude)
}
