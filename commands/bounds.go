package commands

import (
	"bytes"

	"scansh/engine"
)

// An axis is what the two ends of a range in a sorted set are given in.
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
	b.exclusive = len(word) > 0 && word[0] == '('
	if b.exclusive {
		word = word[1:]
	}
	switch {
	case a == byScore:
		b.score = scoreBound(word)
	case b.exclusive:
		b.name = word
	case len(word) > 0 && word[0] == '[':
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
	word = cString(word)
	if len(word) == 0 {
		return 0
	}
	score, _, ok := parseFloat(bytes.TrimLeft(word, " \t\n\v\f\r"))
	if !ok {
		fail("ERR min or max is not a float")
	}
	return score
}

// admits reports whether a name is on the range's side of a bound: above it if side is 1, below if -1.
func (b *bound) admits(name []byte, side int) bool {
	order := -b.extreme
	if order == 0 {
		order = bytes.Compare(name, b.name)
	}
	return order == side || order == 0 && !b.exclusive
}

// find looks up the sorted set in argument i, and the ranks of the range in the two after it. If
// reverse, the range starts at its high end. Its first skip members are left out.
func (a axis) find(c *call, i int, reverse bool, skip int64) (zset engine.Collection, from, to int) {
	start, stop := a.parse(c.args[i+1]), a.parse(c.args[i+2])
	zset = c.collection(i, engine.SortedSet)
	low, high, n := &start, &stop, zset.Len()
	if reverse {
		low, high = high, low
	}
	switch {
	case a == byRank:
		from, to = positions(start.rank, stop.rank, n)
	case skip < 0 || n == 0:
	case a == byName && !zset.HasTable():
		from, to = walkNames(&zset, &start, &stop, reverse, capped(skip, n))
	default:
		from, to = a.search(&zset, low, high)
		if reverse {
			from, to = n-to, n-from
		}
		from = min(from+capped(skip, n), to)
	}
	if reverse {
		return zset, n - to, n - from
	}
	return zset, from, to
}

func (a axis) search(zset *engine.Collection, low, high *bound) (from, to int) {
	if a == byScore {
		return zset.Ranking().CountBelow(low.score, low.exclusive), zset.Ranking().CountBelow(high.score, !high.exclusive)
	}
	return zset.Ranking().CountWhile(func(name []byte, _ float64) bool { return !low.admits(name, 1) }),
		zset.Ranking().CountWhile(func(name []byte, _ float64) bool { return high.admits(name, -1) })
}

// walkNames finds a range of names, with positions counted from the end that it starts at. Where scores
// differ the names are not in order and Redis promises nothing, but a small set is walked as it does.
func walkNames(zset *engine.Collection, start, stop *bound, reverse bool, skip int) (from, to int) {
	names, side := make([][]byte, 0, 128), 1
	if reverse {
		side = -1
	}
	for name := range zset.Ranking().Range(0, zset.Len(), reverse) {
		names = append(names, name)
	}
	if !start.admits(names[len(names)-1], side) || !stop.admits(names[0], -side) {
		return 0, 0
	}
	for !start.admits(names[from], side) {
		from++
	}
	if !stop.admits(names[from], -side) {
		return 0, 0
	}
	from = min(from+skip, len(names))
	for to = from; to < len(names) && stop.admits(names[to], -side); {
		to++
	}
	return from, to
}
