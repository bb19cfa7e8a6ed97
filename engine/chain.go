package engine

import "scansh/engine/dict"

// A chain is a long list: runs in blocks of their own, linked both ways.
type chain struct {
	first, last *link
	count       int   // of elements
	spare       *link // the one removed last, for an end that comes and goes
}

// A link holds one run.
type link struct {
	previous, next *link
	block
}

const linkSize = 24

func (l *link) run(store *dict.Store) run { return l.bytes(store) }

// toward returns the next link, or the previous one if reverse.
func (l *link) toward(reverse bool) *link {
	if reverse {
		return l.previous
	}
	return l.next
}

// insert links in a copy of a run, after previous or, if that is nil, first.
func (c *chain) insert(store *dict.Store, previous *link, r run) *link {
	store.Charge(linkSize)
	c.count += r.count()
	l := c.spare
	c.spare = nil
	if l == nil {
		l = new(link)
	}
	l.block = newBlock(store, r)
	return c.attach(previous, l)
}

func (c *chain) attach(previous, l *link) *link {
	l.previous, l.next = previous, *c.forward(previous)
	*c.forward(previous), *c.backward(l.next) = l, l
	return l
}

// remove frees a link with its elements. It keeps its own pointers, so that a loop can go on from it.
func (c *chain) remove(store *dict.Store, l *link) {
	*c.forward(l.previous), *c.backward(l.next) = l.next, l.previous
	c.count -= l.run(store).count()
	store.Free(l.ref)
	store.Charge(-linkSize)
	c.spare = l
}

// forward returns the pointer to what follows l, where nil stands for the chain's start.
func (c *chain) forward(l *link) **link {
	if l == nil {
		return &c.first
	}
	return &l.next
}

// backward returns the pointer to what precedes l, where nil stands for the chain's end.
func (c *chain) backward(l *link) **link {
	if l == nil {
		return &c.last
	}
	return &l.previous
}

// locate returns the link that holds the element at an index, and the index within it.
func (c *chain) locate(store *dict.Store, index int) (*link, int) {
	if index <= c.count/2 {
		l := c.first
		for ; index >= l.run(store).count(); l = l.next {
			index -= l.run(store).count()
		}
		return l, index
	}
	index -= c.count
	for l := c.last; ; l = l.previous {
		index += l.run(store).count()
		if index >= 0 {
			return l, index
		}
	}
}

func (c *chain) release(store *dict.Store) {
	for c.first != nil {
		c.remove(store, c.first)
	}
}

func (c *chain) clone() body {
	clone := &chain{count: c.count}
	for l := c.first; l != nil; l = l.next {
		clone.attach(clone.last, &link{block: l.block})
	}
	return clone
}

func (c *chain) memory(store *dict.Store) (size int) {
	for l := c.first; l != nil; l = l.next {
		size += linkSize + len(store.Bytes(l.ref))
	}
	return size
}

func (c *chain) copy(store *dict.Store) body {
	second := &chain{}
	for l := c.first; l != nil; l = l.next {
		second.insert(store, second.last, l.run(store))
	}
	return second
}
