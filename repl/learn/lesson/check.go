package lesson

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/session/walk"
)

// Evidence is what has happened since a step opened. Checks read it, and never the words typed, so
// any way of getting there passes.
type Evidence struct {
	Command string       // the name of the latest one
	Reply   reply.Reader // the latest from the engine
	Scanned int          // names that any scan has returned, in a walk or in a job
	Checked []string     // the exercises that --check has ever passed

	page    *pageFacts
	empties int // the longest run of empty pages in one walk
}

type pageFacts struct {
	names []string
	next  walk.Cursor
	walk  *walk.Walk // nil if the call continued none
	run   int        // of empty pages in that walk, up to this one
}

// NoteReply records the latest reply.
func (e *Evidence) NoteReply(r reply.Reader) { e.Reply = append(e.Reply[:0], r...) }

// NotePage records the latest page.
func (e *Evidence) NotePage(page *walk.Page) {
	previous := e.page
	e.page = &pageFacts{next: page.Next, walk: page.Walk}
	if page.Len == 0 && page.Walk != nil {
		e.page.run = 1
		if previous != nil && previous.walk == page.Walk {
			e.page.run += previous.run
		}
	}
	e.empties = max(e.empties, e.page.run)
	for item := range page.Items() {
		e.page.names = append(e.page.names, string(item.Name))
	}
}

// A fact reads values from the evidence. known is false if there is nothing to read yet.
type fact func(*Evidence) (values []string, known bool)

func facts() map[string]fact {
	return map[string]fact{
		"command": func(e *Evidence) ([]string, bool) { return []string{strings.ToLower(e.Command)}, true },
		"checked": func(e *Evidence) ([]string, bool) { return e.Checked, true },
		"reply":   func(e *Evidence) ([]string, bool) { return valuesIn(e.Reply), len(e.Reply) > 0 },
		"scanned": func(e *Evidence) ([]string, bool) { return []string{strconv.Itoa(e.Scanned)}, true },
		"empties": func(e *Evidence) ([]string, bool) { return []string{strconv.Itoa(e.empties)}, true },
		"page":    ofPage(func(p *pageFacts) []string { return p.names }),
		"cursor":  ofPage(func(p *pageFacts) []string { return []string{string(p.next)} }),
		"walk": ofWalk(func(w *walk.Walk) []string {
			if w.Finished {
				return []string{finished}
			}
			return []string{"open"}
		}),
		"found":      ofWalk((*walk.Walk).Names),
		"calls":      countOfWalk(func(w *walk.Walk) int { return w.Calls }),
		"resizes":    countOfWalk(func(w *walk.Walk) int { return len(w.Phases()) - 1 }),
		"returned":   countOfWalk(func(w *walk.Walk) int { return w.Returned }),
		"distinct":   countOfWalk(func(w *walk.Walk) int { return w.Audit().Distinct }),
		"duplicates": countOfWalk(func(w *walk.Walk) int { return len(w.Audit().Duplicates) }),
		"missed":     countOfWalk(func(w *walk.Walk) int { return len(w.Audit().Missed) }),
	}
}

const finished = "finished"

func ofPage(read func(*pageFacts) []string) fact {
	return func(e *Evidence) ([]string, bool) {
		if e.page == nil {
			return nil, false
		}
		return read(e.page), true
	}
}

func ofWalk(read func(*walk.Walk) []string) fact {
	return func(e *Evidence) ([]string, bool) {
		if e.page == nil || e.page.walk == nil {
			return nil, false
		}
		return read(e.page.walk), true
	}
}

func countOfWalk(count func(*walk.Walk) int) fact {
	return ofWalk(func(w *walk.Walk) []string { return []string{strconv.Itoa(count(w))} })
}

// valuesIn returns the plain values of a reply, however they are nested. A nil is no value.
func valuesIn(r reply.Reader) []string {
	var values []string
	for len(r) > 0 {
		if token := r.Next(); !token.Kind.IsAggregate() && token.Kind != reply.Null {
			values = append(values, string(token.Text))
		}
	}
	return values
}

// A check compares a fact, or the reply to a read command, with some values.
type check struct {
	line      int
	subject   [][]byte
	fact      fact // nil if the subject is a command
	relation  string
	values    []string
	otherwise string
}

