package prose

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"

	"scansh/engine"
	"scansh/engine/dict"
	"scansh/engine/glob"
	"scansh/highlight"
	"scansh/repl/session/walk"
)

// Explained is the set of surprises, things that people tend to misread, that have had their note.
type Explained uint16

const (
	emptyPage Explained = 1 << iota
	overCount
	overCountInValkey
	compact
	repeat
	strayCursor
	resize
	likeRegex
	likeSubstring
	notByScore
)

// first reports whether a surprise is new, and counts it as explained.
func (e *Explained) first(surprise Explained) bool {
	isNew := *e&surprise == 0
	*e |= surprise
	return isNew
}

// Notes explains what is surprising about a page. A lesson is given once; a change in the middle of
// a walk is reported each time. e is nil on a real server, and over is the walk over the page's scope.
func (p *Painter) Notes(page *walk.Page, over *walk.Walk, e *engine.Engine, explained *Explained) string {
	n := notes{p.sheet(), page, e, explained}
	if page.Walk == nil {
		n.strayCursor(over)
	}
	if page.Previous != nil {
		n.changes(page.Previous)
	}
	if page.Repeat != nil && explained.first(repeat) {
		n.add("SCAN may return a %s twice, so make the work safe to repeat. %s shows how it happened.",
			Noun(page.Scope), p.Command.Paint(":why "+highlight.ClipName(page.Repeat, longestMention)))
	}
	if page.Len == 0 && page.Scan.Filter.ByPattern {
		n.pattern(page.Scan.Filter.Pattern)
	}
	n.size()
	n.scoreOrder()
	return n.text.String()
}

type notes struct {
	*sheet
	page      *walk.Page
	engine    *engine.Engine
	explained *Explained
}

func (n notes) add(format string, args ...any) { n.say(n.Note.Paint("note:")+" ", format, args...) }

func (n notes) size() {
	page := n.page
	size := fmt.Sprintf("%s for COUNT %d.", Count(page.Len, Noun(page.Scope)), page.Scan.Count)
	// From outside, a compact collection and a crowded last bucket look the same.
	whole := !page.Scope.IsKeyspace() && page.Table.Shape.Size == 0 && page.Given == walk.Zero && page.Next == walk.Zero
	switch {
	case page.Len == 0 && page.Next != walk.Zero && n.explained.first(emptyPage):
		n.add("An empty page is not the end. Only cursor 0 is.")
	case int64(page.Len) <= page.Scan.Count:
	case whole && n.engine == nil:
		if n.explained.first(compact) {
			n.add("%s A small collection has no table, and is returned whole whatever the COUNT.", size)
		}
	case n.engine != nil && page.Table.Shape.Size == 0:
		if n.explained.first(compact) {
			n.add("%s This %s is compact: it has no table, so it is returned whole. A larger one is returned in pages.",
				size, typeName(page.Scope.Type))
		}
	case n.engine != nil && n.engine.Model() == dict.Valkey:
		if n.explained.first(overCountInValkey) {
			n.add("%s A bucket is always returned whole, and Valkey keeps several to a bucket.", size)
		}
	case n.explained.first(overCount):
		n.add("%s A bucket is always returned whole.", size)
	}
}

// scoreOrder waits for a sorted set with a table, because a compact one happens to be in order.
func (n notes) scoreOrder() {
	page := n.page
	hasTable := page.Table.Shape.Size > 0 || page.Next != walk.Zero
	if page.Scope.Type == engine.SortedSet && hasTable && page.Len > 0 && n.explained.first(notByScore) {
		n.add("ZSCAN does not return members in score order. ZRANGE does.")
	}
}

func (n notes) strayCursor(over *walk.Walk) {
	if !n.explained.first(strayCursor) {
		return
	}
	cursor := n.cursorText(n.page.Given)
	if over != nil {
		if call := over.CallGiven(n.page.Given); call != 0 {
			n.add("Call %d already used cursor %s. The server remembers nothing, so it simply went there again.", call, cursor)
			return
		}
	}
	if !n.page.Given.IsNumber() {
		n.add("No open walk is at cursor %s, so scansh cannot tell what was returned before it.", cursor)
		return
	}
	n.add("No walk returned cursor %s. It is accepted, but it names a bucket, not an offset: what comes before that bucket is skipped.", cursor)
}

