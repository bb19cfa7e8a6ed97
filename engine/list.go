package engine

import (
	"iter"

	"scansh/engine/dict"
)

// A Deque is a list. A missing key is an empty one.
//
// A short list is one run in its key's record, and a long one is a chain. Runs fill up, split and merge
// at the weights that Redis's do, since that decides when a list counts as short again. In these
// methods, a nil link stands for the key's own run. Elements passed in must not be slices of the list.
type Deque struct{ Key }

const (
	heaviestRun = 8 << 10
	itemMargin  = 8 // what Redis allows for an element's header before it has encoded it
)

// List returns the key as a list. The key must be missing or of that type.
func (k *Key) List() *Deque { return &Deque{*k} }

// Len returns the number of elements.
func (d *Deque) Len() int {
	if c := d.chain(); c != nil {
		return c.count
	}
	if !d.Exists() {
		return 0
	}
	return run(d.value).count()
}

// All yields every element. Each is valid only until the next is yielded.
func (d *Deque) All() iter.Seq[[]byte] { return d.Range(0, d.Len(), false) }

// Range is All for the indexes from up to but not including to, last first if reverse.
func (d *Deque) Range(from, to int, reverse bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		d.visit(from, to, reverse, func(it item) bool { return yield(it.text(d.db.engine.digits[:])) })
	}
}

// At returns the element at an index. It is valid until a list is next read or changed.
func (d *Deque) At(index int) []byte {
	l, offset := d.locate(index)
	w := d.run(l).walk(offset)
	return w.next().text(d.db.engine.digits[:])
}

// Matches yields the indexes at which text is found among the first n elements, or the last n if reverse.
func (d *Deque) Matches(text []byte, n int, reverse bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		var room [8]byte
		wanted, from, index, step := newItem(text, &room), 0, -1, 1
		if reverse {
			from, index, step = d.Len()-n, d.Len(), -1
		}
		d.visit(from, from+n, reverse, func(it item) bool {
			index += step
			return !it.equals(wanted) || yield(index)
		})
	}
}

// Expect must precede the adding of elements. It creates the list, and makes it long if they might not fit.
func (d *Deque) Expect(elements ...[]byte) {
	if !d.Exists() {
		clear(d.record().reset(newTag(List, packed), runHeader, NoDeadline))
	}
	if d.chain() != nil {
		return
	}
	weight := run(d.value).weight()
	for _, text := range elements {
		weight += len(text)
	}
	if weight > heaviestRun || len(elements) > heaviestRun {
		c := &chain{}
		if d.Len() > 0 {
			c.insert(d.store(), nil, d.value)
		}
		d.boxing().box(List, &object{body: c})
	}
}

// Push adds elements one after another at the start, or else at the end.
func (d *Deque) Push(atStart bool, elements ...[]byte) {
	if d.chain() == nil && !atStart { // Expect has seen that they fit, so the record need only move once.
		d.put(nil, d.Len(), 0, elements...)
		return
	}
	for _, text := range elements {
		if atStart {
			d.Insert(0, text, false)
		} else {
			d.Insert(d.Len()-1, text, true)
		}
	}
}

// Insert adds an element before or after the one at an index. In an empty list, the index is ignored.
func (d *Deque) Insert(index int, text []byte, after bool) {
	l, offset := d.locate(index)
	if after && d.Len() > 0 {
		offset++
	}
	if d.chain() == nil || d.fits(l, text) {
		d.put(l, offset, 0, text)
	} else {
		d.overflow(l, offset, text, after)
	}
}

// Set replaces the element at an index. Call Trim afterwards.
func (d *Deque) Set(index int, text []byte) {
	l, offset := d.locate(index)
	if r := d.run(l); len(text) > heaviestRun || r.count() == 1 && r.end().data > heaviestRun {
		d.Insert(index, text, true)
		d.Cut(index, index+1)
		if offset > 0 {
			d.mergeAround(l.next)
		}
	} else {
		d.put(l, offset, 1, text)
	}
}

// Cut removes the elements from up to but not including to. Call Trim afterwards.
func (d *Deque) Cut(from, to int) {
	if from >= to {
		return
	}
	l, offset := d.locate(from)
	for left := to - from; ; l, offset = l.next, 0 {
		r := d.run(l)
		n := min(left, r.count()-offset)
		w := r.walk(offset)
		start := w.at
		if offset+n == r.count() {
			w.at = r.end()
		}
		w.seek(offset + n)
		d.replace(l, start, w.at, piece{})
		left -= n
		if left == 0 {
			return
		}
	}
}