func parseCheck(block Block) (check, error) {
	c := check{line: block.Line}
	if strings.Contains(block.Text, "\n") {
		return c, errors.New(`a check takes one line. Put what the learner should read under "Otherwise:"`)
	}
	words, err := argv.Split([]byte(block.Text))
	if err != nil {
		return c, err
	}
	for _, word := range words {
		switch text := string(word.Value); {
		case c.relation != "":
			c.values = append(c.values, text)
		case len(c.subject) > 0 && slices.Contains([]string{"is", "has", "above", "below"}, text):
			c.relation = text
		default:
			c.subject = append(c.subject, word.Value)
		}
	}
	if len(c.values) == 0 {
		return c, errors.New(`a check is a subject, then is, has, above or below, then a value, as in "cursor is 0"`)
	}
	if c.relation == "is" && slices.Equal(c.values, []string{"empty"}) {
		c.values = nil
	}
	if _, ok := number(c.values); !ok && (c.relation == "above" || c.relation == "below") {
		return c, fmt.Errorf("%q takes one number", c.relation)
	}
	if string(c.subject[0]) == "command" { // Names of commands have no case.
		c.values = strings.Fields(strings.ToLower(strings.Join(c.values, " ")))
	}
	return c, c.findSubject()
}

func (c *check) findSubject() error {
	if len(c.subject) == 1 {
		c.fact = facts()[string(c.subject[0])]
		if c.fact != nil {
			return nil
		}
	}
	if command := commands.Lookup(c.subject[0]); command == nil || command.Flags&commands.Write != 0 {
		return fmt.Errorf("cannot check %q. Name a Redis command that only reads, or one of: %s",
			c.subject[0], strings.Join(slices.Sorted(maps.Keys(facts())), ", "))
	}
	return nil
}

func (c *check) read(e *Evidence, peek func([][]byte) reply.Reader) (values []string, known bool) {
	if c.fact != nil {
		return c.fact(e)
	}
	return valuesIn(peek(c.subject)), true
}

func (c *check) holds(values []string) bool {
	switch c.relation {
	case "is":
		return slices.Equal(slices.Sorted(slices.Values(values)), slices.Sorted(slices.Values(c.values)))
	case "has":
		return !slices.ContainsFunc(c.values, func(value string) bool { return !slices.Contains(values, value) })
	}
	got, ok := number(values)
	limit, _ := number(c.values)
	return ok && (c.relation == "above" && got > limit || c.relation == "below" && got < limit)
}

func number(values []string) (_ float64, ok bool) {
	if len(values) != 1 {
		return 0, false
	}
	n, err := strconv.ParseFloat(values[0], 64)
	return n, err == nil
}

func (c *check) awaitsEndOfWalk() bool {
	return string(c.subject[0]) == "walk" && slices.Equal(c.values, []string{finished})
}

// WantsWholeWalk reports whether a task cannot be done before a walk is finished.
func (s *Step) WantsWholeWalk() bool {
	return slices.ContainsFunc(s.checks, func(c check) bool { return c.awaitsEndOfWalk() })
}

// IsDoneOutside reports whether a task waits for a pass of --check, and not for a command.
func (s *Step) IsDoneOutside() bool {
	return slices.ContainsFunc(s.checks, func(c check) bool { return string(c.subject[0]) == "checked" })
}

// WantsTypedCursors reports whether a lesson has a task that only a typed SCAN passes. Nothing in it
// then offers to make a walk's next call.
func (l *Lesson) WantsTypedCursors() bool {
	wantsScan := func(c check) bool {
		return string(c.subject[0]) == "command" && slices.Equal(c.values, []string{"scan"})
	}
	return slices.ContainsFunc(l.Steps, func(s Step) bool { return s.WantsWholeWalk() && slices.ContainsFunc(s.checks, wantsScan) })
}

// ChecksData reports whether a task is judged by the data, and so is meant to change it.
func (s *Step) ChecksData() bool {
	return slices.ContainsFunc(s.checks, func(c check) bool { return c.fact == nil })
}

// IsChallenge reports whether a task gives no recipe, so that a line may be one move of many.
func (s *Step) IsChallenge() bool { return len(s.checks) > 0 && s.checks[0].otherwise == "" }

// A Shortfall is the first check that a task has not passed.
type Shortfall struct {
	Line     int
	Found    []string // what the check's subject was
	Reply    string   // for the learner; may be empty
	Underway bool     // a walk has only to go on
}

// Assess returns nil if a task is done. peek runs a read command without changing anything.
func (s *Step) Assess(e *Evidence, peek func(words [][]byte) reply.Reader) *Shortfall {
	for _, c := range s.checks {
		if values, known := c.read(e, peek); !known || !c.holds(values) {
			return &Shortfall{c.line, values, c.otherwise, known && c.awaitsEndOfWalk()}
		}
	}
	return nil
}
