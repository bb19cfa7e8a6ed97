package commands

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"scansh/engine"
)

const weighing = "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE (SUM|MIN|MAX|COUNT)]"

var sortedSetAlgebraCommands = []Command{
	{
		Name: "ZDIFF", Arity: -3, Syntax: "numkeys key [key ...] [WITHSCORES]", run: difference.replySorted,
		Summary: "List the members of the first sorted set that no other has.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZDIFF 2 may june",
	},
	{
		Name: "ZDIFFSTORE", Arity: -4, Syntax: "destination numkeys key [key ...]", Flags: grow, run: difference.storeSorted,
		Summary: "Store what ZDIFF would return as a sorted set.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZDIFFSTORE gone 2 may june",
	},
	{
		Name: "ZINTER", Arity: -3, Syntax: weighing + " [WITHSCORES]", run: intersection.replySorted,
		Summary: "List the members that all sorted sets have, combining scores.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZINTER 2 may june WITHSCORES",
	},
	{
		Name: "ZINTERCARD", Arity: -3, Syntax: "numkeys key [key ...] [LIMIT limit]", run: zinterCard,
		Summary: "Count the members that all the sorted sets have.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZINTERCARD 2 may june",
	},
	{
		Name: "ZINTERSTORE", Arity: -4, Syntax: "destination " + weighing, Flags: grow, run: intersection.storeSorted,
		Summary: "Store what ZINTER would return as a sorted set.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZINTERSTORE both 2 may june",
	},
	{
		Name: "ZUNION", Arity: -3, Syntax: weighing + " [WITHSCORES]", run: union.replySorted,
		Summary: "List the members that any sorted set has, combining scores.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZUNION 2 may june WEIGHTS 1 2 WITHSCORES",
	},
	{
		Name: "ZUNIONSTORE", Arity: -4, Syntax: "destination " + weighing, Flags: grow, run: union.storeSorted,
		Summary: "Store what ZUNION would return as a sorted set.",
		Example: "ZADD may 12 Ada 7 Lin\nZADD june 3 Lin\nZUNIONSTORE total 2 may june",
	},
}

// An aggregate is a way to make one score of a member's several.
type aggregate int

const (
	sum aggregate = iota
	lowest
	highest
	tally // the sum of the weights alone
)

// A scored is a member of a result. Its name is a slice of an operand.
type scored struct {
	name  []byte
	score float64
}

// score returns the score that a value stands for. A set's members all score 1.
func (o *operand) score(value []byte) float64 {
	if o.Type() == engine.Set {
		return 1
	}
	return engine.ScoreOf(value)
}

func (a aggregate) weigh(o *operand, value []byte) float64 {
	if a == tally {
		return o.weight
	}
	return o.weight * o.score(value)
}

// fold adds a score to a total. The comparisons are spelled out because they must ignore a NaN.
func (a aggregate) fold(total, score float64) float64 {
	switch {
	case a == sum || a == tally:
		return zeroIfNaN(total + score)
	case a == lowest && score < total, a == highest && score > total:
		return score
	}
	return total
}

func zeroIfNaN(score float64) float64 {
	if math.IsNaN(score) {
		return 0
	}
	return score
}

func (a aggregate) unite(all operands) []scored {
	largest := all[len(all)-1].Len()
	result, places := make([]scored, 0, largest), make(map[string]int, largest)
	for i := range all {
		for name, value := range all[i].All() {
			score := zeroIfNaN(a.weigh(&all[i], value))
			if at, seen := places[string(name)]; seen {
				result[at].score = a.fold(result[at].score, score)
				continue
			}
			if i < len(all)-1 {
				places[string(name)] = len(result)
			}
			result = append(result, scored{name, score})
		}
	}
	return result
}

func (a aggregate) intersect(all operands) (result []scored) {
	all[1:].index()
members:
	for name, value := range all[0].All() {
		total := zeroIfNaN(a.weigh(&all[0], value))
		for i := 1; i < len(all); i++ {
			other, found := all[i].Get(name)
			if !found {
				continue members
			}
			total = a.fold(total, a.weigh(&all[i], other))
		}
		result = append(result, scored{name, total})
	}
	return result
}

func subtractScored(c *call, all operands) (result []scored) {
	others := all[1:]
	if len(others) > 1 && !all.cheaperToProbe() {
		merged := c.draft(engine.Set)
		defer merged.Delete()
		others.addTo(&merged)
		others = operands{{Collection: merged}}
	}
	others.index()
	for name, value := range all[0].All() {
		if others.agree(name, false) {
			result = append(result, scored{name, all[0].score(value)})
		}
	}
	return result
}

// countedOperands reads a number of keys in argument i and looks them up.
func countedOperands(c *call, i int) (_ operands, rest options) {
	keys := integer(c.args[i])
	if keys < 1 {
		failf("ERR at least 1 input key is needed for '%s' command", strings.ToLower(c.command.Name))
	}
	if keys >= int64(len(c.args)-i) {
		fail(errSyntax)
	}
	end := i + 1 + int(keys)
	return c.operands(i+1, end), c.args[end:]
}

// combineSorted reads the options, and returns the result in order.
func (op operation) combineSorted(c *call, all operands, rest options) (result []scored, withScores bool) {
	how := sum
	for rest.more() {
		switch {
		case op != difference && rest.take("WEIGHTS", len(all)):
			for i := range all {
				all[i].weight = floatOr(rest.next(), "ERR weight value is not a float")
			}
		case op != difference && rest.take("AGGREGATE", 1):
			how = aggregate(choice(rest.next(), "SUM", "MIN", "MAX", "COUNT"))
		case c.command.Flags&Write == 0 && rest.take("WITHSCORES", 0):
			withScores = true
		default:
			fail(errSyntax)
		}
	}
	switch op {
	case union:
		checkUnionSize(all)
		all.sortBySize() // The order of a sum shows in its last digit.
		result = how.unite(all)
	case intersection:
		all.sortBySize()
		result = how.intersect(all)
	case difference:
		result = subtractScored(c, all)
	}
	slices.SortFunc(result, compareScored)
	return result, withScores
}

func compareScored(a, b scored) int {
	switch {
	case a.score < b.score:
		return -1
	case a.score > b.score:
		return 1
	}
	return bytes.Compare(a.name, b.name)
}

func (op operation) replySorted(c *call) {
	all, rest := countedOperands(c, 1)
	members, withScores := op.combineSorted(c, all, rest)
	c.startElements(len(members), withScores)
	for _, member := range members {
		c.startElement(member.name, withScores)
		if withScores {
			c.out.Double(member.score)
		}
	}
}

func (op operation) storeSorted(c *call) {
	all, rest := countedOperands(c, 2)
	members, _ := op.combineSorted(c, all, rest)
	result := c.draft(engine.SortedSet)
	result.Expect(len(members))
	if slices.ContainsFunc(members, func(m scored) bool { return int64(len(m.name)) > c.Engine.Limits.SortedSet.Value }) {
		result.StartTable(len(members))
	}
	for _, member := range members {
		result.Scores().AppendScore(member.name, member.score)
	}
	c.store(&result)
}

func zinterCard(c *call) {
	all, rest := countedOperands(c, 1)
	countShared(c, all, parseLimit(rest))
}
