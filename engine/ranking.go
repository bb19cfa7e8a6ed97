package engine

import (
	"bytes"
	"iter"
	"slices"

	"scansh/engine/ranktree"
)

// A Ranking is a sorted set's members by score and then by name. A rank is a position in that
// order, from 0.
type Ranking struct{ *Collection }

// Ranking returns the order of a sorted set.
func (c *Collection) Ranking() Ranking { return Ranking{c} }

// ranks returns the members in order, or nil if the sorted set has no table.
func (r Ranking) ranks() *ranktree.Tree[ranked] {
	if o := r.object(); o != nil {
		return o.order.sorted(r.db.engine.store)
	}
	return nil
}

// Rank returns the number of members that come before one with this score and name.
func (r Ranking) Rank(score float64, name []byte) int {
	if ranks := r.ranks(); ranks != nil {
		return rankIn(ranks, r.db.engine.store, score, name)
	}
	return r.CountWhile(func(other []byte, otherScore float64) bool { return precedes(otherScore, other, score, name) })
}

// CountWhile returns how many members satisfy leading, which must hold for a prefix of the order.
func (r Ranking) CountWhile(leading func(name []byte, score float64) bool) int {
	if ranks := r.ranks(); ranks != nil {
		store := r.db.engine.store
		return ranks.CountWhile(func(member ranked) bool { return leading(store.Record(member.ref).Name(), member.score) })
	}
	count := 0
	for s := range r.packing().spans() {
		if !leading(s.name, ScoreOf(s.value)) {
			break
		}
		count++
	}
	return count
}

// CountBelow returns how many members have a lower score, and with orAt also those with the same.
func (r Ranking) CountBelow(limit float64, orAt bool) int {
	leading := func(score float64) bool { return score < limit || orAt && score == limit }
	if ranks := r.ranks(); ranks != nil {
		return ranks.CountWhile(func(member ranked) bool { return leading(member.score) })
	}
	return r.CountWhile(func(_ []byte, score float64) bool { return leading(score) })
}

// Cut removes the members with ranks from up to but not including to. Call Trim afterwards.
func (r Ranking) Cut(from, to int) {
	if len(r.db.engine.observers) > 0 {
		for name := range r.Range(from, to, false) {
			r.report(Removed, name)
		}
	}
	r.Touch()
	ranks, table := r.ranks(), r.table()
	if ranks == nil {
		r.packing().cut(span{start: r.packing().spanAt(from).start, end: r.packing().spanAt(to).start}, to-from)
		return
	}
	for member := range ranks.Range(from, to, false) {
		table.Remove(member.ref)
	}
	for rank := to - 1; rank >= from; rank-- {
		ranks.Delete(rank)
	}
	r.db.engine.store.Charge((from - to) * rankedSize)
}

// Range yields the members with ranks from up to but not including to, last first if reverse.
// The collection must not change meanwhile.
func (r Ranking) Range(from, to int, reverse bool) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) { r.eachRanked(from, to, reverse, yield) }
}

func (r Ranking) eachRanked(from, to int, reverse bool, yield func([]byte, float64) bool) {
	if ranks := r.ranks(); ranks != nil {
		store := r.db.engine.store
		for member := range ranks.Range(from, to, reverse) {
			if !yield(store.Record(member.ref).Name(), member.score) {
				return
			}
		}
		return
	}
	starts := r.packing().appendStarts(make([]uint32, 0, 128), to)[from:]
	if reverse {
		slices.Reverse(starts)
	}
	for _, start := range starts {
		if s := r.packing().spanFrom(int(start)); !yield(s.name, ScoreOf(s.value)) {
			return
		}
	}
}

func precedes(score float64, name []byte, otherScore float64, other []byte) bool {
	return score < otherScore || score == otherScore && bytes.Compare(name, other) < 0
}
