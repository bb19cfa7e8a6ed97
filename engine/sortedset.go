package engine

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"scansh/engine/ranktree"
)

// This file has the methods that only a sorted set's Collection may use. Members are ordered by
// score and then by name, and a rank is a position in that order, from 0.

// ranks returns the members in order, or nil if the sorted set has no table.
func (c *Collection) ranks() *ranktree.Tree[ranked] {
	if o := c.object(); o != nil {
		return o.order.sorted(c.db.engine.store)
	}
	return nil
}

// ScoreSize is the length of a sorted set's value.
const ScoreSize = 8

// ScoreOf decodes a sorted set's value.
func ScoreOf(value []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(value)) }

// Score returns a member's score.
func (c *Collection) Score(name []byte) (score float64, found bool) {
	value, found := c.Get(name)
	if !found {
		return 0, false
	}
	return ScoreOf(value), true
}

// SetScore is Put for a sorted set.
func (c *Collection) SetScore(name []byte, score float64) (added bool) {
	return c.Put(name, appendScore(make([]byte, 0, ScoreSize), score))
}

// AppendScore is Append for a sorted set.
func (c *Collection) AppendScore(name []byte, score float64) {
	c.Append(name, appendScore(make([]byte, 0, ScoreSize), score))
}

func appendScore(value []byte, score float64) []byte {
	return binary.LittleEndian.AppendUint64(value, math.Float64bits(score))
}

var zeroScore [ScoreSize]byte

// packable returns a value as it is packed. A listpack keeps whole scores as integers, which have no -0.
func (c *Collection) packable(value []byte) []byte {
	if c.kind == SortedSet && ScoreOf(value) == 0 {
		return zeroScore[:]
	}
	return value
}

// Rank returns the number of members that come before one with this score and name.
func (c *Collection) Rank(score float64, name []byte) int {
	if ranks := c.ranks(); ranks != nil {
		return rankIn(ranks, c.db.engine.store, score, name)
	}
	return c.CountWhile(func(other []byte, otherScore float64) bool { return precedes(otherScore, other, score, name) })
}

// CountWhile returns how many members satisfy leading, which must hold for a prefix of the order.
func (c *Collection) CountWhile(leading func(name []byte, score float64) bool) int {
	if ranks := c.ranks(); ranks != nil {
		store := c.db.engine.store
		return ranks.CountWhile(func(r ranked) bool { return leading(store.Record(r.ref).Name(), r.score) })
	}
	count := 0
	for s := range c.spans() {
		if !leading(s.name, ScoreOf(s.value)) {
			break
		}
		count++
	}
	return count
}

// CountBelow returns how many members have a lower score, and with orAt also those with the same.
func (c *Collection) CountBelow(limit float64, orAt bool) int {
	leading := func(score float64) bool { return score < limit || orAt && score == limit }
	if ranks := c.ranks(); ranks != nil {
		return ranks.CountWhile(func(r ranked) bool { return leading(r.score) })
	}
	return c.CountWhile(func(_ []byte, score float64) bool { return leading(score) })
}

// Cut removes the members with ranks from up to but not including to. Call Trim afterwards.
func (c *Collection) Cut(from, to int) {
	if len(c.db.engine.observers) > 0 {
		for name := range c.Range(from, to, false) {
			c.report(Removed, name)
		}
	}
	c.Touch()
	ranks, table := c.ranks(), c.table()
	if ranks == nil {
		c.cutPacked(span{start: c.spanAt(from).start, end: c.spanAt(to).start}, to-from)
		return
	}
	for r := range ranks.Range(from, to, false) {
		table.Remove(r.ref)
	}
	for rank := to - 1; rank >= from; rank-- {
		ranks.Delete(rank)
	}
	c.db.engine.store.Charge((from - to) * rankedSize)
}

// Range yields the members with ranks from up to but not including to, last first if reverse.
// The collection must not change meanwhile.
func (c *Collection) Range(from, to int, reverse bool) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) { c.eachRanked(from, to, reverse, yield) }
}

func (c *Collection) eachRanked(from, to int, reverse bool, yield func([]byte, float64) bool) {
	if ranks := c.ranks(); ranks != nil {
		store := c.db.engine.store
		for r := range ranks.Range(from, to, reverse) {
			if !yield(store.Record(r.ref).Name(), r.score) {
				return
			}
		}
		return
	}
	starts := c.appendStarts(make([]uint32, 0, 128), to)[from:]
	if reverse {
		slices.Reverse(starts)
	}
	for _, start := range starts {
		if s := c.spanFrom(int(start)); !yield(s.name, ScoreOf(s.value)) {
			return
		}
	}
}

func precedes(score float64, name []byte, otherScore float64, other []byte) bool {
	return score < otherScore || score == otherScore && bytes.Compare(name, other) < 0
}
