package prose

import (
	"fmt"
	"slices"

	"scansh/commands/argv"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/session/walk"
)

// reportData has nil for whatever cannot be known.
type reportData struct {
	Finished   bool   `json:"finished"`
	Calls      int    `json:"calls"`
	EmptyPages int    `json:"empty_pages"`
	Returned   int    `json:"returned"`
	Distinct   *int   `json:"distinct"`
	Added      *int   `json:"added"`
	Removed    *int   `json:"removed"`
	Duplicates []Name `json:"duplicates"`
	Missed     []Name `json:"missed"`
	Phantoms   []Name `json:"phantoms"`

	Nodes []string `json:"nodes,omitempty"`
	Doubt string   `json:"disturbed,omitempty"`
}

// Report draws the audit of a walk.
func (p *Painter) Report(w *walk.Walk) Screen {
	audit, s := w.Audit(), p.sheet()
	data := reportData{
		Finished: w.Finished && w.Doubt == "", Calls: w.Calls, EmptyPages: w.EmptyPages, Returned: w.Returned,
		Duplicates: names(audit.Duplicates), Missed: names(audit.Missed), Phantoms: names(audit.Phantoms),
		Nodes: w.Place.Nodes, Doubt: w.Doubt,
	}
	state := p.Warning.Paint("NOT FINISHED") + " after "
	if w.Doubt != "" {
		state = p.Bad.Paint("NOT COMPLETE") + " after "
	} else if w.Finished {
		state = p.Good.Paint("FINISHED") + " in "
	}
	state += Count(w.Calls, "call")
	if w.EmptyPages > 0 {
		state += ", " + Number(w.EmptyPages) + " empty"
	}
	s.say("", "%s · %s", p.Command.Paint(highlight.Clip(argv.Spell(w.Title()), p.Width/2)), state)
	totals := "returned " + Number(w.Returned)
	if audit.Duplicates != nil {
		data.Distinct = &audit.Distinct
		totals += ", distinct " + Number(audit.Distinct)
	}
	if w.CountsChanges() {
		data.Added, data.Removed = new(w.Added), new(w.Removed)
		totals += fmt.Sprintf(" · meanwhile %s added, %s removed", Number(w.Added), Number(w.Removed))
	}
	s.say("  ", "%s", totals)
	s.phaseChanges(w.Phases())
	s.guarantees(w, audit)
	s.duplicates(w, audit)
	return s.screen(data)
}

func names(list []string) []Name {
	if list == nil {
		return nil
	}
	converted := make([]Name, len(list))
	for i, name := range list {
		converted[i] = Name(name)
	}
	return converted
}

func (s *sheet) phaseChanges(phases []walk.Phase) {
	const mostShown = 4
	changes := 0
	for i, phase := range phases[1:] {
		change := TableChange(phases[i].Table, phase.Table)
		if change == "" && !phases[i].Filter.Equal(&phase.Filter) {
			change = "the filter changed"
		}
		if change == "" {
			continue
		}
		changes++
		if changes <= mostShown {
			s.say("  ", "after call %s, %s", Number(phase.FirstCall-1), change)
		}
	}
	if changes > mostShown {
		s.row("  and %s", Count(changes-mostShown, "more change"))
	}
}

func (s *sheet) good(format string, args ...any) {
	s.say("  "+s.Good.Paint("✓")+" ", format, args...)
}
func (s *sheet) bad(format string, args ...any)  { s.say("  "+s.Bad.Paint("✗")+" ", format, args...) }
func (s *sheet) open(format string, args ...any) { s.say("  "+s.Note.Paint("?")+" ", format, args...) }

func (s *sheet) guarantees(w *walk.Walk, audit walk.Audit) {
	element := Noun(w.Scope)
	if !w.SeesTable() {
		s.route(w)
		s.open("what was added, removed, missed or wrongly returned cannot be known from outside a real server")
		return
	}
	matching := element
	if slices.ContainsFunc(w.Phases(), func(p walk.Phase) bool { return p.Filter.ByPattern || p.Filter.ByType }) {
		matching = "matching " + element
	}
	switch {
	case w.Forgetful():
		s.open("whether any %s was missed is no longer known", element)
	case !w.Finished:
		s.open("whether any %s is missed is known at the end; %s goes there", element, s.Command.Paint(":all"))
	case len(audit.Missed) == 0:
		s.good("every %s that was there from start to end was returned", matching)
	default:
		s.bad("%s never returned, though there from start to end%s", s.Bad.Paint(Count(len(audit.Missed), matching)), whyMissed(w.Phases()))
		s.examples(audit.Missed)
	}
	if len(audit.Phantoms) == 0 {
		s.good("every %s returned existed at some time during the walk", element)
	} else {
		s.bad("%s returned that never existed during the walk", s.Bad.Paint(Count(len(audit.Phantoms), element)))
		s.examples(audit.Phantoms)
	}
}

func (s *sheet) duplicates(w *walk.Walk, audit walk.Audit) {
	switch {
	case w.Forgetful():
		s.open("repeats are no longer known: %s", whyForgetful(w))
	case len(audit.Duplicates) == 0:
		s.good("no %s was returned twice", Noun(w.Scope))
	default:
		s.say("  "+s.Warning.Paint("!")+" ", "%s returned twice, which SCAN allows%s", Count(len(audit.Duplicates), Noun(w.Scope)), whyRepeated(w))
		s.examples(audit.Duplicates)
	}
}

func whyForgetful(w *walk.Walk) string {
	switch w.Lapse() {
	case walk.OutOfMemory:
		return "the walk forgot its names to stay within maxmemory"
	case walk.Replaced:
		return "what it walks over was replaced whole too often to follow"
	default:
		return "a walk remembers " + Count(walk.MaxNames, "name")
	}
}

// examples lists names on up to three lines.
func (s *sheet) examples(list []string) {
	const indent, lines = "    ", 3
	s.say(indent, "%s", s.List(list, max(s.Width-len(indent), lines*(s.Width-len(indent)-longestMention/2))))
}

// changed reports whether test holds for any two successive phases.
func changed(phases []walk.Phase, test func(before, after walk.Table) bool) bool {
	for i, phase := range phases[1:] {
		if test(phases[i].Table, phase.Table) {
			return true
		}
	}
	return false
}

func scrambled(before, after walk.Table) bool {
	return before.Seed != after.Seed || before.Order != after.Order
}

func whyMissed(phases []walk.Phase) string {
	switch {
	case changed(phases, scrambled):
		return ": the cursor no longer marked the same place"
	case phases[0].Order == dict.Plain:
		return ": the shrink moved them to buckets that the upward count had passed"
	}
	return ""
}

// whyRepeated names the cause of repeats, unless names came and went, which makes several possible.
func whyRepeated(w *walk.Walk) string {
	if w.Removed > 0 && w.Added > 0 || !w.SeesTable() {
		return ""
	}
	phases := w.Phases()
	switch {
	case changed(phases, scrambled):
		return ": the cursor no longer marked the same place"
	case phases[len(phases)-1].Shape.Size == 0:
		return ": a compact collection is returned whole"
	case phases[0].Order == dict.Plain:
		return ": the resize moved them ahead of the upward count"
	}
	return ": a shrink merged visited buckets with unvisited ones"
}
