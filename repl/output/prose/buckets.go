package prose

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/session/walk"
)

const (
	wholeTableRows = 16   // a table up to this size is drawn whole
	rowsBehind     = 4    // in a larger one, the rows shown before the cursor
	longestSearch  = 4096 // a table with more elements is not searched for one to keep in sight
)

type bucketsData struct {
	DB       int          `json:"db"`
	Key      *Name        `json:"key"`
	Encoding string       `json:"encoding"`
	Count    int          `json:"count"`
	Size     int          `json:"size"`     // 0 for a compact collection
	OldSize  int          `json:"old_size"` // 0 unless a resize is under way
	Moved    int          `json:"moved"`
	Cursor   *string      `json:"cursor"`  // nil unless a walk is open
	Buckets  []bucketData `json:"buckets"` // those that the picture shows
}

type bucketData struct {
	Bucket  uint64 `json:"bucket"`
	Old     bool   `json:"old"`
	Visited bool   `json:"visited"`
	Names   []Name `json:"names"`
}

// A picture draws a table with one row for each bucket of its larger array, in visiting order.
type picture struct {
	*sheet
	view         engine.View
	table        walk.Table
	marker       *walk.Marker // nil with no walk
	seen         [walk.Marks]bool
	subject      []byte // the name to keep in sight, or nil
	small, large int
	next         int // the row where the next call starts: -1 with no walk, and past the end after one
	data         bucketsData
}

// Buckets draws the table of a scope, or with all, every bucket of it. w is the walk over it, if there
// is one. The bucket of subject stays in sight; if that is nil, so does one that holds a surprise.
func (p *Painter) Buckets(e *engine.Engine, scope engine.Scope, w *walk.Walk, subject []byte, all bool) Screen {
	pic := picture{sheet: p.sheet(), view: e.View(scope), table: walk.TableOf(e, scope), subject: subject, next: -1}
	shape := pic.table.Shape
	pic.small, pic.large = shape.Sizes()
	pic.data = bucketsData{
		DB: scope.DB, Encoding: "hashtable", Count: pic.view.Len(), Buckets: []bucketData{},
		Size: shape.Size, OldSize: shape.OldSize, Moved: shape.Moved,
	}
	title := "db " + strconv.Itoa(scope.DB)
	if !scope.IsKeyspace() {
		k := e.DB(scope.DB).Peek([]byte(scope.Key))
		title, pic.data.Key, pic.data.Encoding = p.mention(k.Name()), new(Name(scope.Key)), k.Encoding()
	}
	if e.Model() != dict.Redis {
		title += " · " + e.Model().Title()
	}
	title += " · " + Count(pic.view.Len(), Noun(scope))
	if pic.large == 0 {
		pic.compact(title, scope.Type, e)
		return pic.screen(pic.data)
	}
	if w != nil {
		pic.marker, pic.next = walk.NewMarker(e, scope, w), pic.large
		if !w.Finished {
			pic.next, pic.data.Cursor = pic.rowOf(w.Cursor.Number()), new(string(w.Cursor))
		}
	}
	if subject == nil {
		pic.subject = pic.firstSurprise()
	}
	pic.heading(title)
	pic.rows(all)
	pic.legend()
	return pic.screen(pic.data)
}

// firstSurprise returns a name that was missed or came twice, or nil.
func (pic *picture) firstSurprise() []byte {
	if pic.marker == nil || pic.view.Len() > longestSearch {
		return nil
	}
	for element := range pic.view.All() {
		if mark, _ := pic.marker.Mark(element); mark.IsSurprise() {
			return element.Name
		}
	}
	return nil
}

