package prose

import (
	"cmp"
	"fmt"
	"slices"

	"scansh/engine/dict"
	"scansh/repl/session/walk"
)

type whyData struct {
	Name         Name        `json:"name"`
	Fate         walk.Fate   `json:"fate"`
	Visits       []visitData `json:"visits"` // nil on a real server
	ReturnedIn   []int       `json:"returned_in"`
	AddedAfter   *int        `json:"added_after_call"`
	RemovedAfter *int        `json:"removed_after_call"`
}

type visitData struct {
	Call   int    `json:"call"`
	Bucket uint64 `json:"bucket"`
	Size   int    `json:"size"`
}

// A moment is one line of a name's story. Events between calls sort after the call before them.
type moment struct {
	call    int
	between bool
	text    string
}

// Why tells why a walk did or did not return a name.
func (p *Painter) Why(w *walk.Walk, name []byte) Screen {
	story, s := w.Why(name), p.sheet()
	data := whyData{Name: Name(name), Fate: story.Fate, ReturnedIn: []int{}}
	for _, call := range []int{story.FirstCall, story.LastCall} {
		if call != 0 {
			data.ReturnedIn = append(data.ReturnedIn, call)
		}
	}
	if !w.SeesTable() {
		s.say("", "%s %s", p.mention(name), s.verdict(w, name, &story))
		s.open("its bucket, and when it was added or removed, cannot be known from outside a real server")
		return s.screen(data)
	}
	data.Visits = []visitData{}
	for _, visit := range story.Visits {
		data.Visits = append(data.Visits, visitData{visit.Call, bucketIn(visit.Table, name), visit.Shape.Size})
	}
	if story.AddedAfter != 0 {
		data.AddedAfter = &story.AddedAfter
	}
	if story.RemovedAfter != 0 {
		data.RemovedAfter = &story.RemovedAfter
	}
	if first := w.Phases()[0]; first.Shape.Size > 0 {
		s.hash(first.Table, name)
		s.say("  ", "at the start, that is %s", s.place(first.Table, name))
	}
	s.timeline(s.moments(w, name, &story))
	s.say("", "%s %s", p.mention(name), s.verdict(w, name, &story))
	return s.screen(data)
}

// Fate is the last sentence of Why.
func (p *Painter) Fate(w *walk.Walk, name []byte) string {
	return p.mention(name) + " " + p.sheet().verdict(w, name, new(w.Why(name)))
}

// Hashing tells how a name comes to its bucket.
func (p *Painter) Hashing(table walk.Table, name []byte) string {
	s := p.sheet()
	if table.Shape.Size == 0 {
		s.say("", "%s is in no bucket: a compact collection has none", p.mention(name))
	} else {
		s.hash(table, name)
		s.say("  ", "that is %s", s.place(table, name))
	}
	return s.text.String()
}

func (s *sheet) hash(table walk.Table, name []byte) {
	s.say("", "the hash function turns %s into …%s; the last bits pick its bucket", s.mention(name), binary(table.Seed.Sum(name), max(256, table.Shape.Size)))
}

func bucketIn(table walk.Table, name []byte) uint64 { return table.BucketOf(table.Seed.Sum(name)) }

func (s *sheet) place(table walk.Table, name []byte) string {
	bucket := bucketIn(table, name)
	if table.Shape.Size == 1 {
		return "bucket " + s.cursor(bucket) + ", the only one"
	}
	return fmt.Sprintf("bucket %s (%s) of %s", s.cursor(bucket), binary(bucket, table.Shape.Size), Number(table.Shape.Size))
}

func (s *sheet) moments(w *walk.Walk, name []byte, story *walk.Story) []moment {
	var moments []moment
	for _, visit := range story.Visits {
		text := "read the whole collection"
		if visit.Shape.Size > 0 {
			text = "visited " + s.place(visit.Table, name)
		}
		switch visit.Call {
		case story.FirstCall:
			text += ": " + s.Good.Paint("returned")
		case story.LastCall:
			text += ": " + s.Warning.Paint("returned again")
		}
		moments = append(moments, moment{visit.Call, false, text})
	}
	var changes []moment
	if story.RemovedAfter != 0 {
		changes = append(changes, moment{story.RemovedAfter, true, "it was removed"})
	}
	if story.AddedAfter != 0 {
		changes = append(changes, moment{story.AddedAfter, true, "it was added"})
	}
	if !story.Present {
		slices.Reverse(changes)
	}
	moments = append(moments, changes...)
	phases := w.Phases()
	if !w.Finished { // The table may have changed since the last call.
		phases = append(slices.Clone(phases), walk.Phase{FirstCall: w.Calls + 1, Table: w.Marker().Table})
	}
	for i, phase := range phases[1:] {
		if change := TableChange(phases[i].Table, phase.Table); change != "" {
			if phase.Shape.Size > 0 {
				change += "; it is now in bucket " + s.cursor(bucketIn(phase.Table, name))
			}
			moments = append(moments, moment{phase.FirstCall - 1, true, change})
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.call, b.call) })
	return moments
}

