package engine

import (
	"iter"
	"math"
	"slices"
	"sort"

	"scansh/engine/dict"
)

// A Log is a stream: entries in the order of their IDs. A missing key is an empty one. Unlike other
// values, it stays when its last entry goes.
type Log struct{ Key }

// Marks are what a stream remembers of entries that it may no longer have.
type Marks struct {
	Last, LastDeleted StreamID // the greatest IDs
	Added             uint64
}

// nodes is the body of a stream.
type nodes struct {
	Marks
	all   []node
	count int // of entries
}

// Log returns the key as a stream. The key must be missing or of that type.
func (k *Key) Log() *Log { return &Log{*k} }

// noNodes is what a missing stream reads as. Nothing writes to it.
var noNodes nodes

func (l *Log) nodes() *nodes {
	if o := l.object(); o != nil {
		return o.body.(*nodes)
	}
	return &noNodes
}

// Len returns the number of entries.
func (l *Log) Len() int { return l.nodes().count }

// Marks returns the stream's marks.
func (l *Log) Marks() Marks { return l.nodes().Marks }

// SetMarks replaces the marks of a stream that exists. No entry may be later than their Last.
func (l *Log) SetMarks(marks Marks) { l.nodes().Marks = marks }

// Top returns the ID of the last entry, or zero if there is none.
func (l *Log) Top() StreamID {
	for id := range l.Range(StreamID{}, GreatestID, true) {
		return id
	}
	return StreamID{}
}

// Add appends an entry, whose words are fields and values in turn. Its ID must follow the Last mark.
func (l *Log) Add(id StreamID, words [][]byte) {
	if !l.Exists() {
		l.boxing().box(Stream, &object{body: &nodes{}})
	}
	s, store := l.nodes(), l.db.engine.store
	if len(s.all) == 0 || !s.all[len(s.all)-1].hasRoom(words) {
		s.all = append(s.all, newNode(store, id, words))
	}
	s.all[len(s.all)-1].add(store, id, words)
	s.Last = id
	s.Added++
	s.count++
	l.Touch()
}

// Range yields the entries from one ID to another inclusive, last first if reverse. The words are
// fields and values in turn, and are valid until the next entry.
func (l *Log) Range(from, to StreamID, reverse bool) iter.Seq2[StreamID, [][]byte] {
	return func(yield func(StreamID, [][]byte) bool) { l.each(from, to, reverse, yield) }
}

func (l *Log) each(from, to StreamID, reverse bool, yield func(StreamID, [][]byte) bool) {
	s, store := l.nodes(), l.db.engine.store
	if s.count == 0 {
		return
	}
	words := make([][]byte, 0, 8)
	first, last := s.locate(from), s.locate(to)
	for step := 0; step <= last-first; step++ {
		n, goOn := &s.all[first+step], true
		if reverse {
			n = &s.all[last-step]
		}
		n.eachBetween(store, from, to, reverse, func(entry entrySpan) bool {
			words = n.appendWords(store, words[:0], entry)
			goOn = yield(entry.id, words)
			return goOn
		})
		if !goOn {
			return
		}
	}
}

// Remove deletes an entry, and reports whether it was there.
func (l *Log) Remove(id StreamID) bool {
	s, store := l.nodes(), l.db.engine.store
	if s.count == 0 {
		return false
	}
	at := s.locate(id)
	if s.all[at].cut(store, func(other StreamID) bool { return other == id }, 1) == 0 {
		return false
	}
	if s.all[at].live == 0 {
		s.drop(store, at)
	}
	if s.LastDeleted.Less(id) {
		s.LastDeleted = id
	}
	s.count--
	l.Touch()
	return true
}

// A Cutoff says which of a stream's oldest entries are to go.
type Cutoff struct {
	ByID       bool
	MinID      StreamID // if ByID, the entries before this go
	MaxLen     int64    // otherwise, so many stay
	WholeNodes bool     // leave the entries that share a node with one that stays
	Most       int64    // with WholeNodes, the most that may go; 0 for any number
}

// Trim removes the oldest entries, and returns how many.
func (l *Log) Trim(cutoff Cutoff) (removed int) {
	s, store := l.nodes(), l.db.engine.store
	surplus := math.MaxInt
	if !cutoff.ByID {
		surplus = s.count - int(min(cutoff.MaxLen, int64(s.count)))
	}
	mustGo := func(id StreamID) bool { return !cutoff.ByID || id.Less(cutoff.MinID) }
	for len(s.all) > 0 && removed < surplus {
		n := &s.all[0]
		if cutoff.Most > 0 && int64(removed+n.live) > cutoff.Most {
			break
		}
		if removed+n.live > surplus || !mustGo(n.last) {
			if !cutoff.WholeNodes {
				removed += n.cut(store, mustGo, surplus-removed)
			}
			break
		}
		removed += n.live
		s.drop(store, 0)
	}
	if removed > 0 {
		s.count -= removed
		l.Touch()
	}
	return removed
}

// locate returns the number of the node in which an ID belongs.
func (s *nodes) locate(id StreamID) int {
	return max(0, sort.Search(len(s.all), func(i int) bool { return id.Less(s.all[i].first) })-1)
}

func (s *nodes) drop(store *dict.Store, at int) {
	s.all[at].release(store)
	if at == 0 { // Streams lose their oldest entries all the time, so that must not move the rest.
		s.all = s.all[1:]
	} else {
		s.all = slices.Delete(s.all, at, at+1)
	}
}

func (s *nodes) release(store *dict.Store) {
	for i := range s.all {
		s.all[i].release(store)
	}
}

func (s *nodes) clone() body { return &nodes{s.Marks, slices.Clone(s.all), s.count} }

func (s *nodes) copy(store *dict.Store) body {
	second := &nodes{s.Marks, slices.Clone(s.all), s.count}
	for i, n := range s.all {
		second.all[i].block = newBlock(store, n.bytes(store))
		store.Charge(nodeSize)
	}
	return second
}

func (s *nodes) memory(store *dict.Store) (size int) {
	for _, n := range s.all {
		size += nodeSize + len(store.Bytes(n.ref))
	}
	return size
}
