package web

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/output/picture"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// A Frame is one picture.Scene, with its words and numbers spelt out. Each place in it is a share of
// the line of buckets, from 0 to 1.
type Frame struct {
	Source     string   `json:"source"` // "live" data, a "copy" to experiment on, or a "film" to watch
	Title      string   `json:"title"`
	Lanes      []Lane   `json:"lanes"`
	Caption    [][]Span `json:"caption"`
	IsFinished bool     `json:"isFinished"`
}

// A Lane is one table and its walk.
type Lane struct {
	Order   string  `json:"order"`
	Size    string  `json:"size"` // in words
	Calls   int     `json:"calls"`
	Cursor  string  `json:"cursor"` // in words
	Swept   float64 `json:"swept"`  // where the cursor is
	Walls   []Wall  `json:"walls"`
	Keys    []Key   `json:"keys"`
	Stacks  [][]int `json:"stacks"` // for each stretch of the line, how many have each mark, apart from Keys
	Legend  []Mark  `json:"legend"` // for each mark
	Picked  *Key    `json:"picked,omitzero"`
	Buckets int     `json:"buckets"`
}

// A Wall is where a bucket starts.
type Wall struct {
	At     float64 `json:"at"`
	Bucket string  `json:"bucket"`
	IsHalf bool    `json:"isHalf"` // only one array of a held resize has it
}

// A Key is one element.
type Key struct {
	ID     string  `json:"id"` // its name in hexadecimal, since JSON cannot hold any bytes
	Label  string  `json:"label"`
	At     float64 `json:"at"`
	Mark   int     `json:"mark"` // its place in the legend
	Bucket string  `json:"bucket"`
}

// A Mark is one row of the legend.
type Mark struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

const (
	mostWalls    = 128
	someWalls    = 16 // of a table with more
	longestLabel = 16
	mostDrawn    = 200 // keys; a table with more is summed up
	mostNamed    = 40  // in a table whose filtered keys are worth a name
	stretches    = 64
)

func frameOf(scene *picture.Scene, source, title string) Frame {
	f := Frame{Source: source, Title: title, Caption: [][]Span{}, IsFinished: true}
	for _, l := range scene.Lanes {
		f.Lanes = append(f.Lanes, laneOf(l, scene.Noun))
		f.IsFinished = f.IsFinished && l.Finished
	}
	for _, paragraph := range scene.Caption {
		f.Caption = append(f.Caption, spansOf(strings.TrimSpace(paragraph)))
	}
	return f
}

func laneOf(l picture.Lane, noun string) Lane {
	_, buckets := l.Table.Shape.Sizes()
	lane := Lane{
		Order: picture.OrderName(l.Table.Order), Size: sizeOf(l.Census, noun), Calls: l.Calls, Buckets: buckets,
		Cursor: "cursor " + strconv.FormatUint(l.Cursor, 10), Swept: l.CursorPosition(),
		Walls: wallsOf(l.Table), Keys: []Key{},
	}
	if l.Finished {
		lane.Cursor += ": finished"
	}
	for mark, n := range l.Total() {
		lane.Legend = append(lane.Legend, Mark{walk.Mark(mark).String(), n})
	}
	drawn := drawnKeys(l.Census)
	for _, k := range drawn {
		lane.Keys = append(lane.Keys, keyOf(l.Table, k))
	}
	lane.Stacks = stacksOf(l.Census, drawn)
	if l.Picked != nil {
		lane.Picked = new(keyOf(l.Table, *l.Picked))
	}
	return lane
}

func sizeOf(c *picture.Census, noun string) string {
	count, shape := prose.Count(c.Count, noun), c.Table.Shape
	switch {
	case shape.Resizing():
		return count + " between " + prose.Number(shape.OldSize) + " and " + prose.Count(shape.Size, "bucket")
	case shape.Size > mostWalls:
		return count + " in " + prose.Count(shape.Size, "bucket") + ", drawn " + prose.Number(bucketsPerWall(shape.Size)) + " as one"
	case shape.Size > 0:
		return count + " in " + prose.Count(shape.Size, "bucket")
	case c.Count > 0:
		return count + ", compact: it has no buckets"
	}
	return count
}

func wallsOf(table walk.Table) []Wall {
	walls := []Wall{}
	small, large := table.Shape.Sizes()
	for place := 0; place < large; place += bucketsPerWall(large) {
		_, bucket := table.BucketsAt(place)
		walls = append(walls, Wall{float64(place) / float64(large), strconv.FormatUint(bucket, 10), place%(large/small) != 0})
	}
	return walls
}

func bucketsPerWall(buckets int) int {
	if buckets <= mostWalls {
		return 1
	}
	return buckets / someWalls
}

// drawnKeys returns those that are drawn one by one, in their order on the line.
func drawnKeys(c *picture.Census) (keys []picture.Key) {
	if c.Count > mostNamed || c.Rows == nil {
		if len(c.Listed) > mostDrawn {
			return nil
		}
		return c.Listed
	}
	for _, row := range c.Rows {
		for _, bucket := range row.Buckets {
			keys = append(keys, bucket.Keys...)
		}
	}
	slices.SortFunc(keys, picture.ByPosition)
	return keys
}

func keyOf(table walk.Table, k picture.Key) Key {
	return Key{
		ID: hex.EncodeToString([]byte(k.Name)), Label: labelOf(k.Name),
		At: k.Position, Mark: int(k.Mark), Bucket: strconv.FormatUint(table.BucketOf(k.Hash), 10),
	}
}

// labelOf keeps the end of a long name, which is where most names differ.
func labelOf(name string) string {
	label := []rune(argv.Quote(name))
	if len(label) > longestLabel {
		return "…" + string(label[len(label)-longestLabel+1:])
	}
	return string(label)
}

func stacksOf(c *picture.Census, drawn []picture.Key) [][]int {
	stacks := make([][]int, stretches)
	for i := range stacks {
		stacks[i] = make([]int, walk.Marks)
	}
	for slot, tally := range c.Tallies {
		for mark, n := range tally {
			stacks[slot*stretches/len(c.Tallies)][mark] += n
		}
	}
	for _, k := range drawn {
		stacks[int(k.Position*stretches)][k.Mark]--
	}
	return stacks
}
