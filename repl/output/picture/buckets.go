package picture

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

const (
	wholeTableRows = 16   // a table up to this size is listed whole
	rowsBehind     = 4    // in a larger one, the rows shown before the cursor
	longestSearch  = 4096 // a table with more elements is not searched for one to keep in sight
)

// Buckets lists the buckets of a scope around the cursor, or all of them. w is the walk over it, if there
// is one. The bucket of subject stays in sight; if that is nil, so does one that holds a surprise.
// It reads only the buckets that it lists.
func Buckets(p *prose.Painter, e *engine.Engine, scope engine.Scope, w *walk.Walk, subject []byte, all bool) prose.Screen {
	var c Census
	c.NoteState(e, scope, w)
	title := p.TableTitle(e, scope)
	if c.Table.Shape.Size == 0 {
		return prose.Screen{Text: p.NoTable(title, e, scope), Data: c.bucketsData(e, scope, nil)}
	}
	view, marker := e.View(scope), walk.NewMarker(e, scope, w)
	if subject == nil && w != nil {
		subject = firstSurprise(&view, marker)
	}
	c.readRows(&view, marker, c.places(subject, all))
	l := list{Painter: p, census: &c, subject: subject, withBits: true}
	text := p.Wrap("", title+l.shape())
	text += l.table()
	text += l.legend()
	return prose.Screen{Text: text, Data: c.bucketsData(e, scope, w)}
}

// firstSurprise returns a name that was missed or returned twice, or nil.
func firstSurprise(view *engine.View, marker *walk.Marker) []byte {
	if view.Len() > longestSearch {
		return nil
	}
	for element := range view.All() {
		if mark, _ := marker.Mark(element); mark.IsSurprise() {
			return element.Name
		}
	}
	return nil
}

// places returns the rows to list: all of a small table, or those around the cursor and the subject's.
func (c *Census) places(subject []byte, all bool) []int {
	_, size := c.Table.Shape.Sizes()
	if all || size <= wholeTableRows {
		return span(0, size)
	}
	around := func(length int) []int { return span(max(0, min(c.nextPlace()-rowsBehind, size-length)), length) }
	const room = wholeTableRows - 3 // less the progress bar, and a line for the rows left out at each end
	place := int(c.Table.Position(c.Table.Seed.Sum(subject)) * float64(size))
	if subject == nil || slices.Contains(around(room), place) {
		return around(room)
	}
	return slices.Sorted(slices.Values(append(around(room-2), place)))
}

// shape ends a title with the table's size and order, or with how far a held resize has got.
func (l *list) shape() string {
	shape := l.census.Table.Shape
	buckets := prose.Count(shape.Size, "bucket")
	if !shape.Resizing() {
		return fmt.Sprintf(" in %s, in %s", buckets, l.Order(l.census.Table.Order))
	}
	verb, old := "growing", prose.Number(shape.OldSize)
	if shape.Size < shape.OldSize {
		verb = "shrinking"
	}
	return fmt.Sprintf(" · %s from %s to %s · %s, %s of %[2]s moved", verb, old, buckets, l.Warning.Paint("paused"), prose.Number(shape.Moved))
}

// table draws the rows under a heading, and counts those between them.
func (l *list) table() string {
	c := l.census
	_, size := c.Table.Shape.Sizes()
	var lines []string
	if size > wholeTableRows {
		lines = append(lines, "  "+l.Progress(float64(max(c.nextPlace(), 0))/float64(size))+" visited")
	}
	l.digits = len(strconv.Itoa(size - 1))
	heading := highlight.Pad("old", (l.Width-2)/2) + "new"
	if !c.Table.Shape.Resizing() {
		l.digits = max(l.digits, len("bucket"))
		heading = fmt.Sprintf("%*s  bits", l.digits, "bucket")
	}
	lines = append(lines, "  "+l.Faint.Paint(heading))
	expected := 0
	skipTo := func(place int) {
		if place > expected {
			lines = append(lines, "  "+l.Faint.Paint("… "+prose.Count(place-expected, "more bucket")))
		}
		expected = place + 1
	}
	for _, r := range c.Rows {
		skipTo(r.Place)
		lines = append(lines, l.row(r, l.Width))
	}
	skipTo(size)
	return joinLines(lines)
}

func joinLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// legend explains the marks and signs that the rows have.
func (l *list) legend() (text string) {
	c := l.census
	if c.Calls == 0 {
		return ""
	}
	if marks := explain(l.Painter, l.drawn); marks != "" {
		text = l.Wrap("", marks)
	}
	signs := l.Cursor.Paint(behindSign) + " behind the cursor · "
	if c.Finished {
		return text + l.Wrap("", signs+"the walk is finished")
	}
	signs += l.Cursor.Paint(nextSign) + " the next call starts here, at cursor " + l.Cursor.Paint(strconv.FormatUint(c.Cursor, 10))
	if _, bucket := c.Table.BucketsAt(c.nextPlace()); bucket != c.Cursor {
		signs += fmt.Sprint(", now bucket ", bucket)
	}
	return text + l.Wrap("", signs)
}

type bucketsData struct {
	DB       int          `json:"db"`
	Key      *prose.Name  `json:"key"`
	Encoding string       `json:"encoding"`
	Count    int          `json:"count"`
	Size     int          `json:"size"`     // 0 for a compact collection
	OldSize  int          `json:"old_size"` // 0 unless a resize is under way
	Moved    int          `json:"moved"`
	Cursor   *string      `json:"cursor"`  // nil unless a walk is open
	Buckets  []bucketData `json:"buckets"` // those that are listed
}

type bucketData struct {
	Bucket  uint64       `json:"bucket"`
	Old     bool         `json:"old"`
	Visited bool         `json:"visited"`
	Names   []prose.Name `json:"names"`
}

func (c *Census) bucketsData(e *engine.Engine, scope engine.Scope, w *walk.Walk) bucketsData {
	shape := c.Table.Shape
	data := bucketsData{
		DB: scope.DB, Encoding: "hashtable", Count: c.Count, Buckets: []bucketData{},
		Size: shape.Size, OldSize: shape.OldSize, Moved: shape.Moved,
	}
	if !scope.IsKeyspace() {
		data.Key, data.Encoding = new(prose.Name(scope.Key)), new(e.DB(scope.DB).Peek([]byte(scope.Key))).Encoding()
	}
	if w != nil && !w.Finished {
		data.Cursor = new(string(w.Cursor))
	}
	for _, r := range c.Rows {
		for _, b := range r.Buckets {
			names := make([]prose.Name, len(b.Keys))
			for i, k := range b.Keys {
				names[i] = prose.Name(k.Name)
			}
			data.Buckets = append(data.Buckets, bucketData{b.Number, b.IsOld, b.IsVisited, names})
		}
	}
	return data
}
