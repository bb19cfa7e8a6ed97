package engine

import (
	"cmp"
	"math"
	"strconv"
)

// A StreamID names an entry of a stream, and gives it its place.
type StreamID struct{ Ms, Seq uint64 }

// GreatestID is the ID that no other follows.
var GreatestID = StreamID{math.MaxUint64, math.MaxUint64}

// Less reports whether id comes before other.
func (id StreamID) Less(other StreamID) bool {
	return cmp.Or(cmp.Compare(id.Ms, other.Ms), cmp.Compare(id.Seq, other.Seq)) < 0
}

// Next returns the ID after one that is not the greatest.
func (id StreamID) Next() StreamID {
	if id.Seq == math.MaxUint64 {
		id.Ms++
	}
	return StreamID{id.Ms, id.Seq + 1}
}

// Previous returns the ID before one that is not zero.
func (id StreamID) Previous() StreamID {
	if id.Seq == 0 {
		id.Ms--
	}
	return StreamID{id.Ms, id.Seq - 1}
}

// Append spells the ID, as in 1700000000000-3.
func (id StreamID) Append(text []byte) []byte {
	text = strconv.AppendUint(text, id.Ms, 10)
	return strconv.AppendUint(append(text, '-'), id.Seq, 10)
}