func (pic *picture) compact(title string, t engine.Type, e *engine.Engine) {
	limits := &e.Limits
	pic.say("", "%s · %s, with no table", title, pic.data.Encoding)
	pic.say("  ", "A compact %s has no buckets, so one call returns all of it, whatever the cursor and COUNT.", typeName(t))
	if pic.data.Encoding == "intset" {
		pic.say("  ", "It gets a table past %d integers (set-max-intset-entries). With any other member, the limit is %d (set-max-listpack-entries).",
			limits.IntsetEntries, limits.Set.Entries)
		return
	}
	limit := limits.For(t)
	pic.say("  ", "It gets a table past %s (%s-max-listpack-entries), or with one longer than %d bytes (%[2]s-max-listpack-value).",
		Count(int(limit.Entries), Noun(engine.Scope{Type: t})), t, limit.Value)
	if t == engine.Hash && e.Model() == dict.Valkey {
		pic.say("  ", "In Valkey it also gets one as soon as a field has an expiry time.")
	}
}

func (pic *picture) heading(title string) {
	shape, order := pic.table.Shape, ", in visiting order"
	if pic.table.Order == dict.Plain {
		order = ", in " + pic.Warning.Paint("plain") + " order"
	}
	if !shape.Resizing() {
		pic.say("", "%s in %s%s", title, Count(shape.Size, "bucket"), order)
		return
	}
	verb := "growing"
	if shape.Size < shape.OldSize {
		verb = "shrinking"
	}
	pic.say("", "%s · %s from %s to %s · %s, %s of %s moved", title, verb, Number(shape.OldSize),
		Count(shape.Size, "bucket"), pic.Warning.Paint("paused"), Number(shape.Moved), Number(shape.OldSize))
}

// group is how many rows share one bucket of the smaller array.
func (pic *picture) group() int { return pic.large / pic.small }

func (pic *picture) rowOf(cursor uint64) int {
	if pic.table.Order == dict.Plain {
		return int(pic.table.Order.Place(cursor, pic.small)) * pic.group()
	}
	return int(pic.table.Order.Place(cursor, pic.large))
}

// subjectRow returns the row of the name to keep in sight, or -1.
func (pic *picture) subjectRow() int {
	if pic.subject == nil {
		return -1
	}
	return int(pic.table.Position(pic.table.Seed.Sum(pic.subject)) * float64(pic.large))
}

// shown returns the rows to draw: all of a small table, or those around the cursor and the subject's.
func (pic *picture) shown(all bool) []int {
	around := func(length int) []int {
		first := max(0, min(pic.next-rowsBehind, pic.large-length))
		rows := make([]int, length)
		for i := range rows {
			rows[i] = first + i
		}
		return rows
	}
	if all || pic.large <= wholeTableRows {
		return around(pic.large)
	}
	const room = wholeTableRows - 3 // less the progress bar, and a line for the rows left out at each end
	rows, subject := around(room), pic.subjectRow()
	if subject < 0 || slices.Contains(rows, subject) {
		return rows
	}
	rows = append(around(room-2), subject)
	slices.Sort(rows)
	return rows
}

func (pic *picture) rows(all bool) {
	if pic.large > wholeTableRows {
		share := float64(max(pic.next, 0)) / float64(pic.large)
		pic.row("  %s %s", pic.bar(share, max(barCells/2, pic.Width-len("   100% visited"))), percent(share)+" visited")
	}
	if pic.table.Shape.Resizing() {
		pic.row("  %s%s", highlight.Pad(pic.Faint.Paint("old"), pic.half()), pic.Faint.Paint("new"))
	} else {
		pic.row("  %s", pic.Faint.Paint(fmt.Sprintf("%*s  bits", pic.numberWidth(pic.large), "bucket")))
	}
	expected := 0
	for _, row := range pic.shown(all) {
		pic.elided(row - expected)
		pic.drawRow(row, row != expected)
		expected = row + 1
	}
	pic.elided(pic.large - expected)
}

