package commands

import (
	"bytes"

	"scansh/engine"
)

var rangeCommands = []Command{
	{
		Name: "ZCOUNT", Arity: 4, Syntax: "key min max", run: byScore.count,
		Summary: "Count the members between two scores; (5 leaves out 5.",
		Example: "ZADD scores 12 Ada 7 Lin\nZCOUNT scores (7 +inf",
	},
	{
		Name: "ZLEXCOUNT", Arity: 4, Syntax: "key min max", run: byName.count,
		Summary: "Count the members between two names, where all scores are equal.",
		Example: "ZADD words 0 ant 0 bee 0 cat\nZLEXCOUNT words [b +",
	},
	{
		Name: "ZRANGE", Arity: -4, Syntax: "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]",
		run:     query{open: true}.reply,
		Summary: "Read members in order, between two positions, scores or names.",
		Example: "ZADD scores 12 Ada 7 Lin\nZRANGE scores 0 -1 WITHSCORES",
	},
	{
		Name: "ZRANGEBYLEX", Arity: -4, Syntax: "key min max [LIMIT offset count]", run: query{axis: byName}.reply,
		Summary: "Read the members between two names, where all scores are equal.",
		Example: "ZADD words 0 ant 0 bee 0 cat\nZRANGEBYLEX words [b (c",
	},
	{
		Name: "ZRANGEBYSCORE", Arity: -4, Syntax: "key min max [WITHSCORES] [LIMIT offset count]",
		run:     query{axis: byScore}.reply,
		Summary: "Read the members between two scores, lowest first.",
		Example: "ZADD scores 12 Ada 7 Lin\nZRANGEBYSCORE scores 10 +inf",
	},
	{
		Name: "ZRANGESTORE", Arity: -5, Syntax: "destination source start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count]",
		Flags: grow, run: zrangeStore,
		Summary: "Store what ZRANGE would return as a sorted set.",
		Example: "ZADD scores 12 Ada 7 Lin\nZRANGESTORE best scores 0 0 REV",
	},
	{
		Name: "ZREMRANGEBYLEX", Arity: 4, Syntax: "key min max", Flags: Write, run: byName.remove,
		Summary: "Remove the members between two names, where all scores are equal.",
		Example: "ZADD words 0 ant 0 bee 0 cat\nZREMRANGEBYLEX words - [bee",
	},
	{
		Name: "ZREMRANGEBYRANK", Arity: 4, Syntax: "key start stop", Flags: Write, run: byRank.remove,
		Summary: "Remove the members between two positions.",
		Example: "ZADD scores 12 Ada 7 Lin\nZREMRANGEBYRANK scores 0 -2",
	},
	{
		Name: "ZREMRANGEBYSCORE", Arity: 4, Syntax: "key min max", Flags: Write, run: byScore.remove,
		Summary: "Remove the members between two scores.",
		Example: "ZADD scores 12 Ada 7 Lin\nZREMRANGEBYSCORE scores -inf (10",
	},
	{
		Name: "ZREVRANGE", Arity: -4, Syntax: "key start stop [WITHSCORES]", run: query{reverse: true}.reply,
		Summary: "Read the members between two positions, highest score first.",
		Example: "ZADD scores 12 Ada 7 Lin\nZREVRANGE scores 0 0",
	},
	{
		Name: "ZREVRANGEBYLEX", Arity: -4, Syntax: "key max min [LIMIT offset count]",
		run:     query{axis: byName, reverse: true}.reply,
		Summary: "Read the members between two names, last first.",
		Example: "ZADD words 0 ant 0 bee 0 cat\nZREVRANGEBYLEX words + [b",
	},
	{
		Name: "ZREVRANGEBYSCORE", Arity: -4, Syntax: "key max min [WITHSCORES] [LIMIT offset count]",
		run:     query{axis: byScore, reverse: true}.reply,
		Summary: "Read the members between two scores, highest first.",
		Example: "ZADD scores 12 Ada 7 Lin\nZREVRANGEBYSCORE scores +inf 0",
	},
}

// An axis is what the two ends of a range are given in.
type axis uint8

const (
	byRank axis = iota
	byScore
	byName
)

// A bound is one end of a range.
type bound struct {
	rank      int64
	score     float64
	name      []byte
	extreme   int // for names: -1 is before them all, and 1 after
	exclusive bool
}

func (a axis) parse(word []byte) (b bound) {
	if a == byRank {
		return bound{rank: integer(word)}
	}
	word, b.exclusive = bytes.CutPrefix(word, []byte("("))
	switch {
	case a == byScore:
		b.score = scoreBound(word)
	case b.exclusive:
		b.name = word
	case bytes.HasPrefix(word, []byte("[")):
		b.name = word[1:]
	case Is(cString(word), "-"):
		b.extreme = -1
	case Is(cString(word), "+"):
		b.extreme = 1
	default:
		fail("ERR min or max not valid string range item")
	}
	return b
}

