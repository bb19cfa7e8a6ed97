package commands

import (
	"math"

	"scansh/engine"
)

var sortedSetCommands = []Command{
	{
		Name: "ZADD", Arity: -4, Syntax: "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]", Flags: grow, run: zadd,
		Summary: "Put members in a sorted set, or change their scores.",
		Example: "ZADD scores 12 Ada 7 Lin\nZADD scores GT CH 9 Ada 9 Lin",
	},
	{
		Name: "ZCARD", Arity: 2, Syntax: "key", run: countElements,
		Summary: "Count the members of a sorted set.",
		Example: "ZADD scores 12 Ada 7 Lin\nZCARD scores",
	},
	{
		Name: "ZINCRBY", Arity: 4, Syntax: "key increment member", Flags: grow, run: zincrby,
		Summary: "Add to a member's score.",
		Example: "ZADD scores 12 Ada\nZINCRBY scores 0.5 Ada",
	},
	{
		Name: "ZMSCORE", Arity: -3, Syntax: "key member [member ...]", run: zmscore,
		Summary: "Read the scores of several members.",
		Example: "ZADD scores 12 Ada 7 Lin\nZMSCORE scores Ada Bo",
	},
	{
		Name: "ZRANK", Arity: -3, Syntax: "key member [WITHSCORE]", run: func(c *call) { replyRank(c, false) },
		Summary: "Find a member's position, counting from the lowest score.",
		Example: "ZADD scores 12 Ada 7 Lin\nZRANK scores Ada",
	},
	{
		Name: "ZREM", Arity: -3, Syntax: "key member [member ...]", Flags: Write, run: removeElements,
		Summary: "Remove members from a sorted set.",
		Example: "ZADD scores 12 Ada 7 Lin\nZREM scores Lin",
	},
	{
		Name: "ZREVRANK", Arity: -3, Syntax: "key member [WITHSCORE]", run: func(c *call) { replyRank(c, true) },
		Summary: "Find a member's position, counting from the highest score.",
		Example: "ZADD scores 12 Ada 7 Lin\nZREVRANK scores Ada",
	},
	{
		Name: "ZSCORE", Arity: 3, Syntax: "key member", run: zscore,
		Summary: "Read a member's score.",
		Example: "ZADD scores 12 Ada\nZSCORE scores Ada",
	},
}

// scoring is the options of ZADD.
type scoring struct {
	condition
	countChanged, increment bool
}

func zadd(c *call)    { addScores(c, scoring{}) }
func zincrby(c *call) { addScores(c, scoring{increment: true}) }

func addScores(c *call, how scoring) {
	pairs := how.parse(c.args[2:])
	scores := make([]float64, 0, 16)
	for i := 0; i < len(pairs); i += 2 {
		scores = append(scores, floatOr(pairs[i], errNotFloat))
	}
	putScores(c, how, scores, pairs[1:], 2)
}

// putScores gives each score to its member, and replies. The members are every step'th word, from the first.
func putScores(c *call, how scoring, scores []float64, words [][]byte, step int) {
	zset, counted := c.subject(), 0
	zset.Expect(len(scores))
	zset.ExpectBytes(totalLength(words, step) + len(scores)*engine.ScoreSize)
	for i, score := range scores {
		member := words[i*step]
		if how == (scoring{}) { // The old score does not matter, which saves a lookup.
			if zset.Scores().SetScore(member, score) {
				counted++
			}
			continue
		}
		old, found := zset.Scores().Score(member)
		score, allowed := how.decide(old, score, found)
		if allowed && (!found || score != old) {
			if zset.Scores().SetScore(member, score) || how.countChanged {
				counted++
			}
		}
		if how.increment {
			c.scoreOrNull(score, allowed)
			return
		}
	}
	c.count(counted)
}

// parse reads the options, and returns the scores and members after them.
func (s *scoring) parse(rest options) (pairs [][]byte) {
	for isOption := true; isOption; {
		switch {
		case rest.take("CH", 0):
			s.countChanged = true
		case rest.take("INCR", 0):
			s.increment = true
		default:
			isOption = s.take(&rest)
		}
	}
	switch {
	case len(rest) == 0 || len(rest)%2 != 0:
		fail(errSyntax)
	case s.nx && s.xx:
		fail("ERR XX and NX options at the same time are not compatible")
	case s.nx && (s.gt || s.lt) || s.gt && s.lt:
		fail("ERR GT, LT, and/or NX options at the same time are not compatible")
	case s.increment && len(rest) > 2:
		fail("ERR INCR option supports a single increment-element pair")
	}
	return rest
}

// decide returns a member's next score, and whether the options allow it.
func (s *scoring) decide(old, given float64, found bool) (score float64, allowed bool) {
	if !found || s.nx {
		return given, !found && !s.xx
	}
	score = given
	if s.increment {
		score += old
	}
	if math.IsNaN(score) {
		fail("ERR resulting score is not a number (NaN)")
	}
	return score, (!s.gt || score > old) && (!s.lt || score < old)
}

func zscore(c *call) {
	zset := c.subject()
	c.scoreOrNull(zset.Scores().Score(c.args[2]))
}

func zmscore(c *call) {
	zset := c.subject()
	c.out.Array(len(c.args) - 2)
	for _, member := range c.args[2:] {
		c.scoreOrNull(zset.Scores().Score(member))
	}
}

func replyRank(c *call, reverse bool) {
	if len(c.args) > 4 {
		fail(wrongArity(c.command))
	}
	rest := options(c.args[3:])
	withScore := rest.take("WITHSCORE", 0)
	rest.end()
	zset := c.subject()
	score, found := zset.Scores().Score(c.args[2])
	if !found {
		c.null(withScore)
		return
	}
	rank := zset.Ranking().Rank(score, c.args[2])
	if reverse {
		rank = zset.Len() - 1 - rank
	}
	if withScore {
		c.out.Array(2)
		c.count(rank)
		c.out.Double(score)
	} else {
		c.count(rank)
	}
}
