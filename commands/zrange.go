package commands

import "scansh/engine"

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

func (a axis) count(c *call) {
	_, from, to := a.find(c, 1, false, 0)
	c.count(to - from)
}

func (a axis) remove(c *call) {
	zset, from, to := a.find(c, 1, false, 0)
	if from < to {
		zset.Ranking().Cut(from, to)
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
	zset, from, to = q.axis.find(c, i, q.reverse, q.offset)
	switch n := capped(q.limit, to-from); {
	case q.limit < 0:
	case q.reverse:
		from = to - n
	default:
		to = from + n
	}
	return zset, from, to
}

func (q query) reply(c *call) {
	q.parse(c.args[4:], false)
	zset, from, to := q.find(c, 1)
	replyRange(c, &zset, from, to, q.reverse, q.withScores)
}

func replyRange(c *call, zset *engine.Collection, from, to int, reverse, withScores bool) {
	c.startElements(to-from, withScores)
	for member, score := range zset.Ranking().Range(from, to, reverse) {
		c.startElement(member, withScores)
		if withScores {
			c.out.Double(score)
		}
	}
}

func zrangeStore(c *call) {
	q := query{open: true}
	q.parse(c.args[5:], true)
	zset, from, to := q.find(c, 2)
	result := c.draft(engine.SortedSet)
	if q.axis == byRank {
		result.Expect(to - from)
	}
	for member, score := range zset.Ranking().Range(from, to, q.reverse) {
		if q.reverse {
			result.Scores().SetScore(member, score)
		} else {
			result.Scores().AppendScore(member, score)
		}
	}
	c.store(&result)
}
