package screen

import (
	"fmt"
	"strconv"
	"strings"

	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/walk"
)

const (
	wholeTableRows = 16 // a table up to this size is drawn whole
	rowsBehind     = 4  // in a larger one, the rows shown before the cursor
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
	shape        dict.Shape
	order        dict.Order
	small, large int
	next         int // the row where the next call starts: -1 with no walk, and past the end after one
	data         bucketsData
}

// Buckets draws the table of a scope. w is the walk over it, if there is one.
func (p *Painter) Buckets(e *engine.Engine, scope engine.Scope, w *walk.Walk) Screen {
	pic := picture{sheet: p.sheet(), view: e.View(scope), order: e.Order(), next: -1}
	pic.shape = pic.view.Shape()
	pic.small, pic.large = pic.shape.Sizes()
	pic.data = bucketsData{
		DB: scope.DB, Encoding: "hashtable", Count: pic.view.Len(), Buckets: []bucketData{},
		Size: pic.shape.Size, OldSize: pic.shape.OldSize, Moved: pic.shape.Moved,
	}
	title := "db " + strconv.Itoa(scope.DB)
	if !scope.IsKeyspace() {
		k := e.DB(scope.DB).Peek([]byte(scope.Key))
		title, pic.data.Key, pic.data.Encoding = p.mention(k.Name()), new(Name(scope.Key)), k.Encoding()
	}
	title += " · " + Count(pic.view.Len(), noun(scope))
	if pic.large == 0 {
		pic.compact(title, scope.Type, &e.Limits)
		return pic.screen(pic.data)
	}
	if w != nil {
		if pic.next = pic.large; !w.Finished {
			pic.next, pic.data.Cursor = pic.rowOf(w.Cursor), new(strconv.FormatUint(w.Cursor, 10))
		}
	}
	pic.heading(title)
	pic.rows()
	return pic.screen(pic.data)
}

func (pic *picture) compact(title string, t engine.Type, limits *engine.Limits) {
	pic.say("", "%s · %s, with no table", title, pic.data.Encoding)
	pic.say("  ", "A compact %s has no buckets, so one call returns all of it, whatever the cursor and COUNT.", typeName(t))
	if pic.data.Encoding == "intset" {
		pic.say("  ", "It gets a table past %d integers (set-max-intset-entries). With any other member, the limit is %d (set-max-listpack-entries).",
			limits.IntsetEntries, limits.Set.Entries)
		return
	}
	limit := limits.For(t)
	pic.say("  ", "It gets a table past %s (%s-max-listpack-entries), or with one longer than %d bytes (%[2]s-max-listpack-value).",
		Count(int(limit.Entries), noun(engine.Scope{Type: t})), t, limit.Value)
}

func (pic *picture) heading(title string) {
	shape, order := pic.shape, ", in visiting order"
	if pic.order == dict.Plain {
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
	pic.say("", "%s · %s from %s to %s · %s, %s of %s moved", title, verb, number(shape.OldSize),
		Count(shape.Size, "bucket"), pic.Warning.Paint("paused"), number(shape.Moved), number(shape.OldSize))
}

// group is how many rows share one bucket of the smaller array.
func (pic *picture) group() int { return pic.large / pic.small }

func (pic *picture) rowOf(cursor uint64) int {
	if pic.order == dict.Plain {
		return int(pic.order.Place(cursor, pic.small)) * pic.group()
	}
	return int(pic.order.Place(cursor, pic.large))
}

// bucketsAt returns a row's bucket in the smaller and the larger array.
func (pic *picture) bucketsAt(row int) (small, large uint64) {
	small = pic.order.Place(uint64(row/pic.group()), pic.small)
	return small, small + dict.Reversed.Place(uint64(row%pic.group()), pic.group())*uint64(pic.small)
}

func (pic *picture) rows() {
	first, end := 0, pic.large
	if pic.large > wholeTableRows {
		const shown = wholeTableRows - 3
		first = max(0, min(pic.next-rowsBehind, pic.large-shown))
		end = first + shown
		share := float64(max(pic.next, 0)) / float64(pic.large)
		pic.row("  %s %s", pic.bar(share, max(barCells/2, pic.Width-len("   100% visited"))), percent(share)+" visited")
	}
	if pic.shape.Resizing() {
		pic.row("  %s%s", pad(pic.Faint.Paint("old"), pic.half()), pic.Faint.Paint("new"))
	} else {
		pic.row("  %s", pic.Faint.Paint(fmt.Sprintf("%*s  bits", pic.numberWidth(pic.large), "bucket")))
	}
	pic.elided(first)
	for row := first; row < end; row++ {
		pic.drawRow(row, row == first)
	}
	pic.elided(pic.large - end)
	switch {
	case pic.next == pic.large:
		pic.say("", "%s visited · the walk is finished", pic.Good.Paint("✓"))
	case pic.next >= 0:
		cursor := pic.Cursor.Paint(*pic.data.Cursor)
		if _, bucket := pic.bucketsAt(pic.next); strconv.FormatUint(bucket, 10) != *pic.data.Cursor {
			cursor += fmt.Sprint(", now bucket ", bucket)
		}
		pic.say("", "%s visited · %s the next call starts here, at cursor %s", pic.Good.Paint("✓"), pic.Cursor.Paint("▶"), cursor)
	}
}

func (pic *picture) elided(rows int) {
	if rows > 0 {
		pic.row("  %s", pic.Faint.Paint("… "+Count(rows, "more bucket")))
	}
}

func (pic *picture) half() int { return (pic.Width - 2) / 2 }

func (pic *picture) numberWidth(size int) int {
	digits := len(strconv.Itoa(size - 1))
	if pic.shape.Resizing() {
		return digits
	}
	return max(digits, len("bucket"))
}

func (pic *picture) drawRow(row int, topmost bool) {
	mark := " "
	switch {
	case row < pic.next:
		mark = pic.Good.Paint("✓")
	case row == pic.next:
		mark = pic.Cursor.Paint("▶")
	}
	small, large := pic.bucketsAt(row)
	if !pic.shape.Resizing() {
		pic.row("%s %s", mark, pic.cell(large, false, row < pic.next, pic.Width-2))
		return
	}
	growing, smallCell := pic.shape.OldSize == pic.small, ""
	if row%pic.group() == 0 || topmost {
		smallCell = pic.cell(small, growing, row/pic.group() < pic.next/pic.group(), pic.half()-1)
	}
	left, right := smallCell, pic.cell(large, !growing, row < pic.next, pic.half()-1)
	if !growing {
		left, right = right, left
	}
	pic.row("%s %s%s", mark, pad(left, pic.half()), right)
}

// cell draws one bucket: its number, its bits if there is room, and its names.
func (pic *picture) cell(bucket uint64, old, visited bool, columns int) string {
	size := pic.shape.Size
	if old {
		size = pic.shape.OldSize
	}
	var list []string
	for element := range pic.view.Bucket(bucket, old) {
		list = append(list, string(element.Name))
	}
	pic.data.Buckets = append(pic.data.Buckets, bucketData{bucket, old, visited, append([]Name{}, names(list)...)})

	text := fmt.Sprintf("%*d  ", pic.numberWidth(size), bucket)
	if bits := binary(bucket, size); len(text)+len(bits) <= columns/2 {
		text += pic.Faint.Paint(bits) + strings.Repeat(" ", 2)
	}
	if old && bucket < uint64(pic.shape.Moved) {
		return text + pic.Faint.Paint("(moved)")
	}
	return text + pic.list(list, columns-highlight.Width(text))
}
