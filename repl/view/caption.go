package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// This file puts into words what has just happened. A caption is a list of paragraphs.

const help = `Enter, PageDown  makes the next call       b, PageUp  takes a step back
space            plays or stops the walk   r          starts it again
g                adds keys until the table grows
s                deletes keys until the table shrinks
o                compares Redis's order with counting 0, 1, 2
← →              pick a key, and tell its story
↑ ↓              pick a key that was missed or came twice
:                runs a command, such as SET a 1, :report or :rehash pause
q, Esc           quits. All this was done to a copy of your data
`

func (v *View) name(name string) string {
	return v.painter.Key.Paint(screen.ClipName([]byte(name), longestName))
}

// lead starts a sentence about one of two lanes with the lane's name.
func (v *View) lead(l *lane) string {
	if len(v.lanes) == 1 {
		return ""
	}
	return v.painter.Strong.Paint(orderName(l.Engine().Order())+":") + " "
}

func sentence(lead, text string) string {
	if lead != "" {
		return lead + text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// describeCalls tells what each lane's last call returned, and how its walk ended if it has.
func (v *View) describeCalls() (caption []string) {
	for _, l := range v.shown() {
		if !l.isFinished() || len(v.lanes) == 1 {
			text := sentence(v.lead(l), "call "+screen.Number(l.count().calls)+" returned ")
			caption = append(caption, text+v.describePage(l, v.painter.Width-highlight.Width(text)))
		}
		if l.isFinished() {
			caption = append(caption, v.describeEnd(l))
		}
	}
	return caption
}

func (v *View) describeEnds() (caption []string) {
	for _, l := range v.shown() {
		caption = append(caption, v.describeEnd(l))
	}
	return caption
}

func (v *View) describePage(l *lane, columns int) string {
	switch {
	case l.paged == 0 && l.isFinished():
		return "an empty page."
	case l.paged == 0:
		return "an empty page. Only cursor 0 is the end."
	case l.paged > len(l.page):
		return screen.Count(l.paged, screen.Noun(v.scope)) + "."
	}
	return v.painter.List(l.page, columns)
}

func (v *View) describeEnd(l *lane) string {
	audit, noun := l.walk().Audit(), screen.Noun(v.scope)
	text := sentence(v.lead(l), "finished in "+screen.Count(l.walk().Calls, "call")+". ")
	switch {
	case l.walk().Forgetful():
		text += "It met too many names to audit."
	case len(audit.Missed) > 0:
		text += v.painter.Bad.Paint(screen.Count(len(audit.Missed), noun)+" never came") + "."
	default:
		text += v.painter.Good.Paint("No "+noun+" was missed") + "."
	}
	if len(audit.Duplicates) > 0 {
		text += " " + v.painter.Warning.Paint(screen.Number(len(audit.Duplicates))+" came twice") + "."
	}
	return text
}

// describeResize tells what a change of table did in each lane, and picks a key that shows it.
func (v *View) describeResize(before []census) []string {
	from, to := &before[0], v.shown()[0].count()
	caption := []string{v.describeChange(from, to)}
	if from.table.Seed != to.table.Seed || from.table.Shape.Size == 0 || to.table.Shape.Size == 0 {
		return caption
	}
	for i, l := range v.shown() {
		k, found := v.example(&before[i], l)
		if found {
			v.picked, v.hasPicked = k.name, true
		}
		if l.Engine().Order() == dict.Plain {
			caption = append(caption, v.describeJump(&before[i], l.count(), k, found))
			continue
		}
		caption = append(caption, "In Redis's order only the walls changed. No "+screen.Noun(v.scope)+" moved along the line.")
		if found && len(v.lanes) == 1 {
			caption = append(caption, fmt.Sprintf("The cursor is now inside a bucket, and a bucket comes whole: %s will come again.", v.name(k.name)))
		}
	}
	return caption
}

func (v *View) describeChange(from, to *census) string {
	change := screen.TableChange(from.table, to.table)
	switch noun := screen.Noun(v.scope); {
	case from.table.Shape.Size == 0:
		change = "it got a table of " + screen.Count(to.table.Shape.Size, "bucket")
		fallthrough
	case to.count > from.count:
		return fmt.Sprintf("With %s more, %s.", screen.Count(to.count-from.count, noun), change)
	case to.count < from.count:
		return fmt.Sprintf("With %s deleted, %s.", screen.Count(from.count-to.count, noun), change)
	}
	return sentence("", change+".")
}

// example returns a key that a resize has put on the wrong side of the cursor, the picked one if it is so.
func (v *View) example(before *census, l *lane) (_ key, found bool) {
	after := l.count()
	crossed := func(k key) bool {
		was, is := before.table.IsBehind(k.hash, before.cursor), after.table.IsBehind(k.hash, after.cursor)
		return !after.finished && (k.mark == walk.MarkMissed && !was || k.mark == walk.MarkReturned && was && !is)
	}
	if k, found := l.find(v.picked); found && v.hasPicked && crossed(k) {
		return k, true
	}
	keys := slices.DeleteFunc(slices.Clone(after.keys()), func(k key) bool { return !crossed(k) })
	if len(keys) == 0 {
		return key{}, false
	}
	// A lost key matters more than a repeated one, and a long jump is the easiest to see.
	weight := func(k key) float64 { return float64(rank(k.mark == walk.MarkMissed)) + before.table.Position(k.hash) }
	return slices.MaxFunc(keys, func(a, b key) int { return cmp.Compare(weight(a), weight(b)) }), true
}

func (v *View) describeJump(before, after *census, k key, crossed bool) string {
	noun := screen.Noun(v.scope)
	if !crossed {
		return fmt.Sprintf("Counting upward, %ss jump along the line. In mid-walk they can cross the cursor.", noun)
	}
	side := v.painter.Warning.Paint("ahead of") + " the cursor again."
	if k.mark == walk.MarkMissed {
		side = v.painter.Bad.Paint("behind") + " the cursor."
	}
	return fmt.Sprintf("Counting upward, %s went from bucket %d to %d, %s",
		v.name(k.name), before.table.BucketOf(k.hash), after.table.BucketOf(k.hash), side)
}

// describeKey tells the picked key's story: all of it for one lane, and how it stands for two.
func (v *View) describeKey() (caption []string) {
	name := []byte(v.picked)
	for _, l := range v.shown() {
		switch w := l.walk(); {
		case w == nil:
			return []string{v.painter.Hashing(l.count().table, name)}
		case len(v.lanes) == 1:
			return []string{v.painter.Why(w, name).Text}
		default:
			caption = append(caption, v.lead(l)+v.painter.Fate(w, name))
		}
	}
	return caption
}

func (v *View) describeComparison() []string {
	if len(v.lanes) == 1 {
		return []string{"One order again. o brings the other back."}
	}
	caption := []string{"The same walk in two orders: Redis's, with the bits mirrored, and 0, 1, 2."}
	if v.metChanges {
		return append(caption, "The new walk did not meet the changes made before this view opened.")
	}
	advice := "press s or g, and watch which " + screen.Noun(v.scope) + "s move."
	if v.calls() == 0 {
		advice = "make a call. Then " + advice
	}
	return append(caption, sentence("", advice))
}
