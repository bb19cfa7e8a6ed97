package engine

import (
	"bytes"
	"encoding/binary"
	"slices"

	"scansh/engine/dict"
)

// A node is a stretch of a stream's entries:
//
//	the fields of the first entry, as one sized text | each entry
//
// An entry is its milliseconds since the first, its sequence number, and then as one sized text a
// layout byte and its words.
//
// Nodes fill up where Redis's do, since trimming with ~ removes only whole nodes.
type node struct {
	block
	first, last StreamID // of those ever added
	live, added int
	weight      int // the size that it would have in Redis, where a deleted entry keeps its room
}

// The layouts of an entry.
const (
	ownFields    byte = iota // the words are fields and values in turn
	sharedFields             // the words are values, for the node's fields
)

const (
	heaviestNode = 4096
	longestNode  = 100
	nodeSize     = 64
)

// An entrySpan is where one entry lies in a node.
type entrySpan struct {
	id         StreamID
	start, end int
	contents   []byte
}

// newNode returns an empty node for an entry to start.
func newNode(store *dict.Store, id StreamID, words [][]byte) node {
	size := sizedLen(words, 2)
	ref, room := store.Alloc(dict.SizedLen(size))
	putSized(room[binary.PutUvarint(room, uint64(size)):], words, 2)
	store.Charge(nodeSize)
	// Redis's header has two counts, the number of fields, the fields and a closing zero.
	weight := emptyWeight + 3*integerWeight(0) + integerWeight(uint64(len(words)/2)) + weightOf(words, 2)
	return node{block: block{ref, uint32(dict.SizedLen(size))}, first: id, weight: weight}
}

func (n *node) release(store *dict.Store) {
	store.Free(n.ref)
	store.Charge(-nodeSize)
}

func (n *node) hasRoom(words [][]byte) bool {
	weight := n.weight
	for _, word := range words {
		weight += len(word)
	}
	return weight < heaviestNode && n.added < longestNode
}

// add appends an entry, whose words are fields and values in turn.
func (n *node) add(store *dict.Store, id StreamID, words [][]byte) {
	fields := uint64(len(words) / 2)
	layout, step := ownFields, 1
	// Redis frames an entry with its flags, its ID's distance from the first, and its number of parts.
	n.weight += integerWeight(0) + integerWeight(id.Ms-n.first.Ms) + integerWeight(id.Seq-n.first.Seq)
	if n.hasFields(store, words) {
		layout, step, words = sharedFields, 2, words[1:]
		n.weight += integerWeight(fields + 3)
	} else {
		n.weight += integerWeight(fields) + integerWeight(2*fields+4)
	}
	n.weight += weightOf(words, step)

	size := sizedLen(words, step)
	header := make([]byte, 0, 3*binary.MaxVarintLen64+1)
	header = binary.AppendUvarint(header, id.Ms-n.first.Ms)
	header = binary.AppendUvarint(header, id.Seq)
	header = append(binary.AppendUvarint(header, uint64(size+1)), layout)
	room := n.splice(store, int(n.size), int(n.size), len(header)+size)
	putSized(room[copy(room, header):], words, step)
	n.last = id
	n.live++
	n.added++
}

// hasFields reports whether an entry has just the node's fields, in the same order.
func (n *node) hasFields(store *dict.Store, words [][]byte) bool {
	fields, _ := dict.SizedAt(n.bytes(store), 0)
	for ; len(fields) > 0 && len(words) > 0; words = words[2:] {
		field, end := dict.SizedAt(fields, 0)
		if !bytes.Equal(field, words[0]) {
			return false
		}
		fields = fields[end:]
	}
	return len(fields) == 0 && len(words) == 0
}

// each shows visit the entries in order, until it returns false.
func (n *node) each(store *dict.Store, visit func(entrySpan) bool) {
	packed := n.bytes(store)
	for _, start := dict.SizedAt(packed, 0); start < len(packed); {
		ms, msSize := binary.Uvarint(packed[start:])
		seq, seqSize := binary.Uvarint(packed[start+msSize:])
		contents, end := dict.SizedAt(packed, start+msSize+seqSize)
		if !visit(entrySpan{StreamID{n.first.Ms + ms, seq}, start, end, contents}) {
			return
		}
		start = end
	}
}

// eachBetween is each for the entries from one ID to another inclusive, last first if reverse.
func (n *node) eachBetween(store *dict.Store, from, to StreamID, reverse bool, visit func(entrySpan) bool) {
	if !reverse {
		n.each(store, func(entry entrySpan) bool { return entry.id.Less(from) || !to.Less(entry.id) && visit(entry) })
		return
	}
	entries := make([]entrySpan, 0, longestNode)
	n.eachBetween(store, from, to, false, func(entry entrySpan) bool {
		entries = append(entries, entry)
		return true
	})
	for _, entry := range slices.Backward(entries) {
		if !visit(entry) {
			return
		}
	}
}

// appendWords appends an entry's fields and values in turn.
func (n *node) appendWords(store *dict.Store, words [][]byte, entry entrySpan) [][]byte {
	fields, _ := dict.SizedAt(n.bytes(store), 0)
	var word []byte
	for at, fieldAt := 1, 0; at < len(entry.contents); {
		if entry.contents[0] == sharedFields {
			word, fieldAt = dict.SizedAt(fields, fieldAt)
			words = append(words, word)
		}
		word, at = dict.SizedAt(entry.contents, at)
		words = append(words, word)
	}
	return words
}

// cut removes the first unbroken row of entries that must go, or so many of them, and returns their number.
func (n *node) cut(store *dict.Store, mustGo func(StreamID) bool, most int) (removed int) {
	var start, end int
	n.each(store, func(entry entrySpan) bool {
		if !mustGo(entry.id) {
			return removed == 0
		}
		if removed == 0 {
			start = entry.start
		}
		end = entry.end
		removed++
		return removed < most
	})
	n.splice(store, start, end, 0)
	n.live -= removed
	return removed
}

// sizedLen, putSized and weightOf take the first word, and each that is a multiple of step after it.

func sizedLen(words [][]byte, step int) (size int) {
	for i := 0; i < len(words); i += step {
		size += dict.SizedLen(len(words[i]))
	}
	return size
}

func putSized(room []byte, words [][]byte, step int) {
	for i := 0; i < len(words); i += step {
		room = dict.PutSized(room, words[i])
	}
}

func weightOf(words [][]byte, step int) (total int) {
	for i := 0; i < len(words); i += step {
		var room [8]byte
		_, weight := measure(newItem(words[i], &room).code)
		total += weight
	}
	return total
}

// integerWeight is the size in Redis of a count, or of a difference that may have wrapped below zero.
func integerWeight(n uint64) int { return integerClasses[integerCode(int64(n))].weight }
