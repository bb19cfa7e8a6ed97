package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/repl/output/prose"
)

// work compares what a program got done with what SCAN's guarantees let it be sure of.
type work struct {
	*task
	due        int // names that match and were there throughout
	optional   int // names that match and were returned, but were added or removed during the walk
	repeats    int // times that one of either kind was returned again
	unreturned int // names that were due, and that no call returned

	missed    []*entry // due, and not printed or deleted
	lost      []*entry // removed, though they had to stay
	junk      int      // lines that were printed, and not asked for
	firstJunk string
	strays    int  // lines of junk that name something that does not match
	count     int  // as printed
	counted   bool // the output is one number
}

func assess(t *trial, output string) work {
	w := work{task: t.task}
	var printed map[*entry]bool
	switch t.exercise {
	case List, Fields:
		printed = w.readNames(output, t.data)
	case Count:
		w.readCount(output)
	case Delete:
	}
	for _, c := range t.calls {
		w.repeats += c.repeats
	}
	for _, e := range t.data.entries {
		if e.transient {
			if e.matches && e.firstCall > 0 {
				w.optional++
			}
			continue
		}
		stored, toDelete := t.data.has(e), t.exercise == Delete && e.matches
		if !stored && !toDelete {
			w.lost = append(w.lost, e)
		}
		if toDelete && stored || printed != nil && e.matches && !printed[e] {
			w.missed = append(w.missed, e)
		}
		if e.matches {
			w.due++
		}
		if e.matches && e.firstCall == 0 {
			w.unreturned++
		}
	}
	return w
}

func (w *work) readNames(output string, data *database) map[*entry]bool {
	printed := map[*entry]bool{}
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		e := data.byName[line]
		if e != nil && e.matches {
			printed[e] = true
			continue
		}
		if e != nil {
			w.strays++
		}
		if w.junk == 0 {
			w.firstJunk = line
		}
		w.junk++
	}
	return printed
}

func (w *work) readCount(output string) {
	text := strings.TrimSpace(output)
	count, err := strconv.Atoi(text)
	if err != nil {
		w.junk, w.firstJunk = 1, text
		return
	}
	w.count, w.counted = count, true
}

// fallsShort reports whether the program left out something that was due. A count of keys that it
// never saw can only be right by luck.
func (w *work) fallsShort() bool {
	return len(w.missed) > 0 || w.counted && (w.count < w.due || w.unreturned > 0)
}

// goesTooFar reports whether the program printed, deleted or counted more than it may.
func (w *work) goesTooFar() bool {
	return w.strays > 0 || w.exercise == Delete && len(w.lost) > 0 || w.counted && w.count > w.due+w.optional
}

// missedAllOf reports whether the program handled nothing that a call returned.
func (w *work) missedAllOf(c *call) bool {
	others := slices.DeleteFunc(slices.Clone(w.missed), func(e *entry) bool { return e.firstCall != c.number })
	return len(others) == c.size-c.strays-c.repeats
}

// cost is a sentence without its full stop, or empty if the work was done all the same.
func (w *work) cost() string {
	switch {
	case len(w.lost) > 0:
		return fmt.Sprintf("%s that had to stay %s lost", prose.Count(len(w.lost), w.noun()), were(len(w.lost)))
	case len(w.missed) > 0:
		return w.share(len(w.missed)) + " missed"
	case w.counted && (w.count < w.due || w.goesTooFar()):
		return fmt.Sprintf("It printed %d, and the answer is %s", w.count, w.rightCount())
	case w.unreturned > 0:
		return w.share(w.unreturned) + " never seen"
	case w.junk > 0 && w.exercise != Count:
		return fmt.Sprintf("%s of its output %s wrong", prose.Count(w.junk, "line"), were(w.junk))
	}
	return ""
}

// share begins a sentence about n of the names that were due.
func (w *work) share(n int) string {
	return fmt.Sprintf("%s of %s %s", prose.Number(n), prose.Count(w.due, w.noun()), were(n))
}

func (w *work) rightCount() string {
	if w.optional > 0 {
		return fmt.Sprintf("from %d to %d", w.due, w.due+w.optional)
	}
	return strconv.Itoa(w.due)
}

func were(n int) string {
	if n == 1 {
		return "was"
	}
	return "were"
}
