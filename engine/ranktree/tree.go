// Package ranktree is a sequence in which finding, inserting and deleting by position all take
// logarithmic time. It is a B+ tree whose inner nodes count the items below them.
package ranktree

import (
	"iter"
	"slices"
	"sort"
)

// fanout is the most items in a leaf, and the most children of an inner node.
const fanout = 64

// A Tree is a sequence of items. The zero Tree is empty.
type Tree[T any] struct {
	root node[T]
	size int
}

type node[T any] struct {
	items    []T // in an inner node, the first item below each child
	children []child[T]
}

type child[T any] struct {
	*node[T]
	size int
}

// Len returns the number of items.
func (t *Tree[T]) Len() int { return t.size }

// CountWhile returns how many items satisfy leading, which must hold for a prefix of the sequence.
func (t *Tree[T]) CountWhile(leading func(T) bool) int {
	count := 0
	for n := &t.root; ; {
		i := sort.Search(len(n.items), func(i int) bool { return !leading(n.items[i]) })
		if n.children == nil || i == 0 {
			return count + i
		}
		for _, c := range n.children[:i-1] {
			count += c.size
		}
		n = n.children[i-1].node
	}
}

// Insert puts item at a position, from 0 to Len.
func (t *Tree[T]) Insert(at int, item T) {
	t.size++
	if right := t.root.insert(at, item, at == t.size-1); right.node != nil {
		left := t.root
		t.root = node[T]{
			items:    []T{left.items[0], right.items[0]},
			children: []child[T]{{&left, t.size - right.size}, right},
		}
	}
}

// Delete removes the item at a position.
func (t *Tree[T]) Delete(at int) {
	t.size--
	t.root.delete(at)
	for len(t.root.children) == 1 {
		t.root = *t.root.children[0].node
	}
}

// Range yields the items at positions from up to but not including to, last first if reverse.
func (t *Tree[T]) Range(from, to int, reverse bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for from, to := from, to; from < to; {
			if reverse {
				leaf, i := t.leafAt(to - 1)
				for ; i >= 0 && from < to; i, to = i-1, to-1 {
					if !yield(leaf[i]) {
						return
					}
				}
				continue
			}
			leaf, i := t.leafAt(from)
			for ; i < len(leaf) && from < to; i, from = i+1, from+1 {
				if !yield(leaf[i]) {
					return
				}
			}
		}
	}
}

// Clone returns an independent copy.
func (t *Tree[T]) Clone() Tree[T] { return Tree[T]{*t.root.clone(), t.size} }

func (t *Tree[T]) leafAt(at int) (leaf []T, offset int) {
	n := &t.root
	for n.children != nil {
		var i int
		i, at = n.locate(at)
		n = n.children[i].node
	}
	return n.items, at
}

// locate returns the child that holds a position, and the position within it.
func (n *node[T]) locate(at int) (i, within int) {
	for ; i < len(n.children)-1 && at >= n.children[i].size; i++ {
		at -= n.children[i].size
	}
	return i, at
}

// insert returns the new right-hand sibling if n had to split.
func (n *node[T]) insert(at int, item T, appending bool) (right child[T]) {
	if n.children == nil {
		n.items = slices.Insert(n.items, at, item)
	} else {
		i, within := n.locate(at)
		sibling := n.children[i].insert(within, item, appending)
		n.children[i].size += 1 - sibling.size
		n.items[i] = n.children[i].items[0]
		if sibling.node != nil {
			n.items = slices.Insert(n.items, i+1, sibling.items[0])
			n.children = slices.Insert(n.children, i+1, sibling)
		}
	}
	switch {
	case len(n.items) < fanout:
		return child[T]{}
	case appending: // More appends are likely, and would leave every half empty for good.
		return n.split(fanout - 2)
	}
	return n.split(fanout / 2)
}

func (n *node[T]) split(keep int) child[T] {
	right := child[T]{&node[T]{items: append(make([]T, 0, fanout), n.items[keep:]...)}, len(n.items) - keep}
	n.items = n.items[:keep]
	if n.children != nil {
		right.children, right.size = slices.Clone(n.children[keep:]), 0
		n.children = slices.Delete(n.children, keep, len(n.children))
		for _, c := range right.children {
			right.size += c.size
		}
	}
	return right
}

func (n *node[T]) delete(at int) {
	if n.children == nil {
		n.items = slices.Delete(n.items, at, at+1)
		return
	}
	i, within := n.locate(at)
	c := &n.children[i]
	c.delete(within)
	c.size--
	if c.size == 0 {
		n.dropChild(i)
		return
	}
	n.items[i] = c.items[0]
	n.mergeIfSparse(i + 1)
	n.mergeIfSparse(i)
}

// mergeIfSparse folds child i into the one before it if the two would fill half a node at most.
func (n *node[T]) mergeIfSparse(i int) {
	if i == 0 || i >= len(n.children) || len(n.children[i-1].items)+len(n.children[i].items) > fanout/2 {
		return
	}
	left, right := &n.children[i-1], n.children[i]
	left.items = append(left.items, right.items...)
	left.children = append(left.children, right.children...)
	left.size += right.size
	n.dropChild(i)
}

func (n *node[T]) dropChild(i int) {
	n.items = slices.Delete(n.items, i, i+1)
	n.children = slices.Delete(n.children, i, i+1)
}

func (n *node[T]) clone() *node[T] {
	clone := &node[T]{slices.Clone(n.items), slices.Clone(n.children)}
	for i, c := range clone.children {
		clone.children[i].node = c.clone()
	}
	return clone
}
