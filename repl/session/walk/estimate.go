package walk

import (
	"math"

	"scansh/engine/dict"
)

const (
	leastSample = 200 // names; 19 estimates in 20 from this many are within 14%
	mostSigmas  = 3   // how far from its expected value a count may be by chance
)

// A sample is what a walk knows for estimating its total. In Redis's order, the stretch of the table
// behind the cursor is a fair sample of the whole, unless something has thinned part of the table.
type sample struct {
	share      float64
	examined   int
	milestones []milestone // each at least twice as far as the one before
	isSpoiled  bool
}

// A milestone is how many names had been returned when a share of the table was done.
type milestone struct {
	share    float64
	returned int
}

// add takes in the latest page of a walk.
func (s *sample) add(page *Page, returned int) {
	share := page.Table.Share(page.Next.Number())
	before := page.Previous
	changed := before != nil && (before.Seed != page.Table.Seed || !before.Filter.Equal(&page.Scan.Filter))
	if changed || page.InSlot != nil || share <= s.share || page.Table.Order != dict.Reversed {
		s.isSpoiled = true
		return
	}
	s.share = share
	s.examined += page.Examined
	if n := len(s.milestones); n == 0 || share >= 2*s.milestones[n-1].share {
		// Clones of a walk share the array, so it is never appended to in place.
		s.milestones = append(s.milestones[:n:n], milestone{share, returned})
	}
}

// Estimate returns about how many names the whole walk will return, or 0 if that cannot be said fairly.
func (w *Walk) Estimate() int {
	s := &w.sample
	// A cluster's cursors hold a slot, and slots are no fair sample.
	if w.Finished || s.isSpoiled || w.Place.Nodes != nil || w.Returned < leastSample || len(s.milestones) < 2 {
		return 0
	}
	// A delete that stopped halfway leaves the start of the table thinner than the rest.
	for _, m := range s.milestones {
		if !isPlausible(m.returned, w.Returned, m.share/s.share) {
			return 0
		}
	}
	if w.SeesTable() {
		view := w.engine.View(w.Scope)
		if !isPlausible(s.examined, view.Len(), s.share) {
			return 0
		}
	}
	return int(float64(w.Returned) / s.share)
}

// isPlausible reports whether chance could put count of total evenly spread names in a share of the line.
func isPlausible(count, total int, share float64) bool {
	const slack = 10 // a page ends on a full bucket, which raises small counts
	expected := float64(total) * share
	return math.Abs(float64(count)-expected) <= mostSigmas*math.Sqrt(expected*(1-share))+slack
}
