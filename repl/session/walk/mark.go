package walk

import "scansh/engine"

// A Mark is how an element that is in the table now stands in a walk.
type Mark uint8

// The marks, in the order that a legend lists them.
const (
	MarkReturned Mark = iota
	MarkToCome
	MarkMissed // there throughout, and behind the cursor. Until the walk ends, a resize may undo that.
	MarkTwice
	MarkAdded    // added since the first call, and not returned
	MarkFiltered // MATCH or TYPE drops it, or it has expired
	MarkUnknown  // the walk had no room left to remember it

	// Marks is how many marks there are.
	Marks = iota
)

// String returns the words that explain a mark.
func (m Mark) String() string {
	return [Marks]string{"returned", "to come", "missed", "returned twice", "added", "filtered out", "unknown"}[m]
}

// IsSurprise reports whether a mark is one that a walk over a quiet table never gives.
func (m Mark) IsSurprise() bool { return m == MarkMissed || m == MarkTwice }

// A Marker gives the elements of a scope their marks. A call or a change makes it stale.
type Marker struct {
	Table  Table
	walk   *Walk
	missed map[string]bool
}

// NewMarker returns a marker for w, the walk over a scope. If w is nil, everything is still to come.
func NewMarker(e *engine.Engine, scope engine.Scope, w *Walk) *Marker {
	m := &Marker{Table: TableOf(e, scope), walk: w}
	if w != nil && len(w.missed) > 0 {
		m.missed = make(map[string]bool, len(w.missed))
		for _, name := range w.missed {
			m.missed[name] = true
		}
	}
	return m
}

// Marker returns a marker for a walk on the embedded engine.
func (w *Walk) Marker() *Marker { return NewMarker(w.engine, w.Scope, w) }

// Mark returns an element's mark, and whether it was added during the walk.
func (m *Marker) Mark(element engine.Element) (_ Mark, isNew bool) {
	if m.walk == nil {
		return MarkToCome, false
	}
	e := m.walk.ledger.find(element.Name)
	return m.mark(element, e), e.addedAfter() != 0
}

func (m *Marker) mark(element engine.Element, e entry) Mark {
	w := m.walk
	filter := &w.phases[len(w.phases)-1].Filter
	switch {
	case e.lastCall() != 0:
		return MarkTwice
	case e.firstCall() != 0:
		return MarkReturned
	case m.missed[string(element.Name)]:
		return MarkMissed
	case element.Expired || !filter.PassesName(element.Name) || !filter.PassesType(element.Type):
		return MarkFiltered
	case e.addedAfter() != 0:
		return MarkAdded
	case !w.Finished && !m.Table.IsBehind(m.Table.Seed.Sum(element.Name), w.Cursor.Number()):
		return MarkToCome
	case !w.passesEveryFilter(element) || e.retypedAfter() != 0 && w.filtersByType():
		return MarkFiltered
	case w.Forgetful():
		return MarkUnknown
	case w.Finished:
		return MarkAdded // after the end, or the audit would have it as missed
	}
	return MarkMissed
}