// scoreBound is laxer than a score: it may be empty, follow space, or overflow.
func scoreBound(word []byte) float64 {
	if word = cString(word); len(word) == 0 {
		return 0
	}
	score, _, ok := parseFloat(bytes.TrimLeft(word, " \t\n\v\f\r"))
	if !ok {
		fail("ERR min or max is not a float")
	}
	return score
}

// below returns how many members come before a bound, and with orAt also those right on it.
func (a axis) below(zset *engine.Collection, b *bound, orAt bool) int {
	switch {
	case a == byScore:
		return zset.CountBelow(b.score, orAt)
	case b.extreme != 0:
		return max(0, b.extreme*zset.Len())
	}
	return zset.CountWhile(func(name []byte, _ float64) bool {
		order := bytes.Compare(name, b.name)
		return order < 0 || order == 0 && orAt
	})
}

// find looks up the sorted set in argument i, and the ranks of the range in the two after it.
// If reverse, the range is given from its high end.
func (a axis) find(c *call, i int, reverse bool) (zset engine.Collection, from, to int) {
	low, high := a.parse(c.args[i+1]), a.parse(c.args[i+2])
	zset = c.collection(i, engine.SortedSet)
	if a == byRank {
		if from, to = positions(low.rank, high.rank, zset.Len()); reverse {
			from, to = zset.Len()-to, zset.Len()-from
		}
		return zset, from, to
	}
	if reverse {
		low, high = high, low
	}
	from = a.below(&zset, &low, low.exclusive)
	return zset, from, max(from, a.below(&zset, &high, !high.exclusive))
}

func (a axis) count(c *call) {
	_, from, to := a.find(c, 1, false)
	c.count(to - from)
}

func (a axis) remove(c *call) {
	zset, from, to := a.find(c, 1, false)
	if from < to {
		zset.Cut(from, to)
	}
	if from < to || a != byRank { // Redis shrinks a sparse table even if no score or name was in range.
		zset.Trim()
	}
	c.count(to - from)
}

// A query is the options of ZRANGE and its older forms, whose names fix the axis and the direction.
type query struct {
	axis                axis
	open                bool // options may choose the axis and the direction
	reverse, withScores bool
	offset, limit       int64
}

func (q *query) parse(rest options, storing bool) {
	for q.limit = -1; rest.more(); {
		switch {
		case !storing && rest.take("WITHSCORES", 0):
			q.withScores = true
		case rest.take("LIMIT", 2):
			q.offset, q.limit = integer(rest.next()), integer(rest.next())
		case q.open && !q.reverse && rest.take("REV", 0):
			q.reverse = true
		case q.open && q.axis == byRank && rest.take("BYSCORE", 0):
			q.axis = byScore
		case q.open && q.axis == byRank && rest.take("BYLEX", 0):
			q.axis = byName
		default:
			fail(errSyntax)
		}
	}
	switch {
	case q.limit != -1 && q.axis == byRank:
		fail("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	case q.withScores && q.axis == byName:
		fail("ERR syntax error, WITHSCORES not supported in combination with BYLEX")
	}
}

// find is the axis's find, narrowed by LIMIT.
func (q *query) find(c *call, i int) (zset engine.Collection, from, to int) {
	zset, from, to = q.axis.find(c, i, q.reverse)
	if q.axis == byRank {
		return zset, from, to
	}
	if q.offset < 0 {
		return zset, 0, 0
	}
	skipped := capped(q.offset, to-from)
	n := to - from - skipped
	if q.limit >= 0 {
		n = capped(q.limit, n)
	}
	if q.reverse {
		return zset, to - skipped - n, to - skipped
	}
	return zset, from + skipped, from + skipped + n
}

func (q query) reply(c *call) {
	q.parse(c.args[4:], false)
	zset, from, to := q.find(c, 1)
	c.replyRange(&zset, from, to, q.reverse, q.withScores)
}

func (c *call) replyRange(zset *engine.Collection, from, to int, reverse, withScores bool) {
	c.startElements(to-from, withScores)
	for member, score := range zset.Range(from, to, reverse) {
		if c.startElement(member, withScores); withScores {
			c.out.Double(score)
		}
	}
}

func zrangeStore(c *call) {
	q := query{open: true}
	q.parse(c.args[5:], true)
	zset, from, to := q.find(c, 2)
	result := c.draft(engine.SortedSet)
	result.Expect(to - from)
	for member, score := range zset.Range(from, to, false) {
		result.SetScore(member, score)
	}
	c.store(&result)
}
