package engine

// This file finds room in a long list for an element that does not fit in the run where it belongs.

func (d *Deque) fits(l *link, text []byte) bool {
	return l != nil && d.run(l).weight()+len(text)+itemMargin <= heaviestRun
}

// overflow is Insert for a link that is full, or is nil because the chain is empty.
func (d *Deque) overflow(l *link, offset int, text []byte, after bool) {
	switch {
	case l == nil:
		d.put(d.newLink(nil), 0, 0, text)
	case offset == 0 && d.fits(l.previous, text):
		d.put(l.previous, d.run(l.previous).count(), 0, text)
	case offset == 0:
		d.put(d.newLink(l.previous), 0, 0, text)
	case offset < d.run(l).count():
		d.putBetween(l, d.split(l, offset), text, after)
	case d.fits(l.next, text):
		d.put(l.next, 0, 0, text)
	default:
		d.put(d.newLink(l), 0, 0, text)
	}
}

func (d *Deque) newLink(previous *link) *link {
	var empty [runHeader]byte
	return d.chain().insert(d.store(), previous, empty[:])
}

// split moves the elements from an offset on into a new link, and returns that.
func (d *Deque) split(l *link, offset int) *link {
	right, r := d.newLink(l), d.run(l)
	at := r.walk(offset).at
	d.replace(right, place{}, place{}, r.after(at))
	d.replace(l, at, r.end(), piece{})
	return right
}

// putBetween adds an element where a run was split. A very long one gets a run of its own.
func (d *Deque) putBetween(left, right *link, text []byte, after bool) {
	switch {
	case len(text) > heaviestRun:
		d.put(d.newLink(left), 0, 0, text)
	case after:
		d.put(right, 0, 0, text)
		d.mergeAround(left)
	default:
		d.put(left, d.run(left).count(), 0, text)
		d.mergeAround(right)
	}
}

// mergeAround joins what it can of the two links on each side of one, so that splits leave no tiny runs.
func (d *Deque) mergeAround(l *link) {
	if l.previous != nil {
		d.absorbNext(l.previous.previous)
	}
	d.absorbNext(l.next)
	if d.absorbNext(l.previous) {
		l = l.previous
	}
	d.absorbNext(l)
}

func (d *Deque) absorbNext(l *link) (absorbed bool) {
	if l == nil || l.next == nil || d.run(l).weight()+d.run(l.next).weight()-emptyWeight > heaviestRun {
		return false
	}
	end := d.run(l).end()
	d.replace(l, end, end, d.run(l.next).after(place{}))
	d.chain().remove(d.store(), l.next)
	return true
}
