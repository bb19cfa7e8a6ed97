package engine

import (
	"encoding/binary"
	"math"
	"strconv"
)

// A run is a stretch of a list's elements:
//
//	weight (4) | count (2) | length of the codes (2) | each element's bytes | each element's code
//
// A code is a varint that tells an element's length. Kept apart from the bytes, the codes can be read
// from either end, so one byte an element is enough to walk in both directions.
//
// The weight is the size that the elements would have in Redis, which decides a list's encoding.
type run []byte

const (
	runHeader   = 8
	emptyWeight = 7
)

// integerClasses are the lowest codes, for elements that are stored as binary integers. Any other
// element's code is its length plus their number.
var integerClasses = [...]struct {
	least, most   int64
	width, weight int
}{
	{0, math.MaxInt8, 1, 2},
	{-1 << 12, 1<<12 - 1, 2, 3},
	{math.MinInt16, math.MaxInt16, 2, 4},
	{-1 << 23, 1<<23 - 1, 3, 5},
	{math.MinInt32, math.MaxInt32, 4, 6},
	{math.MinInt64, math.MaxInt64, 8, 10},
}

// An item is an element as it is stored.
type item struct {
	code int
	data []byte
}

// newItem encodes text, in room if it is an integer.
func newItem(text []byte, room *[8]byte) item {
	n, isInt := ParseInt(text)
	if !isInt {
		return item{len(text) + len(integerClasses), text}
	}
	code := integerCode(n)
	binary.LittleEndian.PutUint64(room[:], uint64(n))
	return item{code, room[:integerClasses[code].width]}
}

func integerCode(n int64) (code int) {
	for n < integerClasses[code].least || n > integerClasses[code].most {
		code++
	}
	return code
}

// text decodes the item, in room if it is an integer.
func (it item) text(room []byte) []byte {
	if it.code >= len(integerClasses) {
		return it.data
	}
	last := len(it.data) - 1
	n := int64(int8(it.data[last]))
	for i := last - 1; i >= 0; i-- {
		n = n<<8 | int64(it.data[i])
	}
	return strconv.AppendInt(room[:0], n, 10)
}

func (it item) equals(other item) bool {
	return it.code == other.code && string(it.data) == string(other.data)
}

// measure returns the bytes that an element with this code takes here, and in Redis.
func measure(code int) (width, weight int) {
	width = code - len(integerClasses)
	switch {
	case width < 0:
		return integerClasses[code].width, integerClasses[code].weight
	case width < 64:
		return width, width + 2
	case width < 126:
		return width, width + 3
	case width < 4096:
		return width, width + 4
	}
	return width, width + 7
}

// A place lies between two elements of a run. It is the totals of all that comes before it.
type place struct{ count, weight, data, codes int }

func (r run) end() place {
	codes := int(binary.LittleEndian.Uint16(r[6:]))
	return place{r.count(), r.weight() - emptyWeight, len(r) - runHeader - codes, codes}
}

func (r run) weight() int { return emptyWeight + int(binary.LittleEndian.Uint32(r)) }
func (r run) count() int  { return int(binary.LittleEndian.Uint16(r[4:])) }

func (r run) setTotals(count, weight, codes int) {
	binary.LittleEndian.PutUint32(r, uint32(weight))
	binary.LittleEndian.PutUint16(r[4:], uint16(count))
	binary.LittleEndian.PutUint16(r[6:], uint16(codes))
}

// A piece is some elements on their way into a run.
type piece struct {
	count, weight int
	data, codes   []byte
}

// encode makes the piece hold these elements, in the memory that it has.
func (p *piece) encode(elements [][]byte) {
	p.count, p.weight, p.data, p.codes = len(elements), 0, p.data[:0], p.codes[:0]
	for _, text := range elements {
		var room [8]byte
		it := newItem(text, &room)
		_, weight := measure(it.code)
		p.weight += weight
		p.data, p.codes = append(p.data, it.data...), binary.AppendUvarint(p.codes, uint64(it.code))
	}
}

// after returns the elements that follow a place.
func (r run) after(p place) piece {
	end := r.end()
	data, codes := r[runHeader:][:end.data], r[runHeader+end.data:]
	return piece{end.count - p.count, end.weight - p.weight, data[p.data:], codes[p.codes:]}
}

// A walker steps through a run in either direction.
type walker struct {
	whole piece
	at    place
}

// walk returns a walker that has the first n elements behind it.
func (r run) walk(n int) walker {
	w := walker{whole: r.after(place{})}
	if n > w.whole.count/2 {
		w.at = r.end()
	}
	w.seek(n)
	return w
}

func (w *walker) seek(n int) {
	for w.at.count < n {
		w.next()
	}
	for w.at.count > n {
		w.previous()
	}
}

// step is next, or previous if reverse.
func (w *walker) step(reverse bool) item {
	if reverse {
		return w.previous()
	}
	return w.next()
}

func (w *walker) next() item {
	code, size := w.codeAt(w.at.codes)
	width, weight := measure(code)
	start := w.at.data
	w.at = place{w.at.count + 1, w.at.weight + weight, start + width, w.at.codes + size}
	return item{code, w.whole.data[start:w.at.data]}
}

func (w *walker) previous() item {
	start := w.at.codes - 1
	for start > 0 && w.whole.codes[start-1] >= 0x80 {
		start--
	}
	code, _ := w.codeAt(start)
	width, weight := measure(code)
	w.at = place{w.at.count - 1, w.at.weight - weight, w.at.data - width, start}
	return item{code, w.whole.data[w.at.data:][:width]}
}

func (w *walker) codeAt(offset int) (code, size int) {
	if first := w.whole.codes[offset]; first < 0x80 {
		return int(first), 1
	}
	long, size := binary.Uvarint(w.whole.codes[offset:])
	return int(long), size
}