func (n notes) changes(before *walk.Phase) {
	now := n.page.Table
	if change := TableChange(before.Table, now); change != "" {
		n.add("Since the last call, %s.%s", change, n.consequence(before.Table, now))
	}
	if !before.Filter.Equal(&n.page.Scan.Filter) {
		n.add("The filter changed mid-walk. It applies from here on: buckets already passed are not searched again.")
	}
}

func (n notes) consequence(before, now walk.Table) string {
	switch {
	case before.Seed != now.Seed || before.Order != now.Order:
		return " The cursor no longer marks the same place, and nothing is guaranteed."
	case before.Shape.Size == now.Shape.Size || now.Shape.Size == 0:
		return ""
	case now.Order == dict.Plain && now.Shape.Size < before.Shape.Size:
		return " Counting upward, the cursor may now skip some."
	case now.Order == dict.Plain:
		return " Counting upward, the cursor will meet some again."
	case !n.explained.first(resize):
		return ""
	case now.Shape.Size < before.Shape.Size:
		return " The cursor still holds: nothing is lost, but some may be returned twice."
	}
	return " The cursor still holds: nothing is lost or repeated."
}

// TableChange says how the table differs between two calls, or returns "" if it is not worth a word.
func TableChange(before, now walk.Table) string {
	from, to := before.Shape, now.Shape
	switch {
	case before.Seed != now.Seed:
		return "the table was rebuilt under another seed"
	case before.Order != now.Order:
		return "the order became " + now.Order.String()
	case to.Size == 0 && from.Size != 0:
		return "the table went away: the key was deleted, or replaced by a compact one"
	case from.Size == to.Size && from.Resizing() && !to.Resizing():
		return "the resize to " + Count(to.Size, "bucket") + " finished"
	case from.Size == to.Size:
		return ""
	}
	verb, begun := "grew", "began to grow"
	if to.Size < from.Size {
		verb, begun = "shrank", "began to shrink"
	}
	if to.Resizing() {
		verb = begun
	}
	return fmt.Sprintf("the table %s from %s to %s", verb, Number(from.Size), Count(to.Size, "bucket"))
}

// regexSyntax finds what means something in a regular expression or SQL's LIKE, and nothing in a glob.
var regexSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\^|\$$|\.[*+]|\\[dws]|\][+{]|\(.+\|.+\)|^%|%$`)
})

// PatternNote returns a note on why a pattern may have matched nothing, or "" if nothing about it is odd.
// It has no colours.
func PatternNote(pattern []byte) string {
	note, _ := new(Painter).patternNote(pattern)
	return note
}

func (p *Painter) patternNote(pattern []byte) (string, Explained) {
	if found := regexSyntax().Find(pattern); found != nil {
		return p.notRegex(found) + " " + p.Command.Paint(":match") + " explains a pattern.", likeRegex
	}
	if parts := glob.Parts(pattern); len(parts) != 1 || parts[0].Kind != glob.Literal {
		return "", 0
	}
	prefix := append(bytes.Clone(pattern), '*')
	return "MATCH compares the whole name. For names that start that way, use " + p.mention(prefix) + ".", likeSubstring
}

func (n notes) pattern(pattern []byte) {
	note, surprise := n.patternNote(pattern)
	if note == "" || *n.explained&surprise != 0 {
		return
	}
	if surprise == likeRegex || n.engine == nil {
		n.explained.first(surprise)
		n.add("%s", note)
		return
	}
	prefix := append(bytes.Clone(pattern), '*')
	for _, wider := range [][]byte{prefix, append([]byte("*"), prefix...)} {
		if matches := n.wouldMatch(wider); matches > 0 && n.explained.first(likeSubstring) {
			n.add("MATCH compares the whole name. %s would match %s of those.", n.mention(wider), Number(matches))
		}
	}
}

// wouldMatch counts what the page's call would have returned with another pattern.
func (n notes) wouldMatch(pattern []byte) (matches int) {
	scan := &n.page.Scan
	view := n.engine.View(n.page.Scope)
	view.Page(scan.Cursor, scan.Count).Each(func(element engine.Element) {
		if glob.Match(pattern, element.Name) && scan.Filter.PassesType(element.Type) && !element.Expired {
			matches++
		}
	})
	return matches
}
