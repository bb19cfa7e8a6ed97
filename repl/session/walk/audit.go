package walk

import (
	"slices"

	"scansh/engine"
)

// An Audit says how a walk stands against SCAN's two guarantees. Each list is sorted, and is nil if
// it cannot be known.
type Audit struct {
	Distinct   int      // valid if Duplicates is known
	Duplicates []string // came more than once
	Missed     []string // present throughout and passed every filter, but never came
	Phantoms   []string // came, though absent throughout
}

// Forgetful reports whether the walk has met names that it does not remember.
func (w *Walk) Forgetful() bool { return w.Lapse() != 0 }

// Lapse returns why the walk is forgetful, or 0.
func (w *Walk) Lapse() Lapse { return w.ledger.lapse }

// Repeats is how many times a name has been returned again. It is 0 if the walk has forgotten its names.
func (w *Walk) Repeats() int {
	if w.Forgetful() {
		return 0
	}
	return w.Returned - w.distinct
}

// CountsChanges reports whether Added and Removed are known.
func (w *Walk) CountsChanges() bool { return w.SeesTable() && !w.lostCount }

// noteChange is told of each change to the walk's scope.
func (w *Walk) noteChange(event engine.Event, name []byte) {
	switch event {
	case engine.Added:
		w.Added++
	case engine.Removed:
		w.Removed++
	case engine.Retyped:
	case engine.Lost:
		w.ledger.table.Release()
		w.forget(Replaced)
		w.lostCount = true
		return
	}
	w.ledger.entry(name).noteChange(event, w.Calls)
}

// Audit returns the walk's audit so far.
func (w *Walk) Audit() Audit {
	var audit Audit
	if w.SeesTable() {
		audit.Phantoms = sorted(w.phantoms)
	}
	if w.Forgetful() {
		return audit
	}
	var duplicates []string
	for ref := range w.ledger.table.All() {
		name, value := w.ledger.store.Record(ref).Fields()
		if entry(value).lastCall() != 0 {
			duplicates = append(duplicates, string(name))
		}
	}
	audit.Distinct, audit.Duplicates = w.distinct, sorted(duplicates)
	if w.SeesTable() && w.Finished {
		audit.Missed = sorted(w.missed)
	}
	return audit
}

// Names returns each name that the walk remembers returning, once.
func (w *Walk) Names() []string {
	var names []string
	for ref := range w.ledger.table.All() {
		if name, value := w.ledger.store.Record(ref).Fields(); entry(value).firstCall() != 0 {
			names = append(names, string(name))
		}
	}
	return names
}

func sorted(names []string) []string {
	list := append([]string{}, names...)
	slices.Sort(list)
	return slices.Compact(list)
}

// findMissed runs as the walk ends. What is there then, and was never added on the way, was there
// throughout.
func (w *Walk) findMissed(view *engine.View) {
	// If nothing went, then all that came is still there, and a count shows whether that is everything.
	if w.Forgetful() || w.Removed == 0 && len(w.phantoms) == 0 && w.distinct == view.Len() {
		return
	}
	for element := range view.All() {
		if element.Expired || !w.passesEveryFilter(element) {
			continue
		}
		e := w.ledger.find(element.Name)
		if e.firstCall() == 0 && e.addedAfter() == 0 && (e.retypedAfter() == 0 || !w.filtersByType()) {
			w.missed = append(w.missed, string(element.Name))
		}
	}
}

func (w *Walk) passesEveryFilter(element engine.Element) bool {
	for i := range w.phases {
		if filter := &w.phases[i].Filter; !filter.PassesName(element.Name) || !filter.PassesType(element.Type) {
			return false
		}
	}
	return true
}

func (w *Walk) filtersByType() bool {
	return slices.ContainsFunc(w.phases, func(p Phase) bool { return p.Filter.ByType })
}