func (pic *picture) legend() {
	if pic.marker == nil {
		return
	}
	var marks []string
	for mark, seen := range pic.seen {
		if seen {
			marks = append(marks, pic.Mark(walk.Mark(mark))+" "+walk.Mark(mark).String())
		}
	}
	if len(marks) > 0 {
		pic.say("", "%s", strings.Join(marks, "  "))
	}
	if pic.next == pic.large {
		pic.say("", "%s behind the cursor · the walk is finished", pic.Cursor.Paint(trail))
		return
	}
	cursor := pic.Cursor.Paint(*pic.data.Cursor)
	if _, bucket := pic.table.BucketsAt(pic.next); strconv.FormatUint(bucket, 10) != *pic.data.Cursor {
		cursor += fmt.Sprint(", now bucket ", bucket)
	}
	pic.say("", "%s behind the cursor · %s the next call starts here, at cursor %s", pic.Cursor.Paint(trail), pic.Cursor.Paint("▶"), cursor)
}

func (pic *picture) elided(rows int) {
	if rows > 0 {
		pic.row("  %s", pic.Faint.Paint("… "+Count(rows, "more bucket")))
	}
}

func (pic *picture) half() int { return (pic.Width - 2) / 2 }

func (pic *picture) numberWidth(size int) int {
	digits := len(strconv.Itoa(size - 1))
	if pic.table.Shape.Resizing() {
		return digits
	}
	return max(digits, len("bucket"))
}

// trail marks the rows behind the cursor. A tick would claim that their names have come.
const trail = "┃"

func (pic *picture) drawRow(row int, afterGap bool) {
	mark := " "
	switch {
	case row < pic.next:
		mark = pic.Cursor.Paint(trail)
	case row == pic.next:
		mark = pic.Cursor.Paint("▶")
	}
	small, large := pic.table.BucketsAt(row)
	if !pic.table.Shape.Resizing() {
		pic.row("%s %s", mark, pic.cell(large, false, row < pic.next, pic.Width-2))
		return
	}
	growing, smallCell := pic.table.Shape.OldSize == pic.small, ""
	if row%pic.group() == 0 || afterGap {
		smallCell = pic.cell(small, growing, row/pic.group() < pic.next/pic.group(), pic.half()-1)
	}
	left, right := smallCell, pic.cell(large, !growing, row < pic.next, pic.half()-1)
	if !growing {
		left, right = right, left
	}
	pic.row("%s %s%s", mark, highlight.Pad(left, pic.half()), right)
}

// cell draws one bucket: its number, its bits if there is room, and its names.
func (pic *picture) cell(bucket uint64, old, visited bool, columns int) string {
	size := pic.table.Shape.Size
	if old {
		size = pic.table.Shape.OldSize
	}
	elements := slices.Collect(pic.view.Bucket(bucket, old))
	data := bucketData{bucket, old, visited, []Name{}}
	for _, element := range elements {
		data.Names = append(data.Names, Name(element.Name))
	}
	pic.data.Buckets = append(pic.data.Buckets, data)

	text := fmt.Sprintf("%*d  ", pic.numberWidth(size), bucket)
	if bits := binary(bucket, size); len(text)+len(bits) <= columns/2 {
		text += pic.Faint.Paint(bits) + strings.Repeat(" ", 2)
	}
	if old && bucket < uint64(pic.table.Shape.Moved) {
		return text + pic.Faint.Paint("(moved)")
	}
	return text + pic.contents(elements, columns-highlight.Width(text))
}

// contents lists as many of a bucket's elements as fit, each after its mark. The subject is first.
func (pic *picture) contents(elements []engine.Element, columns int) string {
	isSubject := func(e engine.Element) bool { return pic.subject != nil && bytes.Equal(e.Name, pic.subject) }
	if i := slices.IndexFunc(elements, isSubject); i > 0 {
		elements[0], elements[i] = elements[i], elements[0]
	}
	return pic.fit(len(elements), columns, func(i, room int) string {
		element, style, lead := elements[i], pic.Key, ""
		if pic.marker != nil {
			mark, _ := pic.marker.Mark(element)
			pic.seen[mark] = true
			style, lead, room = pic.NameStyle(mark), pic.Mark(mark)+" ", room-2
		}
		if isSubject(element) {
			style = style.Underlined()
		}
		return lead + style.Paint(highlight.ClipName(element.Name, room))
	})
}
