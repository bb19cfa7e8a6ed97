package walk

import (
	"slices"

	"scansh/engine"
	"scansh/engine/dict"
)

// A Fate is the reason that a name was or was not returned.
type Fate string

// The fates.
const (
	Returned       Fate = "returned"
	Repeated       Fate = "repeated"
	Pending        Fate = "pending"          // its bucket is still ahead
	DroppedByMatch Fate = "dropped_by_match" // or will be, when its bucket is visited
	DroppedByType  Fate = "dropped_by_type"
	Expired        Fate = "expired"
	AddedBehind    Fate = "added_behind" // the cursor had passed its bucket
	RemovedAhead   Fate = "removed_ahead"
	AddedAfterEnd  Fate = "added_after_end"
	Absent         Fate = "absent"
	Missed         Fate = "missed"
	Unknown        Fate = "unknown"
)

// A Story is what happened to one name during a walk. In it, call number 0 means never.
type Story struct {
	Fate                     Fate
	FirstCall, LastCall      int // the first call that returned it, and the last that repeated it
	AddedAfter, RemovedAfter int // the latest of each
	Visits                   []Visit
	Now                      engine.Element
	Present                  bool
}

// A Visit is a call that looked in the bucket where a name belongs.
type Visit struct {
	Call int
	Phase
}

// Why tells a name's story.
func (w *Walk) Why(name []byte) Story {
	e := w.ledger.find(name)
	s := Story{FirstCall: e.firstCall(), LastCall: e.lastCall(), AddedAfter: e.addedAfter(), RemovedAfter: e.removedAfter()}
	if w.SeesTable() {
		view := w.engine.View(w.Scope)
		s.Now, s.Present = view.Find(name)
		s.Visits = w.visits(name, &s)
	}
	switch {
	case s.LastCall != 0:
		s.Fate = Repeated
	case s.FirstCall != 0:
		s.Fate = Returned
	case !slices.ContainsFunc(w.phases, func(p Phase) bool { return p.Filter.PassesName(name) }):
		s.Fate = DroppedByMatch
	case !w.SeesTable() || w.Forgetful() && e == nil || w.Calls > len(w.cursors):
		s.Fate = Unknown
	default:
		s.Fate = w.whyNot(name, &s, e)
	}
	return s
}

// whyNot finds the fate of a name that never came.
func (w *Walk) whyNot(name []byte, s *Story, e entry) Fate {
	// With no visit to go by, the latest call stands in for the one that should have been made.
	visit := Visit{w.Calls, w.phases[len(w.phases)-1]}
	if len(s.Visits) > 0 {
		visit = s.Visits[len(s.Visits)-1]
	}
	ahead := len(s.Visits) == 0 && !w.Finished
	switch {
	case slices.Contains(w.missed, string(name)):
		return Missed
	case e == nil && !s.Present:
		return Absent
	case s.Now.Expired:
		return Expired
	case !visit.Filter.PassesName(name):
		return DroppedByMatch
	case s.Present && !visit.Filter.PassesType(s.Now.Type):
		return DroppedByType
	case ahead && s.Present:
		return Pending
	case s.AddedAfter >= visit.Call || s.AddedAfter != 0 && len(s.Visits) == 0 && s.Present:
		return AddedBehind
	case s.RemovedAfter != 0 && (s.RemovedAfter < visit.Call || len(s.Visits) == 0):
		return RemovedAhead
	case visit.Filter.ByType && e != nil:
		return DroppedByType
	case e == nil && len(s.Visits) > 0 && w.Finished:
		return AddedAfterEnd
	}
	return Unknown
}

// visits replays the walk's cursors against the bucket that the name had in each phase.
func (w *Walk) visits(name []byte, s *Story) []Visit {
	var visits []Visit
	for i, phase := range w.phases {
		end := len(w.cursors) + 1
		if i+1 < len(w.phases) {
			end = min(end, w.phases[i+1].FirstCall)
		}
		hash := phase.Seed.Sum(name)
		for call := phase.FirstCall; call < end; call++ {
			next := w.Cursor.Number()
			if call < len(w.cursors) {
				next = w.cursors[call]
			}
			if call == s.FirstCall || call == s.LastCall || phase.covers(w.cursors[call-1], next, hash) {
				visits = append(visits, Visit{call, phase})
			}
		}
	}
	return visits
}

// covers reports whether a call from one cursor to the next surely visited the bucket of a hash.
func (t Table) covers(from, next, hash uint64) bool {
	small, large := t.Shape.Sizes()
	if small == 0 {
		return true
	}
	// During a resize, a call starts part of the way through the larger array's share of its first step.
	begun := t.Order.Place(from, small) <= t.Order.Place(hash, small) &&
		(t.Order == dict.Plain || t.Order.Place(from, large) <= t.Order.Place(hash, large))
	return begun && (next == 0 || t.Order.Place(hash, small) < t.Order.Place(next, small))
}