func (s *sheet) timeline(moments []moment) {
	const mostShown = 8
	if hidden := len(moments) - mostShown; hidden > 0 {
		s.row("  (%s)", Count(hidden, "earlier event"))
		moments = moments[hidden:]
	}
	for _, m := range moments {
		if m.between {
			s.say("  ", "after call %s, %s", Number(m.call), m.text)
		} else {
			s.say("  ", "call %s %s", Number(m.call), m.text)
		}
	}
}

func (s *sheet) verdict(w *walk.Walk, name []byte, story *walk.Story) string {
	never := "was " + s.Warning.Paint("not returned") + ": "
	last := w.Phases()[len(w.Phases())-1]
	if len(story.Visits) > 0 {
		last = story.Visits[len(story.Visits)-1].Phase
	}
	switch story.Fate {
	case walk.Returned:
		return fmt.Sprintf("was %s, by call %s.", s.Good.Paint("returned"), Number(story.FirstCall))
	case walk.Repeated:
		return fmt.Sprintf("was %s, by calls %s and %s%s.", s.Warning.Paint("returned twice"),
			Number(story.FirstCall), Number(story.LastCall), s.causeOfRepeat(name, story))
	case walk.Pending:
		if mark, _ := w.Marker().Mark(story.Now); mark == walk.MarkMissed {
			return "will be " + s.Bad.Paint("missed") + ": it moved to a bucket that the cursor has passed."
		}
		return "has " + s.Note.Paint("not been returned yet") + ": no call has visited its bucket."
	case walk.DroppedByMatch:
		return never + "MATCH " + s.mention(last.Filter.Pattern) + " does not match it. " + s.Command.Paint(":match") + " shows where they part."
	case walk.DroppedByType:
		return never + "it is not of the type that TYPE asks for."
	case walk.Expired:
		return never + "it has expired."
	case walk.AddedBehind:
		return never + "it was added when the cursor had passed its bucket. SCAN allows that."
	case walk.RemovedAhead:
		return never + "it was removed before the cursor reached its bucket."
	case walk.AddedAfterEnd:
		return never + "it is there now, but was added after the walk ended."
	case walk.Absent:
		return never + "it is not there, and was not added or removed during the walk."
	case walk.Missed:
		return "was " + s.Bad.Paint("missed") + ": it was there throughout, but moved to a bucket that the cursor had passed."
	default:
		if w.Forgetful() {
			return s.Warning.Paint("may or may not have been returned") + ": " + whyForgetful(w) + "."
		}
		return "has " + s.Warning.Paint("not been seen") + " by this walk, and why cannot be known."
	}
}

func (s *sheet) causeOfRepeat(name []byte, story *walk.Story) string {
	visit := func(call int) int {
		return slices.IndexFunc(story.Visits, func(v walk.Visit) bool { return v.Call == call })
	}
	i, j := visit(story.FirstCall), visit(story.LastCall)
	if i < 0 || j < 0 {
		return ""
	}
	first, again := story.Visits[i].Table, story.Visits[j].Table
	from, to := s.cursor(bucketIn(first, name)), s.cursor(bucketIn(again, name))
	switch {
	case again.Shape.Size == 0:
		return ": a compact collection is returned whole"
	case scrambled(first, again):
		return ": the cursor no longer marked the same place"
	case again.Order == dict.Plain:
		return fmt.Sprintf(": the resize moved it from bucket %s to bucket %s, which the upward count had yet to reach", from, to)
	}
	return fmt.Sprintf(": the shrink merged bucket %s of %s, already visited, with unvisited ones into bucket %s of %s, and a bucket is returned whole",
		from, Number(first.Shape.Size), to, Number(again.Shape.Size))
}
