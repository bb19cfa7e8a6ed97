package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/output/picture"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

const help = `Enter, PageDown  makes the next call       b, PageUp  takes a step back
space            plays or stops the walk   r          starts it again
g                adds keys until the table grows
s                deletes keys until the table shrinks
o                compares Redis's order with counting 0, 1, 2
← →              pick a key, and tell its story
↑ ↓              pick a key that was missed or returned twice
:                runs a command, such as SET a 1, :report or :rehash pause
q, Esc           quits. All this was done to a copy of your data
`

// A narrator puts into words what has just happened. A caption is a list of paragraphs.
type narrator struct {
	*prose.Painter
	lanes []*lane // from top to bottom
	noun  string
}

func (n narrator) name(name string) string {
	return n.Key.Paint(highlight.ClipName([]byte(name), picture.LongestName))
}

// lead starts a sentence about one of two lanes with the lane's name.
func (n narrator) lead(l *lane) string {
	if len(n.lanes) == 1 {
		return ""
	}
	return n.Strong.Paint(picture.OrderName(l.Engine().Order())+":") + " "
}

func sentence(lead, text string) string {
	if lead != "" {
		return lead + text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// calls tells what each lane's last call returned, and how its walk ended if it has.
func (n narrator) calls() (caption []string) {
	for _, l := range n.lanes {
		if l.pages > 0 && (!l.isFinished() || len(n.lanes) == 1) {
			text := sentence(n.lead(l), "call "+prose.Number(l.count().Calls)+" returned ")
			caption = append(caption, text+n.page(l, n.Width-highlight.Width(text)))
		}
		if l.isFinished() {
			caption = append(caption, n.end(l))
		}
	}
	return caption
}

func (n narrator) page(l *lane, columns int) string {
	switch {
	case l.paged == 0 && l.isFinished():
		return "an empty page."
	case l.paged == 0:
		return "an empty page. Only cursor 0 is the end."
	case l.page == nil:
		return prose.Count(l.paged, n.noun) + "."
	}
	return n.List(l.page, columns)
}

// ends tells how every walk ended.
func (n narrator) ends() (caption []string) {
	for _, l := range n.lanes {
		caption = append(caption, n.end(l))
	}
	return append(caption, "Press r to walk again, or b to go back.")
}

func (n narrator) end(l *lane) string {
	w := l.walk()
	audit := w.Audit()
	text := sentence(n.lead(l), "finished in "+prose.Count(w.Calls, "call")+". ")
	switch {
	case w.Forgetful():
		text += "It met too many names to audit."
	case len(audit.Missed) > 0:
		text += n.Bad.Paint(prose.Count(len(audit.Missed), n.noun)+" never returned") + "."
	default:
		text += n.Good.Paint("No "+n.noun+" was missed") + "."
	}
	if len(audit.Duplicates) > 0 {
		text += " " + n.Warning.Paint(prose.Number(len(audit.Duplicates))+" returned twice") + "."
	}
	return text
}

// resize tells what a change of table did in each lane. It returns the key to point at from now on: one
// that crossed the cursor, if any did, and the picked one if that will do.
func (n narrator) resize(before []picture.Census, picked []byte) (caption []string, _ []byte) {
	from, to := &before[0], n.lanes[0].count()
	caption = []string{n.change(from, to)}
	switch {
	case from.Table.Shape.Size == 0 || to.Table.Shape.Size == 0:
		return caption, picked
	case from.Table.Seed != to.Table.Seed:
		return append(caption, "Every "+n.noun+" has a new place on the line, so the cursor promises nothing."), picked
	}
	example := picked
	for i, l := range n.lanes {
		k, crossed := crossing(&before[i], l, picked)
		if crossed {
			example = []byte(k.Name)
		}
		switch isPlain := l.Engine().Order() == dict.Plain; {
		case isPlain && crossed:
			caption = append(caption, n.jump(before[i].Table, l.count().Table, k))
		case isPlain:
			caption = append(caption, "Counting upward, "+n.noun+"s jump along the line, and can cross the cursor.")
		default:
			caption = append(caption, "In Redis's order only the walls changed. No "+n.noun+" moved along the line.")
			if crossed && len(n.lanes) == 1 {
				caption = append(caption, "The cursor is now inside a bucket, so "+n.name(k.Name)+" will be returned twice.")
			}
		}
	}
	return caption, example
}

func (n narrator) change(from, to *picture.Census) string {
	change := prose.TableChange(from.Table, to.Table)
	if from.Table.Shape.Size == 0 && to.Table.Shape.Size > 0 {
		change = "it got a table of " + prose.Count(to.Table.Shape.Size, "bucket")
	}
	switch {
	case to.Count > from.Count:
		return fmt.Sprintf("With %s added, %s.", prose.Count(to.Count-from.Count, n.noun), change)
	case to.Count < from.Count:
		return fmt.Sprintf("With %s deleted, %s.", prose.Count(from.Count-to.Count, n.noun), change)
	}
	return sentence("", change+".")
}

// crossing returns a key that a resize has put on the wrong side of the cursor: the preferred one, if it is such.
func crossing(before *picture.Census, l *lane, preferred []byte) (_ picture.Key, found bool) {
	after := l.count()
	stayed := func(k picture.Key) bool {
		was, is := before.Table.IsBehind(k.Hash, before.Cursor), after.Table.IsBehind(k.Hash, after.Cursor)
		isLost := k.Mark == walk.MarkMissed && !was
		comesAgain := k.Mark == walk.MarkReturned && was && !is
		return after.Finished || !isLost && !comesAgain
	}
	if k, found := l.find(preferred); found && !stayed(k) {
		return k, true
	}
	keys := slices.DeleteFunc(slices.Clone(after.Keys()), stayed)
	if len(keys) == 0 {
		return picture.Key{}, false
	}
	// A lost key matters more than a repeated one, and a long jump is the easiest to see.
	return slices.MaxFunc(keys, func(a, b picture.Key) int {
		return cmp.Or(cmp.Compare(a.Mark, b.Mark), cmp.Compare(before.Table.Position(a.Hash), before.Table.Position(b.Hash)))
	}), true
}

func (n narrator) jump(before, after walk.Table, k picture.Key) string {
	side := n.Warning.Paint("ahead of") + " the cursor again."
	if k.Mark == walk.MarkMissed {
		side = n.Bad.Paint("behind") + " the cursor."
	}
	return fmt.Sprintf("Counting upward, %s went from bucket %d to %d, %s", n.name(k.Name), before.BucketOf(k.Hash), after.BucketOf(k.Hash), side)
}

// story tells what happened to a key: all of it for one lane, and how it stands for two.
func (n narrator) story(name []byte) (caption []string) {
	for _, l := range n.lanes {
		switch w := l.walk(); {
		case w == nil:
			return []string{n.Hashing(l.count().Table, name)}
		case len(n.lanes) == 1:
			return []string{n.Why(w, name).Text}
		default:
			caption = append(caption, n.lead(l)+n.Fate(w, name))
		}
	}
	return caption
}

// comparison introduces the second lane, or its leaving.
func (n narrator) comparison(missedChanges bool) []string {
	const both = "The same walk in two orders: Redis's reverse-binary order, and 0, 1, 2."
	advice := "press s or g, and watch which " + n.noun + "s move."
	switch {
	case len(n.lanes) == 1:
		return []string{"One order again. o brings the other back."}
	case missedChanges:
		return []string{both, "Only your own walk met your earlier changes. For a fair race press g, r and s."}
	case n.lanes[0].walk() == nil:
		return []string{both, "Make a call. Then " + advice}
	}
	return []string{both, sentence("", advice)}
}