// Remove deletes up to limit elements that equal text, from the start or, if reverse, from the end.
// It returns how many. Call Trim afterwards.
func (d *Deque) Remove(text []byte, limit int, reverse bool) (removed int) {
	if d.Len() == 0 {
		return 0
	}
	var room [8]byte
	unwanted := newItem(text, &room)
	l, _ := d.locate(firstIndex(0, d.Len(), reverse))
	for {
		removed += d.removeIn(l, unwanted, limit-removed, reverse)
		if l == nil || removed == limit || l.toward(reverse) == nil {
			return removed
		}
		l = l.toward(reverse)
	}
}

// Trim deletes the key if the list is now empty, and packs it if it is one run that is half full at most.
func (d *Deque) Trim() {
	switch c := d.chain(); {
	case d.Len() == 0:
		d.Delete()
	case c != nil && c.first == c.last && d.run(c.first).weight() <= heaviestRun/2:
		e := d.db.engine
		e.moving = append(e.moving[:0], d.run(c.first)...)
		d.boxing().releaseObject()
		copy(d.record().recode(newTag(List, packed), len(e.moving)), e.moving)
	}
}

func (d *Deque) store() *dict.Store { return d.db.engine.store }

func (d *Deque) chain() *chain {
	if o := d.object(); o != nil {
		return o.body.(*chain)
	}
	return nil
}

func (d *Deque) run(l *link) run {
	if l == nil {
		return d.value
	}
	return l.run(d.store())
}

func (d *Deque) locate(index int) (_ *link, offset int) {
	if c := d.chain(); c != nil && c.count > 0 {
		return c.locate(d.store(), index)
	}
	return nil, max(index, 0)
}

// firstIndex returns where a walk over the indexes from up to but not including to begins.
func firstIndex(from, to int, reverse bool) int {
	if reverse {
		return to - 1
	}
	return from
}

// enter returns a walker that is about to step over the element at an offset, and the steps it can make.
func (d *Deque) enter(l *link, offset int, reverse bool) (_ walker, steps int) {
	r := d.run(l)
	if reverse {
		return r.walk(offset + 1), offset + 1
	}
	return r.walk(offset), r.count() - offset
}

func (d *Deque) visit(from, to int, reverse bool, visit func(item) bool) {
	if from >= to {
		return
	}
	l, offset := d.locate(firstIndex(from, to, reverse))
	for left := to - from; ; {
		w, steps := d.enter(l, offset, reverse)
		for range min(steps, left) {
			if !visit(w.step(reverse)) {
				return
			}
		}
		left -= steps
		if left <= 0 {
			return
		}
		l = l.toward(reverse)
		offset = firstIndex(0, d.run(l).count(), reverse)
	}
}

func (d *Deque) removeIn(l *link, unwanted item, limit int, reverse bool) (removed int) {
	w, steps := d.enter(l, firstIndex(0, d.run(l).count(), reverse), reverse)
	for ; steps > 0 && removed < limit; steps-- {
		start := w.at
		if !w.step(reverse).equals(unwanted) {
			continue
		}
		end := w.at
		if reverse {
			start, end = end, start
		}
		d.replace(l, start, end, piece{})
		removed++
		if steps > 1 {
			w = walker{d.run(l).after(place{}), start}
		}
	}
	return removed
}

// put writes elements over n others, from an offset on.
func (d *Deque) put(l *link, offset, n int, elements ...[]byte) {
	r := d.run(l)
	start, end := r.end(), r.end()
	if offset < r.count() {
		w := r.walk(offset)
		start = w.at
		w.seek(offset + n)
		end = w.at
	}
	p := &d.db.engine.incoming
	p.encode(elements)
	d.replace(l, start, end, *p)
	if cap(p.data) > 2*heaviestRun {
		*p = piece{}
	}
}

// replace puts a piece in place of what lies between two places. A link that is left empty is removed.
func (d *Deque) replace(l *link, start, end place, p piece) {
	d.Touch()
	old := d.run(l).end()
	count := old.count - (end.count - start.count) + p.count
	if c := d.chain(); c != nil {
		if count == 0 {
			c.remove(d.store(), l)
			return
		}
		c.count += count - old.count
	}
	copy(d.spliceRun(l, runHeader+old.data+start.codes, runHeader+old.data+end.codes, len(p.codes)), p.codes)
	copy(d.spliceRun(l, runHeader+start.data, runHeader+end.data, len(p.data)), p.data)
	d.run(l).setTotals(count, old.weight-(end.weight-start.weight)+p.weight, old.codes-(end.codes-start.codes)+len(p.codes))
}

func (d *Deque) spliceRun(l *link, start, end, n int) []byte {
	if l == nil {
		return d.record().splice(start, end, n)
	}
	return l.splice(d.store(), start, end, n)
}
