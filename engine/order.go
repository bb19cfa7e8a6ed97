package engine

import (
	"bytes"
	"slices"

	"scansh/engine/arena"
	"scansh/engine/dict"
	"scansh/engine/ranktree"
)

// An order is the members of a sorted set that has a table, by score and then by name.
//
// New members wait until somebody needs a rank. Sorting many at once is several times quicker than
// finding each one's place, which waits for memory at every step.
type order struct {
	tree    ranktree.Tree[ranked]
	waiting []ranked
}

// A ranked is a member's place holder in the order. Scores are all one size, so its Ref never changes.
type ranked struct {
	score float64
	ref   dict.Ref
}

// rankedSize is the memory that a member takes in a tree whose nodes are two thirds full.
const rankedSize = 24

func (o *order) clone() *order { return &order{o.tree.Clone(), slices.Clone(o.waiting)} }

func (o *order) add(store *dict.Store, member ranked) {
	o.waiting = append(arena.Grow(o.waiting, 1), member)
	store.Charge(rankedSize)
}

func (o *order) remove(store *dict.Store, ref dict.Ref) {
	name, value := store.Record(ref).Fields()
	tree := o.sorted(store)
	tree.Delete(rankIn(tree, store, ScoreOf(value), name))
	store.Charge(-rankedSize)
}

// sorted returns the tree, with every member in it.
func (o *order) sorted(store *dict.Store) *ranktree.Tree[ranked] {
	slices.SortFunc(o.waiting, func(a, b ranked) int {
		switch {
		case a.score < b.score:
			return -1
		case a.score > b.score:
			return 1
		}
		return bytes.Compare(store.Record(a.ref).Name(), store.Record(b.ref).Name())
	})
	wasEmpty := o.tree.Len() == 0
	for rank, member := range o.waiting {
		if !wasEmpty {
			rank = rankIn(&o.tree, store, member.score, store.Record(member.ref).Name())
		}
		o.tree.Insert(rank, member)
	}
	const worthKeeping = 8
	o.waiting = o.waiting[:0]
	if cap(o.waiting) > worthKeeping {
		arena.Discard(o.waiting[:cap(o.waiting)])
		o.waiting = nil
	}
	return &o.tree
}

// rankIn returns the number of members that come before one with this score and name.
func rankIn(tree *ranktree.Tree[ranked], store *dict.Store, score float64, name []byte) int {
	return tree.CountWhile(func(r ranked) bool {
		if r.score != score { // Most comparisons end here, without fetching the name.
			return r.score < score
		}
		return bytes.Compare(store.Record(r.ref).Name(), name) < 0
	})
}
