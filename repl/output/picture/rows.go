package picture

import (
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/repl/session/walk"
)

// This file reads a table bucket by bucket.

// A Bucket is one bucket with all that is in it, in the order of its chain.
type Bucket struct {
	Number    uint64
	IsOld     bool // it is in the array that a held resize is emptying
	IsVisited bool
	Keys      []Key
}

// A Row is what a walk visits at one stop.
type Row struct {
	Place int // how many rows the walk visits before it

	// During a held resize, a bucket of the smaller array comes first, in the first of the rows that share it.
	Buckets []Bucket
}

// span returns so many numbers from first on.
func span(first, length int) []int {
	numbers := make([]int, length)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

// readRows sets the rows to those at some places.
func (c *Census) readRows(view *engine.View, marker *walk.Marker, places []int) {
	read := func(number uint64, isOld, isVisited bool) Bucket {
		b := Bucket{Number: number, IsOld: isOld, IsVisited: isVisited}
		for element := range view.Bucket(number, isOld) {
			k := KeyOf(marker, element)
			k.Name = string(element.Name)
			b.Keys = append(b.Keys, k)
		}
		return b
	}
	shape, next := c.Table.Shape, c.nextPlace()
	isShrinking := shape.OldSize > shape.Size
	for i, place := range places {
		row, group := Row{Place: place}, c.group()
		small, large := c.Table.BucketsAt(place)
		if shape.Resizing() && (place%group == 0 || i == 0 || places[i-1] != place-1) {
			row.Buckets = append(row.Buckets, read(small, !isShrinking, place/group < next/group))
		}
		row.Buckets = append(row.Buckets, read(large, isShrinking, place < next))
		c.Rows = append(c.Rows, row)
	}
}

// group is how many rows share one bucket of the smaller array.
func (c *Census) group() int {
	small, large := c.Table.Shape.Sizes()
	return large / small
}

// nextPlace returns the row where the next call starts: -1 with no walk, and past the last row after one.
func (c *Census) nextPlace() int {
	small, large := c.Table.Shape.Sizes()
	switch {
	case c.Calls == 0 || large == 0:
		return -1
	case c.Finished:
		return large
	case c.Table.Order == dict.Plain:
		return int(dict.Plain.Place(c.Cursor, small)) * c.group()
	}
	return int(dict.Reversed.Place(c.Cursor, large))
}
